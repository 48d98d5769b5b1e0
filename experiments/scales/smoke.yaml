# Every stage and every kind of task, far too briefly to learn.
films: true
experts:
  hopper:
    horizon: 50
    threshold: 5
    training: {steps: 4096, eval: {points: 1, episodes: 2, final_episodes: 2}}
    score_episodes: 4
  roundabout: {score_episodes: 20}
  minatar-freeway: &minatar
    horizon: 100
    threshold: 0
    training: {steps: 2048, eval: {points: 1, episodes: 2, final_episodes: 2}}
    score_episodes: 20
  minatar-freeway-skills: *minatar
  atari-breakout: &atari
    horizon: 60
    threshold: 0
    training: {steps: 256, a2c.envs: 4, eval: {points: 1, episodes: 1, final_episodes: 1}}
    score_episodes: 2
  atari-breakout-skills: *atari

settings:
  steps: 2048
  ppo.epochs: 2
  eval: {points: 2, episodes: 2, final_episodes: 4}

grids:
  - tasks: [roundabout-shifts, roundabout-kmeans, hopper]
    learners: [algorithm1, ppo]
    rewards: [basic, preferential, soft-preferential]
    n_demos: [1, 10]
    seeds: [0]

  - tasks: [minatar-freeway, minatar-freeway-from-skills, minatar-freeway-to-skills]
    learners: [algorithm1, ppo]
    rewards: [basic, preferential, soft-preferential]
    n_demos: [10]
    seeds: [0]
    settings: {steps: 1024}

  - tasks: [atari-breakout, atari-breakout-from-skills, atari-breakout-to-skills]
    learners: [algorithm1]
    rewards: [basic]
    n_demos: [10]
    seeds: [0]
    settings:
      steps: 256
      a2c.envs: 4
      eval: {points: 1, episodes: 1, final_episodes: 1}

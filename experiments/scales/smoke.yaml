# Every stage and every kind of task, far too briefly to learn.
experts:
  hopper:
    horizon: 50
    threshold: 5
    training: {steps: 4096, eval: {points: 1, episodes: 2, final_episodes: 2}}
    score_episodes: 4
  roundabout: {score_episodes: 20}

settings:
  steps: 4096
  eval: {points: 2, episodes: 2, final_episodes: 4}

grids:
  - tasks: [roundabout-shifts, roundabout-kmeans, hopper]
    learners: [algorithm1, ppo]
    rewards: [basic, preferential, soft-preferential]
    n_demos: [1, 10]
    seeds: [0]

# The default: all four figures, within half an hour on two cores.
films: true
experts:
  minatar-seaquest: {threshold: 40}
  minatar-seaquest-skills: {threshold: 40}

grids:
  - tasks: [minatar-seaquest, minatar-seaquest-from-skills, minatar-seaquest-to-skills]
    learners: [ppo]
    rewards: &all [basic, preferential, soft-preferential]
    n_demos: [10]
    seeds: [0]
    settings: {steps: 1_000_000, eval.final_episodes: 100}

  - tasks: &roundabouts [roundabout-shifts, roundabout-kmeans]
    learners: [ppo]
    rewards: *all
    n_demos: [10]
    seeds: [0]
    settings: &brief {steps: 300_000, eval.points: 10}

  - tasks: *roundabouts
    learners: [ppo]
    rewards: [basic]
    n_demos: [1, 5, 20]
    seeds: [0]
    settings: *brief

  - tasks: [hopper]
    learners: [ppo]
    rewards: *all
    n_demos: [10]
    seeds: [0]
    settings: {steps: 400_000, eval.points: 8}

# The default: Figure 2, visibly learning, within half an hour on two cores.
grids:
  - tasks: [roundabout-shifts, roundabout-kmeans]
    learners: [algorithm1, ppo]
    rewards: [basic, preferential, soft-preferential]
    n_demos: [10]
    seeds: [0, 1]
    settings: &brief {steps: 300_000, eval.points: 10}

  - tasks: [roundabout-shifts, roundabout-kmeans]
    learners: [algorithm1, ppo]
    rewards: [basic]
    n_demos: [1, 5, 20]
    seeds: [0, 1]
    settings: *brief

  - tasks: [hopper]
    learners: [algorithm1, ppo]
    rewards: [basic, preferential, soft-preferential]
    n_demos: [10]
    seeds: [0]

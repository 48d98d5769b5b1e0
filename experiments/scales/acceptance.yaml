# The committed evidence for Figure 2. No search uses these seeds.
# The pass rule, for the best reward with either learner: a mean score of 0.90 on both
# roundabouts and 0.75 on Hopper, each 0.3 above `constant`. Algorithm 1 alone must be 0.3 above
# `constant` on the roundabout.
grids:
  - tasks: [roundabout-shifts, roundabout-kmeans, hopper]
    learners: [algorithm1, ppo]
    rewards: [basic, preferential, soft-preferential]
    n_demos: [10]
    seeds: [0, 1, 2]

# Every task that a workstation can learn, with every N and reward.
grids:
  - tasks: [roundabout-shifts, roundabout-kmeans, hopper]
    learners: [algorithm1, ppo]
    rewards: &all [basic, preferential, soft-preferential]
    n_demos: [1, 5, 10, 20]
    seeds: &three [0, 1, 2]

  - tasks:
      - minatar-breakout
      - minatar-seaquest
      - minatar-freeway
      - minatar-breakout-from-skills
      - minatar-seaquest-from-skills
      - minatar-freeway-from-skills
      - minatar-breakout-to-skills
      - minatar-seaquest-to-skills
      - minatar-freeway-to-skills
    learners: [algorithm1, ppo]
    rewards: *all
    n_demos: [10]
    seeds: *three

  # The sweep over N.
  - tasks: [minatar-seaquest, minatar-seaquest-from-skills, minatar-seaquest-to-skills]
    learners: [ppo]
    rewards: *all
    n_demos: [1, 5, 20]
    seeds: *three

  # Each learner with the other trunk.
  - tasks: [roundabout-shifts, hopper, minatar-seaquest]
    learners: [a2c, ppo-shared]
    rewards: [basic]
    n_demos: [10]
    seeds: *three

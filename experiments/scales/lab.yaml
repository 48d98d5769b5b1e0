# Every task that a workstation can learn, with every N and reward.
# No pilot used these seeds. The searches tuned `basic` on two learners alone, so they are left out.
tuned: false
films: true

grids:
  - &vectors
    tasks: [roundabout-shifts, roundabout-kmeans, hopper]
    learners: [ppo, algorithm1]
    rewards: [basic, preferential, soft-preferential]
    n_demos: [10, 1, 5, 20]
    seeds: [10, 11, 12]

  - &games
    <<: *vectors
    tasks:
      - minatar-breakout
      - minatar-seaquest
      - minatar-freeway
      - minatar-breakout-from-skills
      - minatar-seaquest-from-skills
      - minatar-freeway-from-skills
      - minatar-breakout-to-skills
      - minatar-seaquest-to-skills
      - minatar-freeway-to-skills
    n_demos: [10]

  # The sweep over N.
  - <<: *games
    tasks: [minatar-seaquest, minatar-seaquest-from-skills, minatar-seaquest-to-skills]
    learners: [ppo]
    n_demos: [1, 5, 20]

  # Each learner with the other trunk.
  - <<: *games
    tasks: [roundabout-shifts, roundabout-kmeans, hopper, minatar-seaquest]
    learners: [ppo-shared, a2c]
    rewards: [basic]

  # Shared actions, on vectors.
  - {<<: *games, tasks: [roundabout-native, hopper-native], rewards: [basic]}

  # The other methods, with bc and gail where the expert's actions are the agent's.
  - <<: *games
    tasks: [roundabout-shifts, roundabout-kmeans, hopper, minatar-seaquest-from-skills]
    learners: [ppo]
    methods: [guided, bco, gaifo]
  - <<: *games
    tasks: [roundabout-native, hopper-native, minatar-seaquest]
    learners: [ppo]
    methods: [guided, bco, gaifo, bc, gail]

# What two cores can do of `lab` in about an hour: the vector tasks, with PPO's roundabouts halved.
# No pilot used these seeds. The searches tuned `basic` on two learners alone, so they are left out.
tuned: false
films: true

grids:
  - &ppo
    tasks: [roundabout-shifts, roundabout-kmeans]
    learners: [ppo]
    rewards: [basic, preferential, soft-preferential]
    n_demos: [10]
    seeds: [10, 11, 12]
    true_reward: false
    settings: {steps: 300_000, eval.points: 6}
  - &a2c {<<: *ppo, learners: [algorithm1], settings: {eval.points: 6}}
  - &hopper {<<: *a2c, tasks: [hopper], learners: [ppo, algorithm1]}

  # Each learner with the other trunk.
  - {<<: *ppo, learners: [ppo-shared], rewards: [basic]}
  - {<<: *a2c, learners: [a2c], rewards: [basic]}
  - {<<: *hopper, learners: [ppo-shared, a2c], rewards: [basic]}

  # Shared actions.
  - {<<: *ppo, tasks: [roundabout-native], rewards: [basic]}
  - {<<: *a2c, tasks: [roundabout-native], rewards: [basic]}

  # The sweep over N.
  - {<<: *ppo, tasks: [roundabout-kmeans], rewards: [basic], n_demos: [1, 5, 20]}

  # The other methods, with bc and gail where the expert's actions are the agent's.
  - {<<: *ppo, tasks: [roundabout-kmeans], methods: [guided, bco, gaifo]}
  - {<<: *ppo, tasks: [roundabout-native], methods: [guided, bco, gaifo, bc, gail]}

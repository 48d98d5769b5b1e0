# Written by `inspire tune roundabout-ppo`: trial 12, chosen by the task's return.
tasks:
- roundabout-shifts
- roundabout-kmeans
learner: ppo
settings:
  ppo.lr: 0.00079
  ppo.entropy: 0.045
  ppo.gamma: 0.99
  ppo.rollout: 32
  ppo.gae_lambda: 0.8
  ppo.epochs: 4
  network.hidden:
  - 128
  - 128
  classifier.lr: 0.0017
  classifier.gradient_penalty: 0.18

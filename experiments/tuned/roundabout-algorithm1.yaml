# Written by `inspire tune roundabout-algorithm1`: trial 10, chosen by the task's return.
tasks:
- roundabout-shifts
- roundabout-kmeans
learner: algorithm1
settings:
  a2c.lr: 0.0038
  a2c.entropy: 0.041
  a2c.gamma: 0.99
  a2c.rollout: 8
  a2c.value_weight: 0.5
  classifier.trunk_lr: 0.0005
  network.hidden:
  - 64
  - 64
  classifier.lr: 0.0006
  classifier.gradient_penalty: 0.13

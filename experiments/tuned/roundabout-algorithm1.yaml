# Written by `inspire tune`: trial 13, chosen by the task's return.
tasks:
- roundabout-shifts
- roundabout-kmeans
learner: algorithm1
settings:
  a2c.lr: 0.004
  a2c.entropy: 0.071
  a2c.gamma: 0.995
  a2c.rollout: 8
  a2c.value_weight: 0.5
  classifier.trunk_lr: 0.00035
  network.hidden:
  - 64
  - 64
  classifier.lr: 0.0013
  classifier.gradient_penalty: 0.14

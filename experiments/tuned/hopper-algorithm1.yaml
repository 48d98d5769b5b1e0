# Written by `inspire tune`: trial 2, chosen by the task's return.
tasks:
- hopper
learner: algorithm1
settings:
  a2c.lr: 0.0016
  a2c.entropy: 0.0054
  a2c.gamma: 0.985
  a2c.rollout: 32
  a2c.value_weight: 1.0
  classifier.trunk_lr: 0.00011
  network.hidden:
  - 128
  - 128
  classifier.lr: 0.00033
  classifier.gradient_penalty: 1.4

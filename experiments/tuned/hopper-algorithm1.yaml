# Written by `inspire tune hopper-algorithm1`: trial 9, chosen by the task's return.
tasks:
- hopper
learner: algorithm1
settings:
  a2c.lr: 0.0027
  a2c.entropy: 0.012
  a2c.gamma: 0.985
  a2c.rollout: 32
  a2c.value_weight: 0.5
  classifier.trunk_lr: 7.3e-05
  network.hidden:
  - 64
  - 64
  classifier.lr: 0.00065
  classifier.gradient_penalty: 2.1

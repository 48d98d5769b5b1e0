# Written by `inspire tune`: trial 4, chosen by the task's return.
tasks:
- hopper
learner: ppo
settings:
  ppo.lr: 0.0037
  ppo.entropy: 0.026
  ppo.gamma: 0.985
  ppo.rollout: 64
  ppo.gae_lambda: 0.95
  ppo.epochs: 8
  network.hidden:
  - 64
  - 64
  classifier.lr: 0.001
  classifier.gradient_penalty: 0.1

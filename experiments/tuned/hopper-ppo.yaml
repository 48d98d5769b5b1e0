# Written by `inspire tune hopper-ppo`: trial 2, chosen by the task's return.
tasks:
- hopper
learner: ppo
settings:
  ppo.lr: 0.0027
  ppo.entropy: 0.051
  ppo.gamma: 0.99
  ppo.rollout: 64
  ppo.gae_lambda: 0.95
  ppo.epochs: 4
  network.hidden:
  - 128
  - 128
  classifier.lr: 0.00069
  classifier.gradient_penalty: 0.69

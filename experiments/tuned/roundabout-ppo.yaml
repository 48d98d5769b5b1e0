# Written by `inspire tune`: trial 3, chosen by the task's return.
tasks:
- roundabout-shifts
- roundabout-kmeans
learner: ppo
settings:
  ppo.lr: 0.0014
  ppo.entropy: 0.042
  ppo.gamma: 0.995
  ppo.rollout: 32
  ppo.gae_lambda: 0.9
  ppo.epochs: 8
  network.hidden:
  - 128
  - 128
  classifier.lr: 0.00099
  classifier.gradient_penalty: 0.11

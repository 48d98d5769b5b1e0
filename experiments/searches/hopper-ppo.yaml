tasks: [hopper]
experts: 2  # so that the winner does not suit just one set of demonstrations
learner: ppo
reward: basic
trials: 16
seeds: [100]
finalists: 2
final_seeds: [101, 102]
space:
  ppo.lr: {low: 4.0e-4, high: 4.0e-3}
  ppo.entropy: {low: 0.005, high: 0.1}
  ppo.gamma: [0.985, 0.99, 0.995]
  ppo.rollout: [32, 64, 128]
  ppo.gae_lambda: [0.8, 0.9, 0.95]
  ppo.epochs: [4, 8]
  network.hidden: [[64, 64], [128, 128]]
  classifier.lr: {low: 2.0e-4, high: 3.0e-3}
  classifier.gradient_penalty: {low: 0.1, high: 3.0}

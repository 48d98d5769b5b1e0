tasks: [hopper]
experts: 2  # so that the winner does not suit just one set of demonstrations
learner: algorithm1
reward: basic
trials: 16
seeds: [100]
finalists: 2
final_seeds: [101, 102]
space:
  a2c.lr: {low: 6.0e-4, high: 6.0e-3}
  a2c.entropy: {low: 0.005, high: 0.1}
  a2c.gamma: [0.985, 0.99, 0.995]
  a2c.rollout: [8, 16, 32]
  a2c.value_weight: [0.25, 0.5, 1.0]
  classifier.trunk_lr: {low: 1.0e-5, high: 1.0e-3}
  network.hidden: [[64, 64], [128, 128]]
  classifier.lr: {low: 2.0e-4, high: 3.0e-3}
  classifier.gradient_penalty: {low: 0.1, high: 3.0}

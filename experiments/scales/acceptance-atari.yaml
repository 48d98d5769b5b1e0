# One real Atari game through the whole pipeline, on a laptop. No pilot run used these seeds.
# The pass rule: an expert of 50 or more, and a mean score 0.3 above both random and `constant`.
experts:
  atari-enduro-skills:
    threshold: 50
    training:
      steps: 1_000_000
      ppo: {rollout: 32, epochs: 2, batch: 128, lr: 4.0e-4, clip: 0.2, gamma: 0.98, gae_lambda: 0.9}
      eval: {points: 10, episodes: 3, final_episodes: 8}
    score_episodes: 12
    steps_per_second: 500
    episode_steps: 3400

grids:
  - tasks: [atari-enduro-from-skills]
    learners: [ppo]
    rewards: [basic]
    n_demos: [10]
    seeds: [0]
    true_reward: false  # the expert is much like that run
    settings:
      steps: 720_000
      # The expert has the paper's network. This one takes half the time.
      network: {convolutions: [[16, 8, 4], [32, 4, 2]], hidden: [256]}
      ppo:
        {rollout: 32, epochs: 2, batch: 128, lr: 4.0e-4, clip: 0.2, gamma: 0.97, gae_lambda: 0.9, entropy: 0.04}
      classifier: {lr: 3.0e-4, every: 96, memory: 12_288, logit_penalty: 0.05}
      eval: {points: 8, episodes: 3, final_episodes: 12}

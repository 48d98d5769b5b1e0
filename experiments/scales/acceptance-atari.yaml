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
    learners: [a2c]
    rewards: [basic]
    n_demos: [10]
    seeds: [0]
    true_reward: false  # the expert is that run
    settings:
      steps: 400_000
      eval: {points: 5, episodes: 2, final_episodes: 12}

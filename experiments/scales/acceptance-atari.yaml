# One real Atari game through the whole pipeline, on a laptop. No pilot run used these seeds.
# The pass rule: an expert of 650 or more, and a mean score 0.3 above both random and `constant`.
experts:
  atari-seaquest:
    horizon: 9000  # ten minutes: on the surface, a game never ends
    threshold: 650
    training: {steps: 500_000, eval: {points: 10, episodes: 4}}

grids:
  - tasks: [atari-seaquest]
    learners: [a2c]
    rewards: [basic]
    n_demos: [10]
    seeds: [0]
    true_reward: false  # the expert is that run
    settings:
      steps: 300_000
      eval: {points: 6, episodes: 4, final_episodes: 16}

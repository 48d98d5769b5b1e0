# The paper's whole grid, on real Atari at 10M steps. It is for a cluster: see `inspire status paper`.
# For sticky actions, set `repeat_action_probability` to 0.25.
films: true
experts:
  atari-breakout: &console
    env_kwargs: {repeat_action_probability: 0}
  atari-enduro: *console
  atari-seaquest: *console
  atari-breakout-skills: *console
  atari-enduro-skills: *console
  atari-seaquest-skills: *console

grids:
  - &grid
    tasks:
      - atari-breakout
      - atari-enduro
      - atari-seaquest
      - atari-breakout-from-skills
      - atari-enduro-from-skills
      - atari-seaquest-from-skills
      - atari-breakout-to-skills
      - atari-enduro-to-skills
      - atari-seaquest-to-skills
      - hopper
    learners: [algorithm1, a2c]  # the shared trunk, and the separate one
    rewards: [basic, preferential, soft-preferential]
    n_demos: [1, 5, 10, 20]
    seeds: [0, 1, 2, 3, 4]
    experts: 3

  - <<: *grid
    tasks: [roundabout-shifts, roundabout-kmeans]
    experts: 1  # it has just the one, rule-based

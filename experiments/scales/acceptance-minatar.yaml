# The committed evidence for Figures 1, 3 and 4. No pilot run used these seeds.
# The pass rule, for the best reward: on Seaquest, a mean score of 0.9 in Figures 1 and 3 and of
# 0.7 in Figure 4, each 0.3 above `constant`.
grids:
  - &seaquest
    tasks: [minatar-seaquest, minatar-seaquest-from-skills]
    learners: [ppo]
    rewards: [basic]
    n_demos: [10]
    seeds: [0, 1, 2]
    true_reward: false
    settings: {steps: 2_400_000, eval.points: 8}

  - <<: *seaquest
    tasks: [minatar-seaquest-to-skills]
    seeds: [3, 4, 5]  # 0 and 1 were seen with other settings
    settings: {steps: 3_000_000}

  # Breakout is here for its experts. Staying alive is most of it, so its runs are brief.
  - <<: *seaquest
    tasks: [minatar-breakout, minatar-breakout-from-skills, minatar-breakout-to-skills]
    seeds: [0]
    settings: {steps: 300_000, eval.points: 6}

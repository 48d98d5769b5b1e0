# The committed evidence for Figures 1, 3 and 4. No pilot run used these seeds.
# The pass rule, for the best reward: on Seaquest, a mean score of 0.9 in Figures 1 and 3 and of
# 0.7 in Figure 4, each 0.3 above `constant`.
grids:
  - &seaquest
    tasks: [minatar-seaquest, minatar-seaquest-from-skills]
    learners: [ppo]
    rewards: [basic]
    n_demos: [10]
    seeds: [6, 7, 8]  # 0 to 5 were seen with other settings
    true_reward: false
    settings: {steps: 2_400_000, eval.points: 8}

  - <<: *seaquest
    tasks: [minatar-seaquest-to-skills]
    settings: {steps: 3_000_000}

  # Breakout is here for its experts. Staying alive is most of it, so its runs are brief.
  - <<: *seaquest
    tasks: [minatar-breakout, minatar-breakout-from-skills, minatar-breakout-to-skills]
    seeds: [6]
    settings: {steps: 300_000, eval.points: 6}

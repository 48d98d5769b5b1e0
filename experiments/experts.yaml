hopper:
  env: Hopper-v5
  threshold: 3000
  training:
    learner: trpo
    steps: 2_000_000
    eval.points: 40
  steps_per_second: 13_000

walker:
  env: Walker2d-v5
  threshold: 3000
  training:
    steps: 3_000_000
    ppo: {gamma: 0.99, epochs: 4}
    eval.points: 40

roundabout:
  env: Roundabout-v0
  score_episodes: 1000
  steps_per_second: 35_000

# MinAtar. A2C, the paper's learner, stalls near 50 on Seaquest, so these experts use PPO.
minatar-breakout: &minatar
  env: MinAtar/Breakout-v1
  threshold: 19.5
  training: {learner: ppo, steps: 6_000_000, eval: {points: 30, episodes: 64}}
  score_episodes: 500
  steps_per_second: 13_000
  episode_steps: 250

minatar-breakout-skills:
  <<: *minatar
  actions: skills:default
  threshold: 18

minatar-seaquest: &seaquest
  <<: *minatar
  env: MinAtar/Seaquest-v1
  threshold: 55
  episode_steps: 850

minatar-seaquest-skills:
  <<: *seaquest
  actions: skills:default

minatar-freeway: &freeway
  <<: *minatar
  env: MinAtar/Freeway-v1
  threshold: 50
  training: {learner: ppo, steps: 6_000_000, eval: {points: 30, episodes: 8, final_episodes: 32}}
  score_episodes: 50
  episode_steps: 2501

minatar-freeway-skills:
  <<: *freeway
  actions: skills:default
  threshold: 45

# Atari, without sticky actions, as in the paper's day. The thresholds are about 70% of the scores
# in RL Baselines3 Zoo, whose A2C scores 0 on Enduro. With skills they are 80% of that.
atari-breakout: &atari
  env: ALE/Breakout-v5
  env_kwargs: {repeat_action_probability: 0}
  threshold: 200
  training: {learner: a2c, steps: 20_000_000, eval.points: 80}
  tries: 12
  steps_per_second: 600
  episode_steps: 2500

atari-breakout-skills:
  <<: *atari
  actions: skills:default
  threshold: 160

atari-enduro: &enduro
  <<: *atari
  env: ALE/Enduro-v5
  threshold: 700
  training: {learner: ppo, steps: 20_000_000, eval.points: 80}
  steps_per_second: 220
  episode_steps: 13_000

atari-enduro-skills:
  <<: *enduro
  actions: skills:default
  threshold: 560

atari-seaquest: &atari-seaquest
  <<: *atari
  env: ALE/Seaquest-v5
  threshold: 1200

atari-seaquest-skills:
  <<: *atari-seaquest
  actions: skills:default
  threshold: 960

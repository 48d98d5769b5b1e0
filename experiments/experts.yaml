hopper:
  env: Hopper-v5
  threshold: 3000
  training:
    learner: trpo
    steps: 2_000_000
    eval.points: 40
  steps_per_second: 13_000

roundabout:
  env: Roundabout-v0
  score_episodes: 1000
  steps_per_second: 35_000

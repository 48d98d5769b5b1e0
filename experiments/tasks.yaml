roundabout-shifts:
  title: Roundabout, 6 shifts
  expert: roundabout
  actions: shifts
  settings: &roundabout
    steps: 600_000
    eval: {points: 20, episodes: 100, final_episodes: 1000}

roundabout-kmeans:
  title: Roundabout, 7 k-means actions
  expert: roundabout
  actions: kmeans:7
  settings: *roundabout

roundabout-native:
  title: Roundabout, continuous
  figure: 1
  expert: roundabout
  settings: *roundabout

hopper:
  title: Hopper-v5, 7 k-means actions
  expert: hopper
  actions: kmeans:7
  settings: &hopper
    steps: 600_000
    eval: {points: 12, episodes: 4, final_episodes: 20}

hopper-native:
  title: Hopper-v5, continuous
  figure: 1
  expert: hopper
  settings: *hopper

minatar-breakout:
  title: MinAtar Breakout
  figure: 1
  expert: minatar-breakout
  steps_per_second: &minatar {algorithm1: 8_000, a2c: 11_000, ppo: 8_500, ppo-shared: 7_000}

minatar-breakout-from-skills:
  title: MinAtar Breakout, skills → primitives
  figure: 3
  expert: minatar-breakout-skills
  steps_per_second: *minatar

minatar-breakout-to-skills:
  title: MinAtar Breakout, primitives → skills
  figure: 4
  expert: minatar-breakout
  actions: skills:default
  steps_per_second: *minatar

minatar-seaquest:
  title: MinAtar Seaquest
  figure: 1
  expert: minatar-seaquest
  steps_per_second: *minatar

minatar-seaquest-from-skills:
  title: MinAtar Seaquest, skills → primitives
  figure: 3
  expert: minatar-seaquest-skills
  steps_per_second: *minatar

minatar-seaquest-to-skills:
  title: MinAtar Seaquest, primitives → skills
  figure: 4
  expert: minatar-seaquest
  actions: skills:default
  settings:  # skills leave it half the decisions, so it updates more often
    ppo: {envs: 32, epochs: 3, lr: 2.0e-3, gae_lambda: 0.7, entropy: 0.04, gamma: 0.995}
    classifier.lr: 3.0e-4
  steps_per_second: *minatar

minatar-freeway:
  title: MinAtar Freeway
  figure: 1
  expert: minatar-freeway
  steps_per_second: *minatar

minatar-freeway-from-skills:
  title: MinAtar Freeway, skills → primitives
  figure: 3
  expert: minatar-freeway-skills
  steps_per_second: *minatar

minatar-freeway-to-skills:
  title: MinAtar Freeway, primitives → skills
  figure: 4
  expert: minatar-freeway
  actions: skills:default
  steps_per_second: *minatar

atari-breakout:
  title: Atari Breakout
  figure: 1
  expert: atari-breakout
  steps_per_second: &atari {algorithm1: 250, a2c: 450, ppo: 200, ppo-shared: 150}

atari-breakout-from-skills:
  title: Atari Breakout, skills → primitives
  figure: 3
  expert: atari-breakout-skills
  steps_per_second: *atari

atari-breakout-to-skills:
  title: Atari Breakout, primitives → skills
  figure: 4
  expert: atari-breakout
  actions: skills:default
  steps_per_second: *atari

atari-enduro:
  title: Atari Enduro
  figure: 1
  expert: atari-enduro
  steps_per_second: *atari

atari-enduro-from-skills:
  title: Atari Enduro, skills → primitives
  figure: 3
  expert: atari-enduro-skills
  steps_per_second: *atari

atari-enduro-to-skills:
  title: Atari Enduro, primitives → skills
  figure: 4
  expert: atari-enduro
  actions: skills:default
  steps_per_second: *atari

atari-seaquest:
  title: Atari Seaquest
  figure: 1
  expert: atari-seaquest
  steps_per_second: *atari

atari-seaquest-from-skills:
  title: Atari Seaquest, skills → primitives
  figure: 3
  expert: atari-seaquest-skills
  steps_per_second: *atari

atari-seaquest-to-skills:
  title: Atari Seaquest, primitives → skills
  figure: 4
  expert: atari-seaquest
  actions: skills:default
  steps_per_second: *atari

# The defaults of each kind of environment. They replace those of learning/config.py, and any
# setting that is given replaces them.

ALE:
  steps: 10_000_000
  learner: a2c
  stagger: 3300  # a day of Enduro
  endings: zero
  task_reward: {clip: true, per_life: true}
  network: {hidden: [512], separate_value: false}
  a2c: {envs: 16, rollout: 8, lr: 5.0e-4, entropy: 0.02}
  ppo: {envs: 16, rollout: 64, lr: 2.5e-4, epochs: 3, batch: 256, clip: 0.1, gamma: 0.99}
  classifier:
    convolutions: &small [[16, 8, 4], [32, 4, 2]]
    hidden: [128]
    lr: 1.0e-4
    trunk_lr: 3.0e-5
    batch: 32
    every: 256
    memory: 4096
    gradient_penalty: 0
    logit_penalty: 0.02
  model: {convolutions: *small, hidden: [128], lr: 2.5e-4, batch: 64, every: 64}
  clone: {lr: 5.0e-4, batch: 64}
  eval: {greedy: false}

MinAtar:
  steps: 3_000_000
  endings: zero
  network:
    convolutions: &one [[16, 3, 1]]
    hidden: [128]
    layer_norm: true
    separate_value: false
  a2c: {envs: 64, rollout: 5, lr: 2.0e-3, entropy: 0.03}
  ppo:
    {envs: 64, rollout: 32, lr: 1.5e-3, entropy: 0.03, epochs: 2, batch: 256, gae_lambda: 0.9, gamma: 0.99}
  classifier:
    convolutions: *one
    hidden: [128]
    lr: 1.5e-4
    every: 1024
    memory: 16_384
    gradient_penalty: 0
    logit_penalty: 0.1
  model: {convolutions: *one, hidden: [128], batch: 256, every: 256}
  clone: {lr: 1.0e-3, every: 512}
  eval: {episodes: 32, final_episodes: 200}

# Any other environment with images, of 32 pixels a side or more, or smaller.
images: &images
  network: {convolutions: *small, hidden: [256], layer_norm: true, separate_value: false}
  a2c: {envs: 16, rollout: 8, lr: 5.0e-4, entropy: 0.02}
  ppo: {envs: 16, rollout: 64, lr: 5.0e-4, epochs: 3, batch: 256}
  classifier: &classifier
    convolutions: *small
    hidden: [128]
    lr: 3.0e-4
    batch: 64
    memory: 4096
    gradient_penalty: 0
    logit_penalty: 0.05
  model: {convolutions: *small, hidden: [128], lr: 5.0e-4, batch: 64, every: 128}
  clone: {lr: 5.0e-4, batch: 64}

small-images:
  <<: *images
  network: {convolutions: *one, hidden: [128], layer_norm: true, separate_value: false}
  ppo: {envs: 32, rollout: 32, lr: 1.5e-3, entropy: 0.03, epochs: 3, batch: 256, gae_lambda: 0.9}
  classifier: {<<: *classifier, convolutions: *one, batch: 128, memory: 16_384}
  model: {convolutions: *one, hidden: [128]}

# States of fewer than 8 numbers. The long memory and the anchor keep the agent from circling.
small-vectors: &vectors
  steps: 400_000
  ppo: {epochs: 4, lr: 3.0e-3}
  classifier: {lr: 5.0e-4, gradient_penalty: 0.05, memory: 400_000, anchor: 0.25}
  clone: {batch: 32}

# With discrete actions. It is the sampling policy that matches the expert: its likeliest action
# can hold still for ever, as at the bottom of Acrobot's swing.
small-discrete:
  <<: *vectors
  eval: {greedy: false}

# A method's own go over the preset of the same name.
methods:
  gail:
    small-discrete:  # a long view, as a slow drift is all that sets late failures apart
      average: 0.3
      ppo: {envs: 8, rollout: 256, gamma: 0.997}
      classifier: {gradient_penalty: 0.5}

  guided:
    vectors:
      average: 0.04
      auditions: {share: 0.08}
      review: 32
      network: {hidden: [128, 128], activation: relu}
      ppo: &ppo
        {envs: 16, lr: 2.0e-3, entropy: 0.02, epochs: 5, batch: 256, gamma: 0.993, gae_lambda: 0.9}
      classifier: {memory: 16_000}
    small-vectors: &brief
      average: 0.1
      steps: 120_000
      guide: {until: 0.5}
      network: {hidden: [64, 64], activation: relu}
      ppo: {<<: *ppo, lr: 3.0e-3, entropy: 0.01, epochs: 4}
      classifier: {gradient_penalty: 0.1}
    small-discrete: *brief
    MinAtar:
      average: 0.1
      guide: {weight: 0.3, until: 1}
      caution: 0.15
      network: {pooled: 32}
      steps: 1_000_000
      ppo: {envs: 32, epochs: 3, lr: 2.0e-3, gamma: 0.995, gae_lambda: 0.7, sharpen: 0.05}
      model: {every: 512}
      classifier: {lr: 3.0e-4, every: 512}
    images: &guided-images {average: 0.1, guide: {weight: 1, until: 1, batch: 64}}
    small-images: *guided-images
    ALE: {average: 0.1, guide: {weight: 1, until: 1, batch: 32}}

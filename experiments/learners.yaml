algorithm1:
  title: Algorithm 1 (A2C, shared)
  settings: {learner: a2c, trunk: shared}

ppo:
  title: PPO, separate classifier
  settings: {learner: ppo, trunk: separate}

a2c:
  title: A2C, separate classifier
  settings: {learner: a2c, trunk: separate}

ppo-shared:
  title: PPO, shared
  settings: {learner: ppo, trunk: shared}

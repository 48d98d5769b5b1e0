"""`imitation`'s BC or GAIL on one file. `own_tasks.py` runs this in the peer's environment.

The settings are the defaults of its own training scripts, with their running normalisation, and
the discount and learning rate that they give PPO on Pendulum.
"""

import sys
import warnings

import numpy as np
import torch
from imitation.algorithms.adversarial.gail import GAIL
from imitation.algorithms.bc import BC
from imitation.data.types import Trajectory
from imitation.policies.base import FeedForward32Policy, NormalizeFeaturesExtractor
from imitation.rewards.reward_nets import BasicRewardNet
from imitation.util import logger
from imitation.util.networks import RunningNorm
from imitation.util.util import make_vec_env
from referee import mean_return
from stable_baselines3 import PPO
from stable_baselines3.common.utils import set_random_seed

method, env, path, seed, steps = *sys.argv[1:4], *map(int, sys.argv[4:])
warnings.simplefilter("ignore")
torch.set_num_threads(1)
set_random_seed(seed)
rng, quiet = np.random.default_rng(seed), logger.configure(format_strs=[])

file = np.load(path)
splits = file["indices"]
states = np.split(file["obs"], splits + np.arange(1, len(splits) + 1))
actions = np.split(file["acts"], splits)
demos = [Trajectory(*episode, None, True) for episode in zip(states, actions, strict=True)]

copies = make_vec_env(env, rng=rng, n_envs=8)
spaces = {"observation_space": copies.observation_space, "action_space": copies.action_space}
if method == "bc":
    cloner = BC(**spaces, demonstrations=demos, rng=rng, custom_logger=quiet)
    cloner.train(n_epochs=10, progress_bar=False)
    policy = cloner.policy
else:
    tuned = {"gamma": 0.9, "learning_rate": 1e-3, "n_steps": 512} if "Pendulum" in env else {}
    inputs = {"features_extractor_class": NormalizeFeaturesExtractor}  # by a RunningNorm
    settings = {"n_steps": 256, "seed": seed, "policy_kwargs": inputs} | tuned
    learner = PPO(FeedForward32Policy, copies, **settings)
    GAIL(
        demonstrations=demos,
        demo_batch_size=1024,
        n_disc_updates_per_round=4,
        venv=copies,
        gen_algo=learner,
        reward_net=BasicRewardNet(**spaces, normalize_input_layer=RunningNorm),
        allow_variable_horizon=True,
        custom_logger=quiet,
    ).train(steps)
    policy = learner.policy
print(mean_return(env, lambda seen: policy.predict(seen, deterministic=True)[0]))

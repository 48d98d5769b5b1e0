"""`imitation`'s GAIL on (s, s′), for `speed.py`. It runs in the peer's own environment.

Its Gymnasium is too old for Hopper-v5, so it plays Hopper-v4, which has the same body and states.
"""

import json
import sys
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import referee
import torch
from imitation.algorithms.adversarial.gail import GAIL
from imitation.data.types import Trajectory
from imitation.policies.base import NormalizeFeaturesExtractor
from imitation.rewards.reward_nets import BasicRewardNet
from imitation.util import logger
from imitation.util.networks import RunningNorm
from sb3_hopper import matched
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

job = json.loads(sys.argv[1])
settings, file = job["settings"], np.load(job["demos"])
TABLE = np.array(json.loads(Path(settings["actions"]).read_text()), np.float32)


class Chosen(gymnasium.ActionWrapper):
    def __init__(self, env):
        super().__init__(env)
        self.action_space = gymnasium.spaces.Discrete(len(TABLE))

    def action(self, choice):
        return TABLE[choice]


warnings.simplefilter("ignore")
torch.set_num_threads(1)
episodes = np.split(file["observations"].astype(float), file["episode_lengths"].cumsum())
demos = [  # the classifier never reads the actions, so any will do
    Trajectory(states, np.zeros(len(states) - 1, int), None, False)
    for states in episodes[: settings["n_demos"]]
]
copies = make_vec_env("Hopper-v4", settings["ppo"]["envs"], settings["seed"], wrapper_class=Chosen)
arguments, classifier = matched(settings) | job.get("peer_only", {}), settings["classifier"]
arguments["policy_kwargs"]["features_extractor_class"] = NormalizeFeaturesExtractor
learner = PPO("MlpPolicy", copies, seed=settings["seed"], device="cpu", **arguments)
gail = GAIL(
    demonstrations=demos,
    demo_batch_size=classifier["batch"],
    n_disc_updates_per_round=copies.num_envs * learner.n_steps // classifier["every"],
    gen_replay_buffer_capacity=classifier["memory"],
    venv=copies,
    gen_algo=learner,
    reward_net=BasicRewardNet(
        copies.observation_space,
        copies.action_space,
        use_action=False,
        use_next_state=True,
        hid_sizes=classifier["hidden"],
        normalize_input_layer=RunningNorm,
    ),
    allow_variable_horizon=True,
    custom_logger=logger.configure(format_strs=[]),
)


def act(seen):
    return TABLE[learner.predict(seen, deterministic=True)[0]]


if "goal" in job:
    referee.race(gail.train, act, "Hopper-v4", **job)
else:
    referee.speed(gail.train, **job)

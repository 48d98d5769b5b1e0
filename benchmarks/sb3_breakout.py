"""Stable-Baselines3's side of `speed.py` on Breakout. It runs in the peer's own environment."""

import json
import sys

import ale_py
import gymnasium
import referee
import torch
from stable_baselines3 import A2C
from stable_baselines3.common.env_util import make_atari_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecFrameStack
from torch import nn


class PaperNetwork(BaseFeaturesExtractor):
    def __init__(self, space):
        super().__init__(space, 512)
        self.layers = nn.Sequential(
            *(nn.Conv2d(4, 64, 8, 4), nn.ReLU(), nn.Conv2d(64, 64, 4, 2), nn.ReLU()),
            *(nn.Flatten(), nn.Linear(64 * 9 * 9, 512), nn.ReLU()),
        )

    def forward(self, frames):
        return self.layers(frames)


job = json.loads(sys.argv[1])
a2c = job["settings"]["a2c"]
torch.set_num_threads(1)
gymnasium.register_envs(ale_py)
model = A2C(
    "CnnPolicy",
    VecFrameStack(make_atari_env("BreakoutNoFrameskip-v4", a2c["envs"], seed=0), 4),
    n_steps=a2c["rollout"],
    ent_coef=0.01,
    policy_kwargs={"features_extractor_class": PaperNetwork},
    device=job["device"],
)
referee.speed(lambda steps: model.learn(steps, reset_num_timesteps=False), **job)

"""Stable-Baselines3's side of `breakout_speed.py`. It runs in the peer's own environment."""

import sys
import time

import ale_py
import gymnasium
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


device = sys.argv[1]
envs, rollout, warm_up, steps = map(int, sys.argv[2:])
torch.set_num_threads(1)
gymnasium.register_envs(ale_py)
env = VecFrameStack(make_atari_env("BreakoutNoFrameskip-v4", envs, seed=0), 4)
policy = {"features_extractor_class": PaperNetwork}
model = A2C("CnnPolicy", env, n_steps=rollout, ent_coef=0.01, policy_kwargs=policy, device=device)
model.learn(warm_up)
began = time.perf_counter()
model.learn(steps, reset_num_timesteps=False)
print(steps / (time.perf_counter() - began))

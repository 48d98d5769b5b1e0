"""Stable-Baselines3's side of `speed.py` on Hopper. It runs in a peer's own environment."""

import json
import sys

import referee
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize


def matched(settings):
    """PPO's arguments for our settings."""
    ppo, network = settings["ppo"], settings["network"]
    activation = {"tanh": torch.nn.Tanh, "relu": torch.nn.ReLU}[network["activation"]]
    return {
        "n_steps": ppo["rollout"],
        "batch_size": ppo["batch"],
        "n_epochs": ppo["epochs"],
        "learning_rate": ppo["lr"],
        "gamma": ppo["gamma"],
        "gae_lambda": ppo["gae_lambda"],
        "ent_coef": ppo["entropy"],
        "policy_kwargs": {"net_arch": network["hidden"], "activation_fn": activation},
    }


if __name__ == "__main__":
    job = json.loads(sys.argv[1])
    torch.set_num_threads(1)
    settings = job["settings"]
    copies = VecNormalize(make_vec_env(settings["env"], settings["ppo"]["envs"], seed=0))
    model = PPO("MlpPolicy", copies, device="cpu", **matched(settings))
    referee.speed(lambda steps: model.learn(steps, reset_num_timesteps=False), **job)

"""BC, BCO, GAIL and GAIfO: their equations, whether they learn, and what they refuse."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from toy_envs import walks
from trainers import random_demos, trainer_for

from inspiration import InputError, load_demos, train
from inspiration.envs import EnvSpec
from inspiration.learning.distributions import Gaussian, MultiCategorical
from inspiration.methods import gaifo

BASELINES = ["bc", "bco", "gail", "gaifo"]
CHASE = {
    "steps": 30_000,
    "eval": {"points": 1, "final_episodes": 100},
    "ppo": {"envs": 16, "rollout": 32, "batch": 128, "gamma": 0.9},
    "classifier": {"every": 128},
}


def test_the_adversarial_reward():
    rewards = gaifo.reward(np.array([0, 0.5, 0.9, 1]))
    assert rewards[:3] == pytest.approx([0, math.log(2), math.log(10)]) and np.isfinite(rewards[3])


def test_a_multi_discrete_action_is_independent_choices():
    distribution = MultiCategorical([2, 3])
    log_p = distribution(torch.tensor([[1.0, 3, 1, 1, 2]]).log())
    assert distribution.log_prob(log_p, torch.tensor([[1, 2]])).exp() == pytest.approx(3 / 4 / 2)
    assert distribution.entropy(log_p) == pytest.approx(0.5623 + 1.0397, abs=1e-3)
    assert distribution.choose(log_p.numpy(), None).tolist() == [[1, 2]]


def test_a_gaussian_spans_the_bounds_that_there_are():
    (gaussian := Gaussian(2)).span(np.array([[100, 0], [300, np.inf]]))
    mean, log_std = gaussian(torch.tensor([[0.5, 0.5]]))[0].detach().chunk(2)
    assert mean.tolist() == [250, 0.5]
    assert (log_std.exp() / math.exp(-0.5)).tolist() == pytest.approx([100, 1])


@pytest.mark.parametrize(
    ("method", "actions"),
    [*((method, "native") for method in BASELINES), ("bco", "grid:3"), ("gaifo", "grid:3")],
)
def test_each_learns(tmp_path, chase_demos, method, actions):
    result = train("Chase-v0", chase_demos, out=tmp_path, method=method, actions=actions, **CHASE)
    assert result["return_mean"] > 9  # the expert gets 18, and wandering 0


@pytest.mark.parametrize("method", ["bc", "bco", "gail"])
def test_each_learns_from_images(tmp_path, method):
    episodes, actions = walks("image")
    demos = replace(load_demos(episodes), actions=actions)
    settings = {"steps": 60_000, "eval": {"points": 1}, "ppo": {"rollout": 16, "batch": 128}}
    kwargs = {"sight": "image"}
    result = train("Walk-v0", demos, out=tmp_path, method=method, env_kwargs=kwargs, **settings)
    assert result["return_mean"] > 6  # the expert gets 8.7


@pytest.mark.parametrize("method", BASELINES)
def test_each_takes_ataris_stacks_of_frames(method):
    demos = random_demos(EnvSpec("ALE/Breakout-v5", horizon=8))
    small = {"a2c": {"envs": 2, "rollout": 4}, "trunk": "shared"}
    small |= {part: {"every": 8, "batch": 4} for part in ("clone", "model", "classifier")}
    trainer = trainer_for("ALE/Breakout-v5", demos, method=method, **small)
    before = trainer.network.policy_head.weight.clone()
    trainer.iterate()
    assert not torch.equal(before, trainer.network.policy_head.weight)
    assert any(name.endswith(("clone_loss", "classifier_loss")) for name in trainer.take_metrics())


@pytest.mark.parametrize("method", ["bc", "gail"])
@pytest.mark.parametrize(
    ("change", "actions", "cause"),
    [
        ({"actions": None}, "native", "the demonstrations hold none"),
        ({}, "grid:3", "it cannot take action"),
        ({"actions": np.zeros((400, 2))}, "native", "these have 2 numbers, and its own 1"),
    ],
)
def test_without_usable_actions_they_name_the_methods_that_need_none(
    tmp_path, chase_demos, method, change, actions, cause
):
    demos, ending = replace(chase_demos, **change), "inspiration, bco and gaifo need only states"
    with pytest.raises(InputError, match=f"{method} needs the expert's actions.*{cause}.*{ending}"):
        train("Chase-v0", demos, out=tmp_path / "o", method=method, actions=actions)
    assert not (tmp_path / "o").exists()

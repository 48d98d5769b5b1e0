"""On a GPU every method learns, repeats itself, and leaves files that a CPU can take up."""

from dataclasses import replace

import pytest
import torch
from test_baselines import CHASE
from test_runs import ALGORITHM_1, BRIEF, interrupt_at, outcome
from toy_envs import walks
from trainers import random_demos

from inspiration import evaluate, load_demos, train
from inspiration.envs import EnvSpec
from inspiration.runs import run

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")

METHODS = [{"method": name} for name in ("guided", "inspiration", "bc", "bco", "gail", "gaifo")]


@pytest.mark.parametrize(
    "settings", [*METHODS, {"reward": "preferential", "actions": "grid:3"}], ids=str
)
def test_each_method_learns_from_vectors(tmp_path, chase_demos, settings):
    train("Chase-v0", chase_demos, out=tmp_path, device="cuda", **settings, **CHASE)
    assert evaluate(tmp_path, 100)["return_mean"] > 9  # the expert gets 18, and wandering 0


@pytest.mark.parametrize("settings", METHODS, ids=str)
def test_each_method_learns_from_images(tmp_path, settings):
    episodes, actions = walks("image")
    demos = replace(load_demos(episodes), actions=actions)
    settings = settings | {"steps": 60_000, "eval.points": 1, "ppo": {"rollout": 16, "batch": 128}}
    train("Walk-v0", demos, out=tmp_path, device="cuda", env_kwargs={"sight": "image"}, **settings)
    assert evaluate(tmp_path, 100)["return_mean"] > 6  # the expert gets 8.7


@pytest.mark.parametrize(
    ("env", "settings"),
    [
        ("Pendulum-v1", {"learner": "trpo"}),
        ("MinAtar/Seaquest-v1", {"method": "guided"}),
        ("Roundabout-v0", {"method": "guided", "auditions": {"share": 0.25, "candidates": 2}}),
        ("Pendulum-v1", {"columns": "0,1", "demo_columns": "0,1"}),
        ("Pendulum-v1", {"method": "gail", **ALGORITHM_1}),
        ("Roundabout-v0", {"actions": "shifts", "reward": "soft-preferential", **ALGORITHM_1}),
        ("MinAtar/Seaquest-v1", {"reward": "preferential", "classifier.every": 256}),
        ("MinAtar/Breakout-v1", {"classifier.gradient_penalty": 1, **ALGORITHM_1}),
        ("ALE/Breakout-v5", {"reward": "preferential", "trunk": "shared"}),
        ("ALE/Breakout-v5", {"learner": "ppo", "network.precision": "fp32"}),
        ("ALE/Breakout-v5", {"method": "bco"}),
    ],
    ids=str,
)
def test_an_interrupted_run_is_the_same_run_and_can_change_device(
    tmp_path, monkeypatch, env, settings
):
    monkeypatch.setattr(run, "CHECKPOINT_SECONDS", 0)
    demos = random_demos(EnvSpec(env, horizon=40))
    settings = BRIEF | {"horizon": 40, "stagger": 0} | settings

    def go(name, device, **more):
        return train(env, demos, out=tmp_path / name, device=device, **settings, **more)

    go("whole", "cuda")
    for name, device, limit in ("cut", "cuda", 900), ("moved", "cuda", 500), ("moved", "cpu", 900):
        with pytest.raises(KeyboardInterrupt):
            go(name, device, watch=interrupt_at(limit))
    go("cut", "cuda")
    assert outcome(tmp_path / "cut") == outcome(tmp_path / "whole")
    unspent = BRIEF["steps"] - go("moved", "cuda")["env_steps"]
    assert 0 <= unspent < (settings["horizon"] if "auditions" in settings else 1)
    assert evaluate(tmp_path / "moved", 2)["length_mean"] > 0

"""Files that an earlier format version wrote, which every release must open."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from inspiration import evaluate, load_demos, load_policy, train

STORED = Path(__file__).with_name("stored")
SETTINGS = {
    "method": "inspiration",
    "actions": "grid:3",
    "steps": 512,
    "network": {"hidden": [4]},
    "classifier": {"hidden": [4], "memory": 64, "batch": 8, "gradient_penalty": 1, "lr": 1e-3},
    "classifier.anchor": 0,
    "clone.batch": 256,
    "model": {"hidden": [4], "batch": 8},
    "ppo": {"envs": 2, "rollout": 64, "gamma": 0.99, "lr": 1e-3},
    "eval": {"points": 2, "episodes": 1, "final_episodes": 2},
}


@pytest.fixture
def v1(tmp_path):
    return shutil.copytree(STORED / "v1", tmp_path / "v1")


def test_a_finished_run_opens(v1):
    assert load_demos(v1 / "demos.npz").info()["transitions"] == 40
    before = (v1 / "finished/result.json").read_bytes()
    assert train("Chase-v0", v1 / "demos.npz", out=v1 / "finished", **SETTINGS)["env_steps"] == 512
    assert (v1 / "finished/result.json").read_bytes() == before
    assert load_policy(v1 / "finished").greedy
    assert evaluate(v1 / "finished", 2)["length_mean"] == 20


def test_an_interrupted_run_ends_as_it_would_have(v1):
    seen, out = [], v1 / "interrupted"
    train("Chase-v0", v1 / "demos.npz", out=out, watch=lambda s, _: seen.append(s), **SETTINGS)
    assert seen[0] == 256
    resumed, whole = (load_policy(run).network.state_dict() for run in (out, v1 / "finished"))
    for name, weights in whole.items():
        np.testing.assert_allclose(resumed[name], weights, atol=1e-4)

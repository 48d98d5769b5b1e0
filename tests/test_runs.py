"""A run is a function of its seed and of the expert's states, however it is interrupted."""

import gc
import json
import pickle
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from inspiration import InputError, evaluate, load_policy, train
from inspiration.demos.record import record
from inspiration.envs import EnvSpec
from inspiration.learning import drift
from inspiration.learning.replay import Replay
from inspiration.learning.rewards import REWARDS
from inspiration.runs import run
from inspiration.runs.compose import choose_device
from inspiration.runs.stopping import Stopped

BRIEF = {
    "steps": 2048,
    "eval": {"points": 4, "episodes": 2, "final_episodes": 2},
    **{learner: {"envs": 8, "rollout": 32} for learner in ("a2c", "ppo", "trpo")},
}
ALGORITHM_1 = {"learner": "a2c", "trunk": "shared"}


def weights(out):
    return {name: w.tolist() for name, w in load_policy(out).network.state_dict().items()}


def outcome(out):
    result = json.loads((out / "result.json").read_text())
    del result["wall_seconds"]
    return weights(out), (out / "curve.csv").read_text(), result


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def interrupt_at(limit):
    def watch(steps, curve):
        if steps >= limit:
            raise KeyboardInterrupt

    return watch


@pytest.fixture
def interrupted(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "CHECKPOINT_SECONDS", 0)
    settings = {"env": "Chase-v0", "out": tmp_path, "method": "constant", **BRIEF}
    with pytest.raises(KeyboardInterrupt):
        train(**settings, watch=interrupt_at(500))
    return settings


@pytest.mark.parametrize(
    "settings",
    [
        *({"reward": reward} for reward in REWARDS.names()),
        ALGORITHM_1,
        *({"method": method} for method in ("constant", "guided", "bco", "gaifo")),
        *({"method": method, "actions": "native"} for method in ("bc", "gail")),
        {"review": 4, "auditions": {"share": 0.25, "candidates": 4}, "average": 0.2},
        {"endings": "zero", "caution": 1},
        {"method": "true-reward"},
    ],
    ids=str,
)
def test_scrambling_the_tasks_reward_changes_no_imitator(tmp_path, settings):
    spec = EnvSpec("Chase-v0", {"cliff": True})
    demos = record(spec, lambda s: np.ones((len(s), 1)), 10, np.random.SeedSequence(0))
    assert demos.terminated.any()
    settings = {"actions": "grid:3", **settings, **BRIEF}
    true = train("Chase-v0", demos, out=tmp_path / "a", env_kwargs=spec.kwargs, **settings)
    noise = {"scramble": True, **spec.kwargs}
    scrambled = train("Chase-v0", demos, out=tmp_path / "b", env_kwargs=noise, **settings)
    assert true["return_mean"] != scrambled["return_mean"]
    reads_it = settings.get("method") == "true-reward"
    assert (weights(tmp_path / "a") != weights(tmp_path / "b")) == reads_it


@pytest.mark.parametrize("method", ["guided", "inspiration", "bco", "gaifo"])
def test_the_experts_actions_and_returns_change_nothing(tmp_path, chase_demos, method):
    noise = np.random.default_rng(0).normal
    told = replace(
        chase_demos, returns=noise(size=20), actions=noise(size=(chase_demos.transitions, 1))
    )
    for name, demos in ("a", chase_demos), ("b", told):
        train("Chase-v0", demos, out=tmp_path / name, method=method, **BRIEF)
    assert outcome(tmp_path / "a") == outcome(tmp_path / "b")


def test_n_demos_takes_the_first_episodes(tmp_path, chase_demos):
    train("Chase-v0", chase_demos, out=tmp_path / "a", n_demos=5, **BRIEF)
    train("Chase-v0", chase_demos.states_only(5), out=tmp_path / "b", **BRIEF)
    train("Chase-v0", chase_demos, out=tmp_path / "c", **BRIEF)
    assert outcome(tmp_path / "a") == outcome(tmp_path / "b") != outcome(tmp_path / "c")


def test_evaluating_more_often_changes_no_weight(tmp_path, chase_demos):
    for points in 1, 8:
        settings = BRIEF | {"eval": {"points": points}}
        train("Chase-v0", chase_demos, out=tmp_path / str(points), **settings)
    assert weights(tmp_path / "1") == weights(tmp_path / "8")


@pytest.mark.parametrize(
    ("env", "settings"),
    [
        ("Hopper-v5", {"actions": "grid:2", "reward": "preferential"}),
        ("Hopper-v5", {"method": "true-reward", "learner": "trpo"}),
        ("Roundabout-v0", {"actions": "shifts", "reward": "soft-preferential", **ALGORITHM_1}),
        ("CartPole-v1", {}),
        ("Roundabout-v0", {"method": "guided", "average": 1, "guide.until": 1}),
        (
            "Pendulum-v1",
            {"horizon": 64, "auditions": {"share": 0.25, "candidates": 2}},
        ),
        ("CartPole-v1", {"endings": "zero", "caution": 1, "review": 2}),
        ("MinAtar/Seaquest-v1", {"method": "guided", "horizon": 40, "ppo.epochs": 1}),
        ("Pendulum-v1", {"method": "bc"}),
        ("Pendulum-v1", {"method": "bco"}),
        ("CartPole-v1", {"method": "gail", **ALGORITHM_1}),
        ("Blackjack-v1", {"method": "gaifo"}),
        (
            "MinAtar/Seaquest-v1",
            {"reward": "preferential", "classifier.every": 256, "horizon": 40},
        ),
        ("MinAtar/Breakout-v1", {"reward": "soft-preferential", **ALGORITHM_1}),
    ],
    ids=str,
)
def test_the_same_seed_gives_the_same_run_even_if_interrupted(tmp_path, monkeypatch, env, settings):
    monkeypatch.setattr(run, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(drift, "INTERVAL", 500)
    actions = EnvSpec(env).make(1, 0).action_space
    actions.seed(0)
    demos = record(
        EnvSpec(env),
        lambda s: np.array([actions.sample() for _ in s]),
        3,
        np.random.SeedSequence(0),
    )

    def go(name, **more):
        torch.manual_seed(len(name))  # the global generator must not matter
        more["classifier.memory"] = 1000  # it fills and wraps round
        train(env, demos, out=tmp_path / name, **settings, **BRIEF, **more)
        return outcome(tmp_path / name)

    for limit in 256, 1024, 1792:
        with pytest.raises(KeyboardInterrupt):
            go("resumed", watch=interrupt_at(limit))
    seen = []
    resumed = go("resumed", watch=lambda steps, _: seen.append(steps))
    turns = [1856, 1920, 1984] if "auditions" in settings else []
    assert seen == [1792, *turns, 2048]
    assert go("a") == go("again") == resumed != go("other", seed=1)


@pytest.mark.parametrize("reward", ["basic", "preferential"])
def test_drift_is_of_the_reward_alone_and_changes_no_weight(
    tmp_path, monkeypatch, roundabout_demos, reward
):
    def go(name, **more):
        settings = BRIEF | {"reward": reward, "actions": "shifts"} | more
        return train("Roundabout-v0", roundabout_demos, out=tmp_path / name, **settings)

    assert "reward_drift" not in go("unmeasured")
    monkeypatch.setattr(drift, "INTERVAL", 500)
    assert 0.05 < go("measured")["reward_drift"] <= 1
    policies = {
        (tmp_path / name / "policy.safetensors").read_bytes() for name in ("measured", "unmeasured")
    }
    assert len(policies) == 1
    # The agent goes on learning, and with it the steps that it takes.
    frozen = {"classifier.every": 10**6, "model.every": 10**6}
    assert go("frozen", **frozen)["reward_drift"] == 0


def test_a_finished_run_keeps_no_memory(tmp_path, chase_demos):
    def memories():
        return sum(type(thing) is Replay for thing in gc.get_objects())

    gc.collect()
    before = memories()
    train("Chase-v0", chase_demos, out=tmp_path, **BRIEF)
    assert memories() == before


@pytest.mark.parametrize("steps", [8, 100, 1001])
def test_the_budget_is_spent_and_never_exceeded(tmp_path, steps):
    result = train("Chase-v0", out=tmp_path, method="constant", **BRIEF | {"steps": steps})
    assert steps - 8 < result["env_steps"] <= steps


def test_a_finished_run_is_returned_as_it_is(tmp_path, chase_demos):
    first, stored = train("Chase-v0", chase_demos, out=tmp_path, **BRIEF), contents(tmp_path)
    assert {"return_mean", "return_std", "env_steps", "wall_seconds"} <= first.keys()
    assert train("Chase-v0", chase_demos, out=tmp_path, **BRIEF) == first
    assert contents(tmp_path) == stored


def test_another_run_never_overwrites_a_directory(tmp_path, chase_demos):
    train("Chase-v0", chase_demos, out=tmp_path, **BRIEF)
    stored = contents(tmp_path)
    with pytest.raises(InputError, match="seed was 0, and is now 1"):
        train("Chase-v0", chase_demos, out=tmp_path, seed=1, **BRIEF)
    with pytest.raises(InputError, match="other demonstrations"):
        train("Chase-v0", chase_demos.states_only(3), out=tmp_path, **BRIEF)
    assert contents(tmp_path) == stored


@pytest.mark.parametrize("name", ["result.json", "config.json", "curve.csv"])
def test_a_users_own_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(InputError, match=name):
        train("Chase-v0", out=tmp_path, method="constant", **BRIEF)
    assert contents(tmp_path) == {name: b'{"mine": 1}'}


def test_two_runs_cannot_share_a_directory(tmp_path):
    settings = {"env": "Chase-v0", "out": tmp_path, "method": "constant", **BRIEF}
    with pytest.raises(InputError, match="another process is training here"):
        train(**settings, watch=lambda *_: train(**settings))


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.99])
def test_a_torn_checkpoint_is_named(interrupted, share):
    path = interrupted["out"] / "checkpoint.pt"
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=r"checkpoint\.pt: damaged"):
        train(**interrupted)


def test_loading_runs_no_code(interrupted, tmp_path):
    class Marker:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    torch.save(Marker(), tmp_path / "checkpoint.pt")
    (tmp_path / "policy.safetensors").write_bytes(pickle.dumps(Marker()))
    with pytest.raises(InputError, match=r"checkpoint\.pt"):
        train(**interrupted)
    with pytest.raises(InputError, match="not a policy"):
        load_policy(tmp_path)
    assert not (tmp_path / "ran").exists()


def test_a_policy_cannot_make_eval_import_a_module(tmp_path):
    env = "toy_envs:Chase-v0"
    train(env, out=tmp_path, method="constant", **BRIEF)
    with pytest.raises(InputError, match="imports the module 'toy_envs'"):
        evaluate(tmp_path)
    assert evaluate(tmp_path, env=env)["length_mean"] == 20


def test_auto_takes_cuda_only_for_a_large_network(monkeypatch):
    small, large = torch.nn.Linear(64, 64), torch.nn.Linear(1000, 1000)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert [choose_device("auto", n).type for n in (small, large)] == ["cpu", "cuda"]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto", large).type == "cpu"
    with pytest.raises(InputError, match="finds no GPU"):
        choose_device("cuda", large)


def test_a_wrong_device_or_observation_is_named(tmp_path):
    settings = {"out": tmp_path, "method": "constant", "steps": 64}
    with pytest.raises(InputError, match="unknown device 'gpu'"):
        train("Chase-v0", device="gpu", **settings)
    train("Chase-v0", **settings)
    for wrong in 0, [0], [0, 0, 0], [[[0, 0]]]:
        with pytest.raises(InputError, match=r"not \(2,\) or \(B, 2\)"):
            load_policy(tmp_path)(wrong)


def test_checkpoints_come_at_the_interval_and_a_stop_loses_nothing(tmp_path, monkeypatch):
    clock, saved = [0.0], []
    monkeypatch.setattr(run, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(run.checkpoint, "save", lambda state, _: saved.append(state.trainer.steps))

    def watch(steps, _):  # an update of 16 steps takes 4 of the 10 seconds
        clock[0] += 4
        if steps == 112:
            raise Stopped

    settings = {"method": "constant", "ppo": {"envs": 2, "rollout": 8}, "steps": 1000}
    with pytest.raises(Stopped):
        train("Chase-v0", out=tmp_path, watch=watch, **settings)
    assert saved == [48, 96, 112]

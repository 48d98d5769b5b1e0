"""Learners are judged by whether they learn."""

import numpy as np
import pytest

from inspiration import load_policy, train
from inspiration.envs import EnvSpec
from inspiration.envs.actions import make_action_set
from inspiration.learning.lookahead import look_ahead
from inspiration.learning.rewards import REWARDS

# On Chase the expert's return is about 18, and standing still or wandering gets 0 or less.
GOOD = 9
CHASE = {
    "steps": 30_000,
    "eval": {"points": 1, "final_episodes": 100},
    "a2c": {"envs": 16, "rollout": 8, "gamma": 0.9},
    "ppo": {"envs": 16, "rollout": 32, "batch": 128, "gamma": 0.9},
    "trpo": {"rollout": 64, "gamma": 0.9},
    "classifier": {"every": 128},
}


@pytest.mark.parametrize("actions", ["native", "grid:3"])
@pytest.mark.parametrize("learner", ["a2c", "ppo", "trpo"])
def test_each_learner_learns_from_the_tasks_reward(tmp_path, learner, actions):
    settings = {"method": "true-reward", "learner": learner, "actions": actions}
    assert train("Chase-v0", out=tmp_path, **settings, **CHASE)["return_mean"] > GOOD


@pytest.mark.parametrize("reward", REWARDS.names())
@pytest.mark.parametrize(("learner", "trunk"), [("a2c", "shared"), ("ppo", "separate")])
def test_a_discrete_agent_imitates_a_continuous_expert(
    tmp_path, chase_demos, learner, trunk, reward
):
    settings = {"learner": learner, "trunk": trunk, "reward": reward, "actions": "grid:3"}
    settings |= CHASE | {"steps": 45_000 if trunk == "shared" else 30_000}
    result = train("Chase-v0", chase_demos, out=tmp_path, **settings)
    assert result["return_mean"] > GOOD
    assert load_policy(tmp_path)([[-1, 1], [1, -1]]).tolist() == [[1], [-1]]


@pytest.mark.parametrize(("learner", "trunk"), [("a2c", "separate"), ("ppo", "shared")])
def test_learner_and_trunk_are_independent(tmp_path, chase_demos, learner, trunk):
    result = train("Chase-v0", chase_demos, out=tmp_path, learner=learner, trunk=trunk, **CHASE)
    assert result["return_mean"] > GOOD


def test_the_constant_control_does_not_learn_the_task(tmp_path):
    result = train("Chase-v0", out=tmp_path, method="constant", actions="grid:3", **CHASE)
    assert result["return_mean"] < 5


def test_an_expert_stops_at_its_threshold(tmp_path):
    settings = CHASE | {"eval": {"points": 30}, "method": "true-reward", "stop_at": 10}
    result = train("Chase-v0", out=tmp_path, **settings)
    assert result["return_mean"] >= 10
    assert result["env_steps"] < 20_000


@pytest.mark.parametrize(
    ("name", "spec"),
    [
        ("Hopper-v5", "grid:2"),
        ("Roundabout-v0", "shifts"),
        ("MinAtar/Freeway-v1", "native"),
        ("ALE/Breakout-v5", "native"),
    ],
)
def test_look_ahead_is_exact_and_leaves_the_simulator_alone(name, spec):
    env, twin, copy = (EnvSpec(name).make(2, seed) for seed in (0, 0, 1))
    actions, rng = make_action_set(spec, env), np.random.default_rng(0)
    weights = rng.random(env.states[0].size)

    def score(_, next_states):
        return next_states.reshape(len(next_states), -1) @ weights

    for _ in range(30):
        scores = look_ahead(env, copy, actions, score)
        choices = rng.integers(actions.size, size=2)
        for each in env, twin:
            step = each.step(actions.decode(choices, each.states))
            assert (scores[range(2), choices] == score(None, step.next_states)).all()


def test_predicted_ranks_agree_with_exact_look_ahead(tmp_path, roundabout_demos):
    settings = {"actions": "shifts", "reward": "preferential", "eval": {"points": 1}}
    result = train("Roundabout-v0", roundabout_demos, out=tmp_path, steps=100_000, **settings)
    assert result["rank_agreement"] > 0.8  # chance is 0.5

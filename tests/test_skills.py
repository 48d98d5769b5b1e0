"""A skill is its primitives, one after another, until it or the episode ends."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from trainers import trainer_for

from inspiration import InputError, evaluate, load_policy, train
from inspiration.envs import EnvSpec, listings
from inspiration.envs.actions import make_action_set
from inspiration.envs.episodes import play
from inspiration.learning.returns import advantages, skill_returns
from inspiration.learning.rollout import collect

CHASE_SKILLS = [[[-1], [-1]], [[0], [0]], [[1], [1]], [[1], [1], [1]], [[-1], [-1], [-1]]]


@pytest.fixture
def listing(tmp_path):
    def write(rows):
        (path := tmp_path / "skills.json").write_text(json.dumps(rows))
        return str(path)

    return write


def test_a_skills_reward_and_discount():
    """Two decisions, of three steps and of one, in the order that they were collected."""
    rewards, owners, depths = np.array([[1, 7, 2, 4], [0, 1, 0, 0], [0, 0, 1, 2]])
    earned, discounts = skill_returns(rewards, owners, depths, 0.5)
    assert earned.tolist() == [1 + 2 / 2 + 4 / 4, 7]
    assert discounts.tolist() == [1 / 8, 1 / 2]


@given(st.lists(st.integers(1, 5), min_size=1, max_size=6), st.booleans(), st.integers(0, 99))
def test_the_return_of_skills_is_that_of_their_primitives(lengths, terminates, seed):
    rng, gamma, ends = np.random.default_rng(seed), 0.9, np.cumsum(lengths)
    rewards, values = rng.normal(size=ends[-1]), rng.normal(size=ends[-1] + 1)
    over, starts = (np.arange(ends[-1]) == ends[-1] - 1) & terminates, ends - lengths

    def gains(*columns):
        rewards, now, after, over, discounts = (np.array(c)[:, None] for c in columns)
        return advantages(rewards, now, after, over, over, discounts)[:, 0]

    owners = np.arange(len(lengths)).repeat(lengths)
    earned, discounts = skill_returns(rewards, owners, np.arange(ends[-1]) - starts[owners], gamma)
    assert_allclose(
        gains(earned, values[starts], values[ends], over[ends - 1], discounts),
        gains(rewards, values[:-1], values[1:], over, [gamma] * ends[-1])[starts],
    )


@pytest.mark.parametrize("learner", ["a2c", "ppo"])
def test_the_learned_value_counts_primitive_steps(tmp_path, listing, learner):
    """Three steps that pay 1, then the end, whichever skills cover them."""
    settings = {learner: {"gamma": 0.5, "envs": 8, "rollout": 4, "lr": 0.02}, "learner": learner}
    settings |= {"env_kwargs": {"lasts": 3}, "horizon": 9, "actions": listing([[0] * 3, [1] * 5])}
    train("Still-v0", out=tmp_path, method="true-reward", steps=6000, **settings)
    network = load_policy(tmp_path).network
    value = network.value(network.state_moments.mean[None])
    assert network.return_moments.undo(value).item() == pytest.approx(1.75, abs=0.05)


def test_an_episode_that_ends_inside_a_skill_ends_there():
    """Action 1 ends the episode, and so does its fifth step."""
    env = EnvSpec("Clock-v0").make(3, 0)
    moves = list(env.perform([np.array(skill) for skill in ([0, 1, 0, 0], [0] * 7, [0, 0, 0])]))
    assert [move.which.tolist() for move in moves] == [[0, 1, 2], [0, 1, 2], [1, 2], [1], [1]]
    assert moves[1].step.terminated.tolist() == [True, False, False]
    assert moves[4].step.ended.all() and not moves[4].step.terminated.any()
    assert env.states[:, 1].tolist() == env.elapsed.tolist() == [0, 0, 3]


def test_a_rollout_holds_each_skill_and_its_primitive_steps(listing):
    trainer = trainer_for("Clock-v0", actions=listing([[0, 0], [0, 0, 1, 0], 0]), ppo={"envs": 4})
    rollout = collect(trainer.env, trainer.policy, 20, trainer.rng)
    decisions, steps = rollout.decisions, rollout.transitions
    assert (steps.next_states - steps.states == [0, 1]).all()
    began = decisions.states[:, 1]
    assert_array_equal(
        rollout.durations, np.minimum(np.array([2, 3, 1])[decisions.actions], 5 - began)
    )
    assert_array_equal(decisions.next_states[:, 1], began + rollout.durations)
    assert_array_equal(steps.states[:, 1], began[rollout.owners] + rollout.depths)
    assert_array_equal(decisions.terminated, (decisions.actions == 1) & (began <= 2))
    assert_array_equal(rollout.ended.ravel(), decisions.terminated | (rollout.lengths == 5))


@pytest.mark.parametrize("name", ["Hopper-v5", "Roundabout-v0", "CartPole-v1", "ALE/Enduro-v5"])
def test_copies_that_wait_for_a_longer_skill_stand_still(name):
    spec = EnvSpec(name, {"repeat_action_probability": 0} if "ALE" in name else {})
    apart, together = spec.make(2, 0), spec.make(2, 0)
    apart.action_space.seed(0)
    plan = np.array([[apart.action_space.sample() for _ in range(2)] for _ in range(4)])
    paid = sum(together.step(actions).rewards for actions in plan)
    for skills in [plan[:1, 0], plan[:3, 1]], [plan[1:, 0], plan[3:, 1]]:
        for move in apart.perform(skills):
            paid[move.which] -= move.step.rewards
    assert_array_equal(apart.states, together.states)
    assert_allclose(paid, 0, atol=1e-6)


def test_recording_with_skills_keeps_every_primitive_step():
    skills = lambda states: [np.zeros(3, int)] * len(states)  # noqa: E731
    played = play(EnvSpec("Clock-v0"), skills, 2, np.random.SeedSequence(0), ["states"])
    assert [states[:, 1].tolist() for states in played.states] == [[0, 1, 2, 3, 4, 5]] * 2


@pytest.mark.parametrize("reward", ["basic", "preferential"])
def test_an_agent_with_skills_imitates(tmp_path, chase_demos, listing, reward):
    settings = {"ppo": {"envs": 16, "rollout": 16, "gamma": 0.9}, "eval.points": 1}
    settings |= {"actions": listing(CHASE_SKILLS), "classifier.every": 128, "reward": reward}
    result = train("Chase-v0", chase_demos, out=tmp_path, steps=30_000, **settings)
    assert result["return_mean"] > 9  # the expert makes about 18, and standing still 0
    assert 30_000 - 16 * 3 < result["env_steps"] <= 30_000
    assert evaluate(tmp_path)["return_mean"] > 9
    assert load_policy(tmp_path)([0, 1]).tolist() in CHASE_SKILLS


@pytest.mark.parametrize("game", listings._declared())
def test_built_in_skills_are_real_macro_actions(game):
    env = EnvSpec(f"{game}-v{5 if 'ALE' in game else 1}").make(1, 0)
    skills = [tuple(skill) for skill in make_action_set("skills:default", env).skills]
    assert min(map(len, skills)) >= 2
    assert len(set(skills)) == len(skills)


def test_a_file_names_primitives_in_any_case(listing):
    env = EnvSpec("MinAtar/Breakout-v1").make(1, 0)
    actions = make_action_set(listing([["left", " Right"], [1.0, 0], "NOOP"]), env)
    assert actions.to_dict() == {"skills": [[1, 2], [1, 0], [0]]}


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["LEFT"], ["LEFTT"]], "action 1: unknown primitive 'LEFTT'; did you mean 'LEFT'"),
        ([[0], [3]], "action 1: 3 is not a whole number from 0 to 2"),
        ([[0], [True]], "action 1: True"),
        ([[0], [0.5]], "action 1: 0.5"),
        ([[], [1]], "action 0 has 0 steps"),
        ([[0], [1] * 257], "action 1 has 257 steps"),
    ],
)
def test_a_bad_skill_is_named(listing, rows, cause):
    with pytest.raises(InputError, match=f"skills.json: {cause}"):
        make_action_set(listing(rows), EnvSpec("MinAtar/Breakout-v1").make(1, 0))


def test_skills_that_cannot_be_had_are_refused(tmp_path):
    with pytest.raises(InputError, match="CartPole-v1 has no built-in skills"):
        train("CartPole-v1", out=tmp_path, actions="skills:default")
    with pytest.raises(InputError, match="did you mean 'default'"):
        train("MinAtar/Freeway-v1", out=tmp_path, actions="skills:defaults")
    with pytest.raises(InputError, match="less than the 192"):
        train("MinAtar/Freeway-v1", out=tmp_path, actions="skills:default", steps=100)

"""Episode boundaries: resets, time limits, and what an ending is worth."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from trainers import trainer_for

from inspiration import Demonstrations, load_demos, load_policy, train
from inspiration.demos.record import count_distinct, record
from inspiration.envs import EnvSpec
from inspiration.envs.episodes import play
from inspiration.learning.endings import Endings
from inspiration.learning.rollout import Rollout, Transitions, collect

SEED = np.random.SeedSequence(0)


def coin(seed):
    rng = np.random.default_rng(seed)
    return lambda states: (rng.random(len(states)) < 0.2).astype(int)


@given(st.integers(0, 1000), st.integers(1, 5), st.booleans())
def test_no_collected_transition_crosses_a_reset(seed, envs, stoppable):
    trainer = trainer_for(
        "Clock-v0", seed=seed, ppo={"envs": envs}, env_kwargs={"stoppable": stoppable}
    )
    rollout = collect(trainer.env, trainer.policy, 16, trainer.rng)
    seen = rollout.transitions
    assert rollout.ended.any(0).all()
    assert (seen.next_states - seen.states == [0, 1]).all()
    assert_array_equal(rollout.lengths, seen.next_states[:, 1])
    assert_array_equal(seen.terminated, stoppable & (seen.actions == 1))
    assert_array_equal(rollout.ended.ravel(), seen.terminated | (seen.next_states[:, 1] == 5))


@pytest.mark.parametrize("env", ["Hopper-v5", "Roundabout-v0"])
def test_the_batched_simulators_give_the_true_last_state(env):
    short, long = (EnvSpec(env, horizon=horizon).make(3, 0) for horizon in (4, 100))
    actions = np.zeros((3, *short.action_space.shape), np.float32)
    for _ in range(4):
        cut, uncut = short.step(actions), long.step(actions)
    assert cut.ended.all() and not cut.terminated.any() and not uncut.ended.any()
    assert_array_equal(cut.next_states, uncut.next_states)
    assert (short.states != cut.next_states).any(1).all()


def test_no_transition_that_the_classifier_learns_from_crosses_a_reset():
    demos = record(EnvSpec("Clock-v0"), coin(0), 12, SEED)
    trainer = trainer_for("Clock-v0", demos)
    trainer.iterate()
    classifier = trainer.source.classifier
    (agent,) = classifier.memory.sample(2000, trainer.rng)
    for pairs in classifier.pairs.expert(np.arange(demos.transitions)), agent:
        steps = (pairs * classifier.pairs.std + classifier.pairs.mean)[:, 2:]
        assert_allclose(steps - [0, 1], 0, atol=1e-5)


@given(st.integers(1, 300))
def test_recorded_episodes_are_whole(count):
    played = play(EnvSpec("Clock-v0"), coin(count), count, SEED, keep=["states", "actions"])
    assert len(played.states) == count
    assert_array_equal(played.returns, played.lengths)
    for states, actions, terminated in zip(
        played.states, played.actions, played.terminated, strict=True
    ):
        assert_array_equal(states[:, 1], range(len(actions) + 1))
        assert len(set(states[:, 0])) == 1
        assert terminated == (actions[-1] == 1)
        assert terminated or len(actions) == 5


def test_copies_of_one_episode_are_not_demonstrations():
    assert count_distinct(record(EnvSpec("Still-v0"), coin(0), 3, SEED)) == 1
    assert count_distinct(record(EnvSpec("Clock-v0"), coin(0), 3, SEED)) == 3


@pytest.mark.parametrize("learner", ["a2c", "ppo", "trpo"])
@pytest.mark.parametrize(("lasts", "value"), [(None, 1 / (1 - 0.5)), (1, 1)])
def test_a_time_limit_bootstraps_and_a_termination_does_not(tmp_path, learner, lasts, value):
    """Every episode is one step long, and pays 1."""
    settings = {learner: {"gamma": 0.5, "envs": 8, "rollout": 4, "lr": 0.02}}
    settings |= {"learner": learner, "env_kwargs": {"lasts": lasts}}
    train("Still-v0", out=tmp_path, method="true-reward", steps=4000, **settings)
    network = load_policy(tmp_path).network
    learned = network.return_moments.undo(network.value(torch.zeros(1, 1))).item()
    assert learned == pytest.approx(value, abs=0.05)


def ending_score(expert_lengths, agent_length, last_score, first_length=None):
    """The time limit is 100. Shorter episodes terminate. The agent's first 64 are all alike."""
    lengths = np.array(expert_lengths)
    demos = Demonstrations(np.zeros((sum(lengths + 1), 1)), lengths + 1, lengths < 100)
    endings = Endings(SimpleNamespace(demos=demos, env=SimpleNamespace(horizon=100)))
    zero, yes = np.zeros(64), np.ones(64, bool)
    for length in first_length or agent_length, agent_length:
        last = Transitions(zero, zero, zero, yes & (length < 100))
        rollout = Rollout(last, yes[None], zero + length, last, zero, zero, zero, zero)
        endings.note(rollout)
    return endings.judge(np.array([last_score]))[0]


def test_the_worth_of_an_ending():
    assert ending_score([100, 100], 10, 0.9) == 0  # the expert never ends
    assert ending_score([20, 20], 20, 0.3) == pytest.approx(0.3)  # it rests as long as the agent
    assert ending_score([20, 20], 80, 0.5) == pytest.approx(4 / (4 + 1 / 4))
    assert ending_score([20, 20], 20, 0.01) == pytest.approx(0.01)  # a crash, not a landing


def test_one_late_fall_among_the_demonstrations_does_not_make_falling_pay():
    assert ending_score([60, *[100] * 9], 10, 0.5) == 0


def test_the_experts_late_falls_are_not_copied_and_its_late_goals_are():
    assert ending_score([80, 90, 100], 90, 0.5, first_length=10) == 0
    assert ending_score([80, 90, 100], 90, 0.5, first_length=100) == pytest.approx(0.5)
    # A novice crashes, and the expert always arrives, or mostly and early.
    assert ending_score([85, 95], 90, 0.5, first_length=10) == pytest.approx(0.5)
    assert ending_score([20, 30, 100], 50, 0.5, first_length=10) == pytest.approx(0.5)


@pytest.mark.parametrize("told", [True, False])
def test_an_imitator_reaches_a_goal_that_ends_the_episode(tmp_path, told):
    def swing(states):
        return np.where(states[:, 5] > states[:, 4], 2, 0)

    demos = record(EnvSpec("Acrobot-v1"), swing, 10, SEED)
    demos = demos if told else replace(demos, terminated=None)
    result = train("Acrobot-v1", demos, out=tmp_path, steps=100_000, eval={"points": 1})
    assert result["return_mean"] > 1.4 * demos.returns.mean()  # about -90; never arriving is -500


def test_clips_that_were_cut_short_do_not_make_falling_pay(third_party):
    episodes = load_demos(third_party / "hopper_states.npz").observations.reshape(10, 1000, 11)
    clips = load_demos([states[: 150 + 37 * i] for i, states in enumerate(episodes)])
    trainer = trainer_for("Hopper-v5", clips)
    for _ in range(15):
        trainer.iterate()
    verdicts = trainer.source.endings.verdicts
    assert np.isfinite(verdicts.nearest).all() and not verdicts.terminated.any()

"""Eqs. 3–6 and the other formulas, against values worked by hand."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from inspiration.learning.adam import Adam
from inspiration.learning.classifier import calibrate
from inspiration.learning.distributions import Categorical, Gaussian
from inspiration.learning.drift import drift
from inspiration.learning.learners.trpo import conjugate_gradient
from inspiration.learning.lookahead import agreement
from inspiration.learning.networks import Moments
from inspiration.learning.replay import Replay
from inspiration.learning.returns import advantages
from inspiration.learning.rewards import REWARDS

SCORES = np.array([[0.2, 0.9, 0.5, 0.1], [0.6, 0.6, 0.3, 0.8]])
score_tables = arrays(float, st.tuples(st.just(1), st.integers(2, 8)), elements=st.floats(0, 1))


def reward(name, scores, taken):
    return REWARDS.load(name).reward(scores, np.array(taken))


def for_each_action(name, scores):
    count = scores.shape[1]
    return reward(name, scores.repeat(count, 0), range(count))


def worked(terminated=(0, 0, 0), ended=(0, 0, 0), gae_lambda=1.0):
    """Rewards 1, 2, 3 from states worth 10, 20, 30, and at last a state worth 40; γ = 1/2."""
    next_values = np.where(ended, 8.0, [20, 30, 40])  # an episode's last state is worth 8
    columns = [1.0, 2, 3], [10.0, 20, 30], next_values, np.bool_(terminated), np.bool_(ended)
    return advantages(*(np.array(c)[:, None] for c in columns), 0.5, gae_lambda)[:, 0]


def test_eq3_is_the_n_step_return_less_the_value():
    # R = 3 + 40/2 = 23, then 2 + 23/2 = 13.5, then 1 + 13.5/2 = 7.75.
    assert_allclose(worked(), [7.75 - 10, 13.5 - 20, 23 - 30])


def test_eq3_stops_at_a_termination():
    assert_allclose(worked(terminated=(0, 1, 0), ended=(0, 1, 0)), [2 - 10, 2 - 20, 23 - 30])


def test_eq3_bootstraps_a_time_limit_from_the_episodes_own_last_state():
    # R = 2 + 8/2 = 6, then 1 + 6/2 = 4.
    assert_allclose(worked(ended=(0, 1, 0)), [4 - 10, 6 - 20, 23 - 30])


def test_the_lambda_return():
    # The one-step errors are 1, -3 and -7, and γλ = 1/4.
    assert_allclose(worked(gae_lambda=0.5), [1 - 3 / 4 - 7 / 16, -3 - 7 / 4, -7])


def test_eq4():
    assert_allclose(reward("basic", SCORES, [2, 0]), [0.5, 0.6])


def test_eq5_counts_the_action_itself_and_ties():
    assert_allclose(reward("preferential", SCORES, [2, 0]), [3 / 4, 3 / 4])
    assert_allclose(reward("preferential", SCORES, [3, 3]), [1 / 4, 1])


def test_eq6_is_a_softmax_of_the_probabilities():
    # 1.648721 / (1.221403 + 2.459603 + 1.648721 + 1.105171), and 1.822119 / 7.219638.
    assert_allclose(reward("soft-preferential", SCORES, [2, 0]), [0.256216, 0.252384], atol=1e-6)


@given(score_tables)
def test_eq5_depends_on_the_order_alone(scores):
    ranks = np.unique(scores, return_inverse=True)[1].reshape(scores.shape)
    assert_allclose(for_each_action("preferential", scores), for_each_action("preferential", ranks))


@given(score_tables)
def test_eq6_shares_out_one(scores):
    assert for_each_action("soft-preferential", scores).sum() == pytest.approx(1)


@pytest.mark.parametrize("name", REWARDS.names())
@given(scores=score_tables)
def test_a_higher_score_never_earns_less(name, scores):
    rewards = for_each_action(name, np.sort(scores))
    assert (np.diff(rewards) >= 0).all()
    assert 0 <= rewards[0] <= rewards[-1] <= 1


def test_rank_agreement():
    exact = np.array([[0.1, 0.2, 0.3], [0.5, 0.5, 0.9], [0.4, 0.4, 0.4]])
    predicted = np.array([[0.1, 0.3, 0.2], [0.0, 0.7, 0.8], [0.1, 0.2, 0.3]])
    # Two of three pairs, then both of the two that are not tied. The last state has no order.
    assert agreement(predicted, exact) == {"rank_agreement": 4 / 5, "best_agreement": 1 / 2}


def test_the_distributions_match_pytorchs():
    p, q, actions = torch.randn(3, 6, 4, generator=torch.Generator().manual_seed(0))
    cases = [
        (
            Categorical(),
            (p.log_softmax(1), q.log_softmax(1), actions.argmax(1)),
            lambda x: torch.distributions.Categorical(logits=x),
        ),
        (
            Gaussian(2),
            (p, q, actions[:, :2]),
            lambda x: torch.distributions.Independent(
                torch.distributions.Normal(x[:, :2], x[:, 2:].exp()), 1
            ),
        ),
    ]
    for ours, (p, q, taken), theirs in cases:
        torch.testing.assert_close(ours.log_prob(p, taken), theirs(p).log_prob(taken))
        torch.testing.assert_close(ours.entropy(p), theirs(p).entropy())
        expected = torch.distributions.kl_divergence(theirs(p), theirs(q))
        torch.testing.assert_close(ours.kl(p, q), expected)


def test_sampling_follows_the_distribution():
    rng = np.random.default_rng(0)
    choices = Categorical().choose(np.log([[0.1, 0.2, 0.7]] * 20_000), rng)
    assert_allclose(np.bincount(choices) / 20_000, [0.1, 0.2, 0.7], atol=0.01)
    values = Gaussian(1).choose(np.array([[3, math.log(2)]] * 20_000), rng)
    assert_allclose([values.mean(), values.std()], [3, 2], atol=0.05)


def test_conjugate_gradient_solves_a_system():
    matrix = torch.tensor([[4.0, 1], [1, 3]])
    solution = conjugate_gradient(lambda x: matrix @ x, torch.tensor([1.0, 2]), steps=10)
    assert_allclose(solution, [1 / 11, 7 / 11], rtol=1e-5)


@given(st.lists(st.lists(st.floats(-50, 50, width=32), min_size=1), min_size=1, max_size=6))
def test_running_moments_are_those_of_all_the_batches(batches):
    moments = Moments((), floor=0)
    for batch in batches:
        moments.update(torch.tensor(batch))
    everything = np.concatenate(batches)
    assert_allclose([moments.mean, moments.std], [everything.mean(), everything.std()], atol=1e-3)


@given(st.integers(1, 12), st.lists(st.integers(1, 20), min_size=1, max_size=6))
def test_replay_holds_the_latest_rows(capacity, sizes):
    replay, rows = Replay(capacity), np.arange(1, sum(sizes) + 1)
    for part in np.split(rows, np.cumsum(sizes)[:-1]):
        replay.add(part, -part)
    kept, paired = replay.sample(500, np.random.default_rng(0))
    assert set(kept) == set(rows[-capacity:])
    assert (paired == -kept).all()


@given(st.lists(st.integers(1, 10), min_size=1, max_size=8))
def test_an_anchored_replay_keeps_its_opening_rows_beside_the_latest(sizes):
    replay, rows = Replay(20, anchor=0.25), np.arange(1, sum(sizes) + 1)
    for part in np.split(rows, np.cumsum(sizes)[:-1]):
        replay.add(part)
    (drawn,) = replay.sample(2000, np.random.default_rng(0))
    assert set(drawn[:500]) == set(rows[:10])
    assert set(drawn[500:]) == {*rows[:10], *rows[-10:]}


@pytest.mark.parametrize("share", [0, 0.02, 0.3, 0.5, 0.9, 1])
@pytest.mark.parametrize("penalty", [0.02, 0.1])
def test_a_calibrated_score_is_the_experts_share_whatever_the_penalty(share, penalty):
    z = np.linspace(-6, 6, 120_001)
    # Each class is half of the batch that the penalty is averaged over.
    loss = share * np.logaddexp(0, -z) + (1 - share) * np.logaddexp(0, z) + penalty * z**2 / 2
    score = 1 / (1 + np.exp(-z[[loss.argmin()]]))
    assert calibrate(score, penalty) == pytest.approx(share, abs=1e-4)


@pytest.mark.parametrize("max_norm", [None, 0.1, 1e6])
def test_adam_steps_as_pytorchs_does_and_resumes_from_its_state(max_norm):
    def weights():
        return [torch.linspace(-1, 2, 4).requires_grad_() for _ in range(3)]

    def loss(first, second, _unused):
        return (first * second.exp()).square().sum()

    theirs, ours = weights(), weights()
    reference = torch.optim.Adam([{"params": theirs[:1], "lr": 0.2}, {"params": theirs[1:]}], 0.1)
    for step in range(4):
        if step != 1:
            adam = Adam((ours[:1], 0.4), (ours[1:], 0.2))
            adam.load_state_dict(reference.state_dict())
            adam.pace = 0.5
        adam.descend(loss(*ours), max_norm)
        reference.zero_grad()
        loss(*theirs).backward()
        torch.nn.utils.clip_grad_norm_(theirs, max_norm or 1e9)
        reference.step()
        torch.testing.assert_close(ours, theirs)


@pytest.mark.parametrize(
    ("then", "now", "expected"),
    [
        ([0, 1], [0, 1], 0),
        ([0, 1], [1, 0], 1),
        ([3, 3], [4, 4], 1),
        ([0, 0, 1, 1], [0, 1, 0, 1], 0.5**0.5),
        ([0, 2], [1, 3], 1 / (2 * 1.25**0.5)),
        ([0.2, 0.2], [0.2, 0.2], 0),
    ],
)
def test_drift_has_its_worked_values_in_any_unit(then, now, expected):
    then, now = np.array(then, float), np.array(now, float)
    assert drift(then, now) == pytest.approx(expected)
    assert drift(5 + then / 64, 5 + now / 64) == pytest.approx(expected)

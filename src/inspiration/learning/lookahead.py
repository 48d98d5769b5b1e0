"""Exact look-ahead in a copy of the simulator: the reference for the predicted ranks."""

from collections.abc import Callable

import numpy as np

from inspiration.envs.actions import ActionSet
from inspiration.envs.base import BatchEnv
from inspiration.learning.checkpoint import capture, restore
from inspiration.learning.policy import Policy
from inspiration.learning.rollout import Transitions, collect

Score = Callable[[np.ndarray, np.ndarray], np.ndarray]  # states, next states → [B]


def look_ahead(env: BatchEnv, copy: BatchEnv, actions: ActionSet, score: Score) -> np.ndarray:
    """The true score of every action, [E, A]; of a skill, the mean. Only `copy` is stepped."""
    state = capture(env)
    totals, counts = np.zeros((2, env.size, actions.size))
    for choice in range(actions.size):
        restore(copy, state)
        for move in copy.perform(actions.decode(np.full(env.size, choice), env.states)):
            totals[move.which, choice] += score(move.states, move.step.next_states)
            counts[move.which, choice] += 1
    return totals / counts


def agreement(predicted: np.ndarray, exact: np.ndarray) -> dict[str, float]:
    """Compare scores [B, A], where the true ones are not tied.

    `rank_agreement` is the share of pairs of actions put in the right order; chance is 1/2.
    `best_agreement` is the share of states whose predicted best action is a truly best one.
    """
    right = ordered = 0.0
    for i in range(exact.shape[1]):
        better = exact[:, i, None] > exact
        right += (np.sign(predicted[:, i, None] - predicted)[better] + 1).sum() / 2
        ordered += better.sum()
    if not ordered:
        return {}
    chosen = exact[np.arange(len(exact)), predicted.argmax(1)]
    best = (chosen == exact.max(1))[np.ptp(exact, axis=1) > 0]
    return {"rank_agreement": float(right / ordered), "best_agreement": float(best.mean())}


def measure_ranks(
    policy: Policy,
    predict: Callable[[Transitions], np.ndarray],
    score: Score,
    seed: np.random.SeedSequence,
    size: int,
    probes: int = 40,
    stride: int = 5,
) -> dict[str, float]:
    """Hold `predict` to exact look-ahead, every `stride` steps of the policy's own episodes."""
    env, rng = policy.env.make(size, seed), np.random.default_rng(seed.spawn(1)[0])
    if not env.cheap_to_copy:
        return {}
    copy, predicted, exact = policy.env.make(size, seed), [], []
    for _ in range(probes):
        exact.append(look_ahead(env, copy, policy.actions, score))
        predicted.append(predict(collect(env, policy, 1, rng).decisions))
        collect(env, policy, stride - 1 + int(rng.integers(2)), rng)  # uneven, to miss no phase
    return agreement(np.concatenate(predicted), np.concatenate(exact))

"""Exact look-ahead in a copy of the simulator: the reference for the predicted ranks."""

from collections.abc import Callable

import numpy as np

from inspiration.envs.actions import ActionSet
from inspiration.envs.base import BatchEnv
from inspiration.learning.checkpoint import capture, restore
from inspiration.learning.policy import Policy
from inspiration.learning.rollout import Transitions, collect


def look_ahead(env: BatchEnv, copy: BatchEnv, actions: ActionSet) -> np.ndarray:
    """The true next state after every action, [E, A, D]. Only `copy` is stepped."""
    state, next_states = capture(env), []
    for choice in range(actions.size):
        restore(copy, state)
        step = copy.step(actions.decode(np.full(env.size, choice), env.states))
        next_states.append(step.next_states)
    return np.stack(next_states, 1)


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
    score: Callable[[np.ndarray, np.ndarray], np.ndarray],
    seed: np.random.SeedSequence,
    size: int = 16,
    probes: int = 40,
    stride: int = 5,
) -> dict[str, float]:
    """Hold `predict` to exact look-ahead, every `stride` steps of the policy's own episodes."""
    env, rng = policy.env.make(size, seed), np.random.default_rng(seed.spawn(1)[0])
    if not env.cheap_to_copy:
        return {}
    copy, predicted, exact = policy.env.make(size, seed), [], []
    for _ in range(probes):
        futures = look_ahead(env, copy, policy.actions)
        seen = collect(env, policy, 1, rng).transitions
        predicted.append(predict(seen))
        exact.append(score(seen.states, futures))
        collect(env, policy, stride - 1 + int(rng.integers(2)), rng)  # uneven, to miss no phase
    return agreement(np.concatenate(predicted), np.concatenate(exact))

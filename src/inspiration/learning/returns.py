"""Returns and advantages (Eq. 3)."""

import numpy as np


def advantages(
    rewards: np.ndarray,
    values: np.ndarray,
    next_values: np.ndarray,
    terminated: np.ndarray,
    ended: np.ndarray,
    gamma: float | np.ndarray,
    gae_lambda: float = 1.0,
) -> np.ndarray:
    """A(s, a) = R(s, a) - V(s), for arrays [T, E].

    With `gae_lambda` 1, R is the n-step return of Eq. 3, bootstrapped from V where the rollout
    or a time limit cuts the episode. Below 1 it is the λ-return (Schulman et al., 2016).
    `next_values` is V of each transition's true next state. For skills, `gamma` is [T, E].
    """
    result = rewards + gamma * next_values * ~terminated - values
    carried = gamma * gae_lambda * ~ended
    for t in reversed(range(len(result) - 1)):
        result[t] += carried[t] * result[t + 1]
    return result


def skill_returns(
    rewards: np.ndarray, owners: np.ndarray, depths: np.ndarray, gamma: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each decision's reward Σ γ^i r_i and discount γ^k, from the k primitive steps it took.

    Step p is number `depths[p]` of decision `owners[p]` (Sutton, Precup & Singh, 1999).
    """
    return np.bincount(owners, rewards * gamma**depths), gamma ** np.bincount(owners)

"""Returns and advantages (Eq. 3)."""

import numpy as np


def advantages(
    rewards: np.ndarray,
    values: np.ndarray,
    next_values: np.ndarray,
    terminated: np.ndarray,
    ended: np.ndarray,
    gamma: float,
    gae_lambda: float = 1.0,
) -> np.ndarray:
    """A(s, a) = R(s, a) - V(s), for arrays [T, E].

    With `gae_lambda` 1, R is the n-step return of Eq. 3, bootstrapped from V where the rollout
    or a time limit cuts the episode. Below 1 it is the λ-return (Schulman et al., 2016).
    `next_values` is V of each transition's true next state.
    """
    result = rewards + gamma * next_values * ~terminated - values
    carried = gamma * gae_lambda * ~ended
    for t in reversed(range(len(result) - 1)):
        result[t] += carried[t] * result[t + 1]
    return result

"""How far the agent's states are from the demonstrations', which needs no reward.

It is the sliced Wasserstein distance (Rabin et al., 2011): the mean, over fixed random directions,
of the earth mover's distance between the two sets of states along each. The unit is the
demonstrations' standard deviation. It counts the time spent in each state, and not their order.
"""

import numpy as np

from inspiration.demos.format import Demonstrations, evenly
from inspiration.envs.base import BatchEnv, Move

DIRECTIONS = 32
QUANTILES = (np.arange(256) + 0.5) / 256
SAMPLE_NUMBERS, SAMPLE_STATES = 2**24, 50_000  # of the demonstrations, evenly spaced
EPISODES = 50  # of the agent's: the first so many
TINY = 1e-6


class Ruler:
    """`see` an evaluation's steps, then `take` its distance."""

    def __init__(self, demos: Demonstrations, env: BatchEnv, entries: np.ndarray | None) -> None:
        self._frames, self._entries = env.frames, entries
        size = demos.observations[0].size
        rows = evenly(demos.starts, min(SAMPLE_STATES, SAMPLE_NUMBERS // size + 1))
        states = demos.rows(rows).reshape(len(rows), -1).astype(np.float32)
        self._mean, spread = states.mean(0, float).astype(np.float32), states.std(0, float)
        if env.screen:  # most pixels never change, so they share one unit
            spread[:] = np.sqrt(np.square(spread).mean())
        directions = np.random.default_rng(0).standard_normal((size, DIRECTIONS))
        directions /= np.linalg.norm(directions, axis=0)
        self._axes = (directions / np.where(spread > TINY, spread, 1)[:, None]).astype(np.float32)
        self._expert = _profile(self._project(states))
        self._seen: list[np.ndarray] = []

    def see(self, episodes: np.ndarray, move: Move) -> None:
        if len(states := move.states[episodes < EPISODES]):
            states = self._frames(states).reshape(len(states), -1)
            shown = states if self._entries is None else states[:, self._entries]
            self._seen.append(self._project(shown))

    def take(self) -> float:
        seen, self._seen = self._seen, []
        return float(np.abs(_profile(np.concatenate(seen)) - self._expert).mean())

    def _project(self, states: np.ndarray) -> np.ndarray:
        return np.einsum("bi,id->bd", states - self._mean, self._axes)


def _profile(points: np.ndarray) -> np.ndarray:
    return np.sort(points, 0)[(QUANTILES * len(points)).astype(int)]

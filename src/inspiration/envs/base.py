"""The step contract that every environment meets."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Space

# States [E, D] → the environment's own actions [E, ...].
Actor = Callable[[np.ndarray], np.ndarray]


class Step(NamedTuple):
    next_states: np.ndarray  # [E, D], where the action really led, even if the episode ended
    rewards: np.ndarray  # [E], the task's own
    terminated: np.ndarray  # [E], the episode is over and has no future
    ended: np.ndarray  # [E], terminated, or cut by a time limit


class BatchEnv(ABC):
    """`size` copies of an environment, each restarted as soon as its episode ends.

    `states` holds the states that the next actions apply to. After an ending it differs from
    `Step.next_states`, so no transition ever crosses a reset.
    """

    observation_space: Box
    action_space: Space
    saved: ClassVar[tuple[str, ...]] = ("rng", "elapsed", "states")
    cheap_to_copy: ClassVar[bool] = True
    controllers: ClassVar[tuple[str, ...]] = ()  # those of `actions.CONTROLLERS` that apply

    def __init__(self, size: int, horizon: int, rng: np.random.Generator) -> None:
        self.size, self.horizon, self.rng = size, horizon, rng
        self.elapsed = np.zeros(size, np.int64)
        self.states = self._restart(np.arange(size)).astype(np.float32)

    def step(self, actions: np.ndarray) -> Step:
        next_states, rewards, terminated, truncated = self._advance(actions)
        next_states = next_states.astype(np.float32)
        self.elapsed += 1
        ended = terminated | truncated | (self.elapsed >= self.horizon)
        self.states = next_states.copy()
        if ended.any():
            which = np.flatnonzero(ended)
            self.elapsed[which] = 0
            self.states[which] = self._restart(which)
        return Step(next_states, rewards, terminated, ended)

    def outcomes(self, final_states: np.ndarray) -> dict[str, np.ndarray]:
        """Name the ways in which episodes ended, as one boolean an episode."""
        return {}

    @abstractmethod
    def _restart(self, which: np.ndarray) -> np.ndarray:
        """Start new episodes in the copies `which`, and return their first states."""

    @abstractmethod
    def _advance(
        self, actions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray | bool]:
        """Step every copy. Return next states, rewards, terminated and truncated."""

"""The step contract that every environment meets."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
from gymnasium.spaces import Box, Space

from inspiration.envs.observer import Observer
from inspiration.envs.screen import Screen, as_rgb
from inspiration.errors import InputError

# The environment's own actions [E, ...], or for each copy a skill: a sequence [k, ...] of them.
Actions = np.ndarray | list[np.ndarray]
Actor = Callable[[np.ndarray], Actions]


class Step(NamedTuple):
    next_states: np.ndarray  # [E, ...], where the action really led, even if the episode ended
    rewards: np.ndarray  # [E], the task's own
    terminated: np.ndarray  # [E], the episode is over and has no future
    ended: np.ndarray  # [E], terminated, or cut by a time limit


class Move(NamedTuple):
    """One primitive step of the copies `which`."""

    which: np.ndarray
    states: np.ndarray
    actions: np.ndarray
    elapsed: np.ndarray  # the episode's steps before this one
    lost_life: np.ndarray
    step: Step


class BatchEnv(ABC):
    """`size` copies of an environment, each restarted as soon as its episode ends.

    `states` holds the states that the next actions apply to. After an ending it differs from
    `Step.next_states`, so no transition ever crosses a reset.
    """

    id: str
    observation_space: Space
    action_space: Space
    screen: Screen | None = None  # None: states are float32 vectors
    observer: Observer | None = None  # None: observations are states as they are
    limited = True  # whether `horizon` is the environment's own or the user's, and no default
    metadata: Mapping[str, Any] = {"render_fps": 15}  # as Gymnasium has it
    action_names: Mapping[str, int] = {}
    saved: ClassVar[tuple[str, ...]] = ("rng", "elapsed", "states")
    widest: ClassVar[int] = 250  # the most copies worth making to play episodes
    cheap_to_copy: ClassVar[bool] = True
    sketches: ClassVar[bool] = False  # whether its `picture` stands in for Gymnasium's rendering
    controllers: ClassVar[tuple[str, ...]] = ()  # those of `actions.CONTROLLERS` that apply

    def __init__(self, size: int, horizon: int, rng: np.random.Generator) -> None:
        self.size, self.horizon, self.rng = size, horizon, rng
        self.elapsed = np.zeros(size, np.int64)
        self.lost_life = np.zeros(size, bool)  # in each copy's latest step
        self._all, self._type = np.arange(size), np.uint8 if self.screen else np.float32
        self.states = self._restart(self._all).astype(self._type)

    @property
    def frame_shape(self) -> tuple[int, ...]:
        """The shape of one row of a demonstration."""
        return self.screen.frame_shape if self.screen else self.states.shape[1:]

    @property
    def brightest(self) -> int:
        """The highest value in an image."""
        if self.observer:
            return self.observer.parts[0].top
        assert isinstance(self.observation_space, Box)
        return int(self.observation_space.high.max())

    def action_bounds(self) -> np.ndarray:
        """The lowest and the highest action, [2, ...]."""
        if not isinstance(self.action_space, Box):
            raise InputError("the environment's actions are discrete already; use native")
        return np.array([self.action_space.low, self.action_space.high], np.float32)

    def frames(self, states: np.ndarray) -> np.ndarray:
        """What a demonstration stores of each state: of a stack, the newest frame."""
        return states[:, -1] if self.screen and self.screen.stacked else states

    def observations(self, which: np.ndarray) -> list[Any]:
        """What Gymnasium would show of the copies `which`."""
        return list(self.states[which])

    def picture(self) -> np.ndarray:
        """The first copy, as RGB."""
        if not self.screen:
            raise InputError(f"env {self.id!r} cannot be filmed: it has no render mode rgb_array")
        return as_rgb(self.frames(self.states)[0], self.brightest)

    def stagger(self, span: int) -> None:
        """Cut the first episodes short at even intervals over `span` steps.

        Copies of a game of fixed length would otherwise all show the same moment of it, for ever.
        """
        cuts = min(span, self.horizon) * (1 + self._all) // self.size
        self.elapsed = self.horizon - cuts

    def step(self, actions: np.ndarray, which: np.ndarray | None = None) -> Step:
        """Step the copies `which`, in ascending order, or else all. The others stand still."""
        which = self._all if which is None else which
        next_states, rewards, terminated, truncated = self._advance(actions, which)
        next_states = next_states.astype(self._type, copy=False)
        self.elapsed[which] += 1
        ended = terminated | truncated | (self.elapsed[which] >= self.horizon)
        if len(which) == self.size:
            self.states = next_states.copy()
        else:
            self.states = self.states.copy()
            self.states[which] = next_states
        if ended.any():
            over = which[ended]
            self.elapsed[over] = 0
            self.states[over] = self._restart(over)
        return Step(next_states, rewards, terminated, ended)

    def perform(self, actions: Actions, which: np.ndarray | None = None) -> Iterator[Move]:
        """Carry out each copy's action, or its skill up to the end of the skill or the episode."""
        which = self._all if which is None else which
        if isinstance(actions, np.ndarray):
            yield self._move(actions, which)
            return
        lengths, rows = np.array([len(skill) for skill in actions]), np.arange(len(which))
        for depth in range(lengths.max()):
            yield (move := self._move(np.array([actions[i][depth] for i in rows]), which[rows]))
            rows = rows[~move.step.ended & (lengths[rows] > depth + 1)]
            if not len(rows):
                return

    def _move(self, actions: np.ndarray, which: np.ndarray) -> Move:
        states = self.states if len(which) == self.size else self.states[which]
        elapsed = self.elapsed[which]
        step = self.step(actions, which)
        return Move(which, states, actions, elapsed, self.lost_life[which], step)

    def outcomes(self, final_states: np.ndarray) -> dict[str, np.ndarray]:
        """Name the ways in which episodes ended, as one boolean an episode."""
        return {}

    @abstractmethod
    def _restart(self, which: np.ndarray) -> np.ndarray:
        """Start new episodes in the copies `which`, and return their first states."""

    @abstractmethod
    def _advance(
        self, actions: np.ndarray, which: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray | bool]:
        """Step the copies `which`. Return next states, rewards, terminated and truncated."""

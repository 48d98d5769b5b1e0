"""MinAtar's 10 × 10 games (Young & Tian, 2019), as a batch."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from minatar.gym import register_envs

from inspiration.envs import EnvSpec
from inspiration.envs.base import BatchEnv
from inspiration.envs.screen import Screen

HORIZON = 3000  # MinAtar has none, and a submarine can stay on the surface for ever
NAMES = ("NOOP", "LEFT", "UP", "RIGHT", "DOWN", "FIRE")

if "MinAtar/Breakout-v1" not in gymnasium.registry:
    register_envs()


class MinAtar(BatchEnv):
    saved = (*BatchEnv.saved, "held", "boards")

    def __init__(self, spec: EnvSpec, size: int, rng: np.random.Generator) -> None:
        first: Any = gymnasium.make(spec.id, disable_env_checker=True, **spec.kwargs).unwrapped
        self._codes, self._sticky = np.array(first.action_set), first.game.sticky_action_prob
        game = first.game.env
        self._games = [type(game)(getattr(game, "ramping", None)) for _ in range(size)]
        for game in self._games:
            game.random = np.random.RandomState(rng.bit_generator)
        self.held = np.zeros(size, np.int64)  # each copy's latest action, which may stick
        self.screen = Screen(tuple(game.state_shape()))
        self.observation_space = Box(0, 1, self.screen.shape, np.uint8)
        self.action_space = Discrete(len(self._codes))
        self.action_names = {NAMES[code]: i for i, code in enumerate(self._codes)}
        super().__init__(size, spec.horizon or HORIZON, rng)

    @property
    def boards(self) -> list[dict[str, Any]]:
        return [{k: v for k, v in vars(game).items() if k != "random"} for game in self._games]

    @boards.setter
    def boards(self, boards: list[dict[str, Any]]) -> None:
        for game, board in zip(self._games, boards, strict=True):
            vars(game).update(board)

    def _restart(self, which: np.ndarray) -> np.ndarray:
        self.held[which] = 0
        for i in which:
            self._games[i].reset()
        return np.array([self._games[i].state() for i in which])

    def _advance(
        self, actions: np.ndarray, which: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
        sticks = self.rng.random(len(which)) < self._sticky
        self.held[which] = codes = np.where(sticks, self.held[which], self._codes[actions])
        games = [self._games[i] for i in which.tolist()]
        outcomes = [game.act(code) for game, code in zip(games, codes.tolist(), strict=True)]
        rewards, over = np.array(outcomes, float).T
        return np.array([game.state() for game in games]).view(np.uint8), rewards, over > 0, False

"""Any Gymnasium environment, as a batch."""

import weakref
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete, MultiBinary, MultiDiscrete

from inspiration.envs import EnvSpec
from inspiration.envs.base import BatchEnv
from inspiration.envs.engine import settle_mujoco
from inspiration.envs.observer import Observer
from inspiration.errors import InputError, naming

HORIZON = 1000  # for an environment that is registered without a time limit


class GymAdapter(BatchEnv):
    saved = (*BatchEnv.saved, "episodes")
    cheap_to_copy = False
    widest = 32

    def __init__(self, spec: EnvSpec, size: int, rng: np.random.Generator) -> None:
        make = partial(gymnasium.make, spec.id, spec.horizon, disable_env_checker=True)
        self._envs = [make(**spec.kwargs)]
        settle_mujoco()
        self._envs += [make(**spec.kwargs) for _ in range(size - 1)]
        settle_mujoco()  # again, in case each copy turns the profiler back on
        for env in self._envs:
            weakref.finalize(self, env.close)
        self.observation_space, self.action_space = env.observation_space, env.action_space
        with naming(f"env {spec.id!r}"):
            observer = Observer.of(env.observation_space)
            if not isinstance(env.action_space, Box | Discrete | MultiBinary | MultiDiscrete):
                raise InputError(
                    f"actions must be discrete, multi-discrete or a Box, not {env.action_space}"
                )
        self.observer, self.screen = None if observer.plain else observer, observer.screen
        limit = env.spec and env.spec.max_episode_steps
        self.limited, self.metadata = bool(limit), env.metadata
        self._seeds, self._latest = [0] * size, [None] * size
        self._actions: list[list[Any]] = [[] for _ in range(size)]
        super().__init__(size, limit or HORIZON, rng)

    @property
    def episodes(self) -> list[tuple[int, np.ndarray]]:
        """Each running episode as its seed and actions, which restore it without pickle."""
        return list(zip(self._seeds, map(np.array, self._actions), strict=True))

    @episodes.setter
    def episodes(self, episodes: list[tuple[int, np.ndarray]]) -> None:
        for i, (seed, actions) in enumerate(episodes):
            self._begin(i, seed)
            for action in self._unbatch(actions) if len(actions) else ():
                self._act(i, action)

    def observations(self, which: np.ndarray) -> list[Any]:
        return [self._latest[i] for i in which]

    def picture(self) -> np.ndarray:
        if self._envs[0].render_mode == "rgb_array":
            return np.asarray(self._envs[0].render())
        return super().picture()

    def _begin(self, i: int, seed: int) -> Any:
        self._seeds[i], self._actions[i] = seed, []
        self._latest[i] = self._envs[i].reset(seed=seed)[0]
        return self._latest[i]

    def _act(self, i: int, action: Any) -> tuple:
        self._actions[i].append(action)
        self._latest[i], reward, terminated, truncated, _ = self._envs[i].step(action)
        return self._latest[i], 0 if reward is None else reward, terminated, truncated

    def _unbatch(self, actions: np.ndarray) -> Any:
        if isinstance(space := self.action_space, Discrete):
            return actions.tolist()
        return actions.astype(space.dtype)  # a copy, which the environment may keep

    def _states(self, observations: Any) -> np.ndarray:
        if not self.observer:
            return np.array(observations)
        return self.observer.states(self.observer.columns(observations))

    def _restart(self, which: np.ndarray) -> np.ndarray:
        return self._states([self._begin(i, int(self.rng.integers(2**31))) for i in which])

    def _advance(
        self, actions: np.ndarray, which: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        steps = map(self._act, which.tolist(), self._unbatch(actions))
        observations, rewards, terminated, truncated = zip(*steps, strict=True)
        return (
            self._states(observations),
            np.array(rewards, float).reshape(-1),
            np.array(terminated, bool),
            np.array(truncated, bool),
        )

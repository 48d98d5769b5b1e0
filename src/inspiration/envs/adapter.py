"""Any Gymnasium environment with vector observations, as a batch."""

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

from inspiration.envs import EnvSpec
from inspiration.envs.base import BatchEnv
from inspiration.errors import InputError


class GymAdapter(BatchEnv):
    saved = (*BatchEnv.saved, "episodes")
    cheap_to_copy = False

    def __init__(self, spec: EnvSpec, size: int, rng: np.random.Generator) -> None:
        self._envs = [
            gymnasium.make(spec.id, spec.horizon, disable_env_checker=True, **spec.kwargs)
            for _ in range(size)
        ]
        env = self._envs[0]
        observations, actions = env.observation_space, env.action_space
        if not (isinstance(observations, Box) and len(observations.shape) == 1):
            raise InputError(f"env {spec.id!r}: observations must be vectors, not {observations}")
        if not (isinstance(actions, Discrete) or (type(actions) is Box and actions.low.ndim == 1)):
            raise InputError(f"env {spec.id!r}: actions must be discrete or vectors, not {actions}")
        if env.spec is None or env.spec.max_episode_steps is None:
            raise InputError(f"env {spec.id!r} has no time limit; give one with the key `horizon`")
        self.observation_space, self.action_space = observations, actions
        self._seeds = [0] * size
        self._actions: list[list[np.ndarray]] = [[] for _ in range(size)]
        super().__init__(size, env.spec.max_episode_steps, rng)

    @property
    def episodes(self) -> list[tuple[int, np.ndarray]]:
        """Each running episode as its seed and actions, which restore it without pickle."""
        return list(zip(self._seeds, map(np.array, self._actions), strict=True))

    @episodes.setter
    def episodes(self, episodes: list[tuple[int, np.ndarray]]) -> None:
        for i, (seed, actions) in enumerate(episodes):
            self._begin(i, seed)
            for action in actions:
                self._act(i, action)

    def _begin(self, i: int, seed: int) -> np.ndarray:
        self._seeds[i], self._actions[i] = seed, []
        return self._envs[i].reset(seed=seed)[0]

    def _act(self, i: int, action: np.ndarray) -> tuple:
        self._actions[i].append(action)
        return self._envs[i].step(action)[:4]

    def _restart(self, which: np.ndarray) -> np.ndarray:
        return np.array([self._begin(i, int(self.rng.integers(2**31))) for i in which])

    def _advance(
        self, actions: np.ndarray, which: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        steps = [self._act(i, action) for i, action in zip(which, actions, strict=True)]
        states, rewards, terminated, truncated = zip(*steps, strict=True)
        return (
            np.array(states),
            np.array(rewards, float),
            np.array(terminated, bool),
            np.array(truncated, bool),
        )

"""One roundabout, as a Gymnasium environment."""

import sys
from typing import Any

import gymnasium
import numpy as np

from inspiration.envs import EnvSpec
from inspiration.envs.roundabout import road
from inspiration.envs.roundabout.picture import draw
from inspiration.envs.roundabout.simulator import Roundabout


class RoundaboutEnv(gymnasium.Env):
    """It never terminates. `info` says whether the car has merged or collided so far."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": round(1 / road.DT)}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, hide_traffic: bool = False) -> None:
        self.render_mode = render_mode
        # Gymnasium's TimeLimit ends the episode, so the batch must not restart it.
        self._task = EnvSpec("Roundabout-v0", {"hide_traffic": hide_traffic}, sys.maxsize)
        self._batch = Roundabout(self._task, 1, self.np_random)
        self.observation_space = self._batch.observation_space
        self.action_space = self._batch.action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, bool]]:
        super().reset(seed=seed)
        self._batch = Roundabout(self._task, 1, self.np_random)
        return self._batch.states[0], self._info()

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, dict[str, bool]]:
        step = self._batch.step(np.asarray(action, np.float32)[None])
        return step.next_states[0], float(step.rewards[0]), False, False, self._info()

    def render(self) -> Any:
        return draw(self._batch) if self.render_mode else None

    def _info(self) -> dict[str, bool]:
        return {"merged": bool(self._batch.merged[0]), "collided": bool(self._batch.crashed[0])}

"""Gymnasium's Hopper-v5, with MuJoCo stepped directly and the rest batched in NumPy."""

from typing import Any

import gymnasium
import mujoco
import numpy as np

from inspiration.envs import EnvSpec, side_view
from inspiration.envs.adapter import GymAdapter
from inspiration.envs.base import BatchEnv
from inspiration.envs.engine import settle_mujoco

# Hopper-v5's defaults. A test holds this class to Gymnasium's, step for step.
HORIZON = 1000
RESET_NOISE = 5e-3
CONTROL_COST = 1e-3
MIN_HEIGHT, MAX_TILT, MAX_STATE, MAX_SPEED = 0.7, 0.2, 100.0, 10.0

WHOLE_STATE = mujoco.mjtState.mjSTATE_INTEGRATION


def make(spec: EnvSpec, size: int, rng: np.random.Generator) -> BatchEnv:
    """Keyword arguments change Hopper's rules, which only Gymnasium's own class follows."""
    return (GymAdapter if spec.kwargs else Hopper)(spec, size, rng)


class Hopper(BatchEnv):
    saved = (*BatchEnv.saved, "physics", "_joints")
    sketches = True

    def __init__(self, spec: EnvSpec, size: int, rng: np.random.Generator) -> None:
        original: Any = gymnasium.make(spec.id).unwrapped
        self.observation_space = original.observation_space
        self.action_space = original.action_space
        self.model, self.frame_skip, self._dt = original.model, original.frame_skip, original.dt
        # One body is one island, and looking for others takes a twentieth of each step.
        self.model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_ISLAND)
        self.metadata = original.metadata
        self._start = np.concatenate([original.init_qpos, original.init_qvel])
        self.worlds = [mujoco.MjData(self.model) for _ in range(size)]
        settle_mujoco()
        self._controls = [world.ctrl for world in self.worlds]
        self._views = [view for world in self.worlds for view in (world.qpos, world.qvel)]
        self._joints = np.zeros((size, 12))  # six positions, then six velocities
        super().__init__(size, spec.horizon or HORIZON, rng)

    @property
    def physics(self) -> np.ndarray:
        physics = np.empty((self.size, mujoco.mj_stateSize(self.model, WHOLE_STATE)))
        for world, row in zip(self.worlds, physics, strict=True):
            mujoco.mj_getState(self.model, world, row, WHOLE_STATE)
        return physics

    @physics.setter
    def physics(self, physics: np.ndarray) -> None:
        for world, row in zip(self.worlds, physics, strict=True):
            mujoco.mj_setState(self.model, world, row, WHOLE_STATE)

    def picture(self) -> np.ndarray:
        return side_view.draw(self.model, self._joints[0, :6])

    def _restart(self, which: np.ndarray) -> np.ndarray:
        joints = self._start + self.rng.uniform(-RESET_NOISE, RESET_NOISE, (len(which), 12))
        for i, row in zip(which, joints, strict=True):
            world = self.worlds[i]
            mujoco.mj_resetData(self.model, world)
            world.qpos, world.qvel = row[:6], row[6:]
        self._joints[which] = joints
        return _observe(joints)

    def _advance(
        self, actions: np.ndarray, which: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
        for i, action in zip(which.tolist(), actions, strict=True):
            self._controls[i][:] = action
            mujoco.mj_step(self.model, self.worlds[i], self.frame_skip)
        before, self._joints = self._joints, np.concatenate(self._views).reshape(self.size, 12)
        joints = self._joints[which]
        speed = (joints[:, 0] - before[which, 0]) / self._dt
        healthy = (
            (joints[:, 1] > MIN_HEIGHT)
            & (np.abs(joints[:, 2]) < MAX_TILT)
            & (np.abs(joints[:, 2:]) < MAX_STATE).all(1)
        )
        rewards = speed + healthy - CONTROL_COST * np.square(actions).sum(1)
        return _observe(joints), rewards, ~healthy, False


def _observe(joints: np.ndarray) -> np.ndarray:
    return np.concatenate([joints[:, 1:6], joints[:, 6:].clip(-MAX_SPEED, MAX_SPEED)], 1)

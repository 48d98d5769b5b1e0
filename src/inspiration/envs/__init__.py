"""Batched environments. Importing this package registers `Roundabout-v0` with Gymnasium."""

import json
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import gymnasium
import numpy as np

from inspiration.envs.base import BatchEnv
from inspiration.envs.roundabout import road
from inspiration.errors import InputError

gymnasium.register(
    "Roundabout-v0",
    "inspiration.envs.roundabout.gym_env:RoundaboutEnv",
    max_episode_steps=road.HORIZON,
)

# Environments with a batched implementation. The rest are stepped through Gymnasium.
SIMULATORS = {
    "Hopper-v5": "inspiration.envs.hopper:make",
    "Roundabout-v0": "inspiration.envs.roundabout.simulator:Roundabout",
}
# Games with images for states, by their id's namespace.
FAMILIES = {
    "ALE": "inspiration.envs.atari:Atari",
    "MinAtar": "inspiration.envs.minatar_games:MinAtar",
}
ADAPTER = "inspiration.envs.adapter:GymAdapter"
RULE_EXPERTS = {"Roundabout-v0": "inspiration.envs.roundabout.expert:drive"}


@dataclass(frozen=True)
class EnvSpec:
    """All that it takes to make an environment."""

    id: str
    kwargs: Mapping[str, Any] = field(default_factory=dict)
    horizon: int | None = None  # None: the environment's own time limit

    @property
    def family(self) -> str | None:
        namespace = self.id.rpartition("/")[0]
        return namespace if namespace in FAMILIES else None

    @property
    def implementation(self) -> str:
        if self.family:
            return FAMILIES[self.family]
        return SIMULATORS.get(self.id.removeprefix(f"{__name__}:"), ADAPTER)

    @property
    def preset(self) -> str | None:
        """Which defaults suit it: its family's, those for its kind of state, or the usual ones."""
        if self.family or self.implementation != ADAPTER:
            return self.family
        return _preset(self.id, json.dumps(self.kwargs))

    @property
    def widest(self) -> int:
        return getattr(pkgutil.resolve_name(self.implementation), "widest", BatchEnv.widest)

    def make(self, size: int, seed: int | np.random.SeedSequence) -> BatchEnv:
        return self._make(self.implementation, size, seed)

    def make_to_film(self, seed: np.random.SeedSequence, sketch: bool = False) -> BatchEnv:
        """One copy, with the best `picture` that it has, or for a `sketch` the plainest."""
        if self.family or (sketch and self.make(1, seed).sketches):
            return self.make(1, seed)
        modes = self._make(ADAPTER, 1, seed).metadata.get("render_modes", ())
        mode = {"render_mode": "rgb_array"} if "rgb_array" in modes else {}
        return replace(self, kwargs={**self.kwargs, **mode})._make(ADAPTER, 1, seed)

    def _make(self, implementation: str, size: int, seed: int | np.random.SeedSequence) -> BatchEnv:
        build = pkgutil.resolve_name(implementation)
        try:
            env = build(self, size, np.random.default_rng(seed))
        except (gymnasium.error.Error, ImportError, TypeError) as error:
            raise InputError(f"env {self.id!r}: {error}") from error
        env.id = self.id
        return env


@cache
def _preset(name: str, kwargs: str) -> str | None:
    env = EnvSpec(name, json.loads(kwargs)).make(1, 0)
    if env.screen:
        return "images" if min(env.screen.shape[:2]) >= 32 else "small-images"
    if env.states.shape[1] >= 8:
        return None
    continuous = isinstance(env.action_space, gymnasium.spaces.Box)
    return "small-vectors" if continuous else "small-discrete"

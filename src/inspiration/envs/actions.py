"""Action sets: what the agent chooses from, and how a choice becomes the environment's action."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from inspiration.envs.base import BatchEnv
from inspiration.envs.roundabout import shifts
from inspiration.errors import InputError, naming
from inspiration.files import read_json

MAX_ACTIONS = 4096
MAX_FILE_BYTES = 10**7

# Controllers turn a table's row into an action that depends on the state.
CONTROLLERS = {"shifts": shifts.follow}


@dataclass(frozen=True)
class ActionSet:
    """A choice among the rows of `table`, or else any vector within `bounds`."""

    table: np.ndarray | None = None  # [choices, ...]
    bounds: np.ndarray | None = None  # [2, dimensions]: low, high
    controller: str | None = None

    @property
    def discrete(self) -> bool:
        return self.table is not None

    @property
    def size(self) -> int:
        """The number of choices, or of dimensions."""
        return len(self.table) if self.table is not None else self._bounds.shape[1]

    @property
    def _bounds(self) -> np.ndarray:
        assert self.bounds is not None
        return self.bounds

    def decode(self, choices: np.ndarray, states: np.ndarray) -> np.ndarray:
        if self.table is None:
            return choices.clip(*self._bounds)
        if self.controller:
            return CONTROLLERS[self.controller](self.table[choices], states)
        return self.table[choices]

    def random(self, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The random policy: uniform over the set."""
        if self.discrete:
            return self.decode(rng.integers(self.size, size=len(states)), states)
        low, high = self._bounds
        return rng.uniform(low, high, (len(states), self.size)).astype(np.float32)

    def to_dict(self) -> dict[str, Any]:
        return {
            name: value.tolist() if isinstance(value, np.ndarray) else value
            for name, value in vars(self).items()
            if value is not None
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "ActionSet":
        if "bounds" in stored:
            return cls(bounds=np.array(stored["bounds"], np.float32))
        table = np.array(stored["table"])
        if table.ndim > 1:
            table = table.astype(np.float32)
        return cls(table, controller=stored.get("controller"))


def make_action_set(
    spec: str, env: BatchEnv, expert_actions: np.ndarray | None = None
) -> ActionSet:
    """Build the set that `spec` names. Only `kmeans:K` reads `expert_actions`."""
    kind, _, argument = spec.partition(":")
    if spec.lower().endswith(".json"):
        return _from_file(Path(spec), env)
    with naming(f"actions {spec!r}"):
        if kind not in KINDS or bool(argument) != (kind in ("grid", "kmeans")):
            raise InputError("expected native, kmeans:K, grid:K, shifts or a .json file")
        return KINDS[kind](env, argument, expert_actions)


def check_action_spec(spec: str, env: BatchEnv) -> ActionSet:
    """`make_action_set` before any expert has acted: k-means gives a set of the right shape."""
    kind, _, argument = spec.partition(":")
    if kind != "kmeans":
        return make_action_set(spec, env)
    with naming(f"actions {spec!r}"):
        return ActionSet(np.zeros((_count(argument), _limits(env).shape[1]), np.float32))


def _native(env: BatchEnv, *_: object) -> ActionSet:
    space = env.action_space
    if isinstance(space, Discrete):
        return ActionSet(np.arange(space.start, space.start + space.n))
    return ActionSet(bounds=_limits(env))


def _grid(env: BatchEnv, argument: str, _: object) -> ActionSet:
    count, (low, high) = _count(argument), _limits(env)
    if not np.isfinite([low, high]).all():
        raise InputError("a grid needs bounded actions")
    if count ** len(low) > MAX_ACTIONS:
        raise InputError(f"{count}^{len(low)} actions are more than the limit of {MAX_ACTIONS}")
    axes = np.linspace(low, high, count).T
    return ActionSet(np.array(list(itertools.product(*axes)), np.float32))


def _kmeans(env: BatchEnv, argument: str, expert_actions: np.ndarray | None) -> ActionSet:
    count, (low, high) = _count(argument), _limits(env)
    if expert_actions is None:
        raise InputError(
            "k-means needs expert actions, and the demonstrations hold none; "
            "give a JSON file of action vectors, or grid:K"
        )
    if expert_actions.shape[1:] != low.shape:
        raise InputError(f"the expert's actions are not vectors of {len(low)} numbers")
    points = expert_actions.clip(low, high).astype(np.float64)
    if len(np.unique(points, axis=0)) < count:
        raise InputError(f"the expert took fewer than {count} distinct actions")
    from sklearn.cluster import KMeans  # a second to import

    centres = KMeans(count, n_init=10, random_state=0).fit(points).cluster_centers_
    # Rounding hides the last bits, which vary with the number of threads.
    return ActionSet(np.unique(centres.round(5), axis=0).clip(low, high).astype(np.float32))


def _shifts(env: BatchEnv, *_: object) -> ActionSet:
    if "shifts" not in env.controllers:
        raise InputError("only the roundabout has shifts")
    return ActionSet(shifts.SHIFTS.astype(np.float32), controller="shifts")


def _from_file(path: Path, env: BatchEnv) -> ActionSet:
    if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
    rows = read_json(path)
    if isinstance(rows, dict) and rows.keys() == {"table"}:  # as a study stores its k-means set
        rows = rows["table"]
    with naming(path):
        low, high = _limits(env)
        if not (isinstance(rows, list) and 2 <= len(rows) <= MAX_ACTIONS):
            raise InputError(f"expected a list of 2 to {MAX_ACTIONS} action vectors")
        for i, row in enumerate(rows):
            numbers = isinstance(row, list) and all(type(x) in (int, float) for x in row)
            if not numbers or len(row) != len(low):
                raise InputError(f"action {i} is {row!r}, not a list of {len(low)} numbers")
            vector = np.array(row, np.float32)
            if not ((low <= vector) & (vector <= high)).all():
                raise InputError(f"action {i} is {row}, outside the bounds {low} to {high}")
    return ActionSet(np.array(rows, np.float32))


def _limits(env: BatchEnv) -> np.ndarray:
    if not isinstance(env.action_space, Box):
        raise InputError("the environment's actions are discrete already; use native")
    return np.array([env.action_space.low, env.action_space.high], np.float32)


def _count(argument: str) -> int:
    if not (argument.isdecimal() and 2 <= int(argument) <= MAX_ACTIONS):
        raise InputError(f"K must be a whole number from 2 to {MAX_ACTIONS}")
    return int(argument)


KINDS: dict[str, Callable[[BatchEnv, str, np.ndarray | None], ActionSet]] = {
    "native": _native,
    "grid": _grid,
    "kmeans": _kmeans,
    "shifts": _shifts,
}

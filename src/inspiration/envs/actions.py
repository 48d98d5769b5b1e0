"""Action sets: what the agent chooses from, and how a choice becomes the environment's action."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete

from inspiration.envs.base import Actions, BatchEnv
from inspiration.envs.listings import MAX_ACTIONS, declared_skills, read_listing, whole_bounds
from inspiration.envs.roundabout import shifts
from inspiration.errors import InputError, naming
from inspiration.files import read_json

MAX_FILE_BYTES = 10**7
MAX_COMBINATIONS = 64  # of multi-discrete actions; past it, each entry is chosen apart

# Controllers turn a table's row into an action that depends on the state.
CONTROLLERS = {"shifts": shifts.follow}


@dataclass(frozen=True)
class ActionSet:
    """A choice among `skills` or the rows of `table`, or else any array within `bounds`.

    Where `bounds` holds integers, so do the actions.
    """

    table: np.ndarray | None = None  # [choices, ...]
    bounds: np.ndarray | None = None  # [2, ...]: low, high
    controller: str | None = None
    skills: list[np.ndarray] | None = None  # each [steps, ...]

    @property
    def discrete(self) -> bool:
        return self.bounds is None

    @property
    def size(self) -> int:
        """The number of choices, or of dimensions."""
        if self.skills:
            return len(self.skills)
        return len(self.table) if self.table is not None else self._bounds[0].size

    @property
    def counts(self) -> list[int] | None:
        """The number of values of each entry, if these are chosen apart and are whole."""
        if self.bounds is None or self.bounds.dtype.kind == "f":
            return None
        return (self.bounds[1] - self.bounds[0] + 1).ravel().tolist()

    @property
    def longest(self) -> int:
        """The most primitive steps that one choice takes."""
        return max(map(len, self.skills)) if self.skills else 1

    @property
    def _bounds(self) -> np.ndarray:
        assert self.bounds is not None
        return self.bounds

    def decode(self, choices: np.ndarray, states: np.ndarray) -> Actions:
        if self.skills:
            return [self.skills[choice] for choice in choices.tolist()]
        if self.table is None:
            low, high = self._bounds
            arrays = choices.reshape(-1, *low.shape)
            return low + arrays if self.counts else arrays.clip(low, high)
        if self.controller:
            return CONTROLLERS[self.controller](self.table[choices], states)
        return self.table[choices]

    def effective(self, choices: np.ndarray) -> np.ndarray:
        """The choices as they take effect, which for continuous ones is within the bounds."""
        if self.discrete or self.counts:
            return choices
        return choices.clip(*self._bounds.reshape(2, -1))

    def encode(self, actions: np.ndarray) -> np.ndarray:
        """The choices that give these actions of the environment. Refuse any that none gives."""
        assert not (self.skills or self.controller)
        rows = self._bounds if self.table is None else self.table
        rows, given = rows.reshape(len(rows), -1), actions.reshape(len(actions), -1)
        if given.shape[1] != rows.shape[1]:
            raise InputError(f"these have {given.shape[1]} numbers, and its own {rows.shape[1]}")
        if self.table is not None:
            choices = np.full(len(given), -1)
            for choice, row in enumerate(rows):
                choices[np.isclose(given, row, atol=1e-5).all(1)] = choice
            foreign = choices < 0
        elif self.counts:
            choices = (given - rows[0]).astype(np.int64)
            foreign = ((given < rows[0]) | (given > rows[1]) | (given % 1 != 0)).any(1)
        else:  # a policy's samples are often recorded before the environment clips them
            return given.clip(*rows).astype(np.float32)
        if foreign.any():
            first = foreign.argmax()
            raise InputError(f"it cannot take action {first}, {actions[first]}")
        return choices

    def random(self, states: np.ndarray, rng: np.random.Generator) -> Actions:
        """The random policy: uniform over the set."""
        if self.discrete:
            return self.decode(rng.integers(self.size, size=len(states)), states)
        low, high = self._bounds
        shape = len(states), *low.shape
        if self.counts:
            return rng.integers(low, high + 1, shape)
        if not np.isfinite(self._bounds).all():
            return rng.standard_normal(shape, np.float32).clip(low, high)
        return rng.uniform(low, high, shape).astype(np.float32)

    def to_dict(self) -> dict[str, Any]:
        if self.skills:
            return {"skills": [skill.tolist() for skill in self.skills]}
        return {
            name: value.tolist() if isinstance(value, np.ndarray) else value
            for name, value in vars(self).items()
            if value is not None
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "ActionSet":
        if "bounds" in stored:
            return cls(bounds=_primitives(stored["bounds"]))
        if "skills" in stored:
            return cls(skills=[_primitives(skill) for skill in stored["skills"]])
        return cls(_primitives(stored["table"]), controller=stored.get("controller"))


def _primitives(rows: list) -> np.ndarray:
    array = np.array(rows)
    return array.astype(np.float32) if array.dtype.kind == "f" else array


def is_listed(spec: str) -> bool:
    """Whether the set is read from a file, whose content a study must then keep track of."""
    return spec.lower().endswith(".json") or spec.startswith("skills:")


def make_action_set(
    spec: str, env: BatchEnv, expert_actions: np.ndarray | None = None
) -> ActionSet:
    """Build the set that `spec` names. Only `kmeans:K` reads `expert_actions`."""
    kind, _, argument = spec.partition(":")
    if spec.lower().endswith(".json"):
        return _from_file(Path(spec), env)
    with naming(f"actions {spec!r}"):
        if kind not in KINDS or bool(argument) != (kind in ("grid", "kmeans", "skills")):
            raise InputError(
                "expected native, kmeans:K, grid:K, shifts, skills:NAME or a .json file"
            )
        return KINDS[kind](env, argument, expert_actions)


def check_action_spec(spec: str, env: BatchEnv) -> ActionSet:
    """`make_action_set` before any expert has acted: k-means gives a set of the right shape."""
    kind, _, argument = spec.partition(":")
    if kind != "kmeans":
        return make_action_set(spec, env)
    with naming(f"actions {spec!r}"):
        return ActionSet(np.zeros((_count(argument), *env.action_bounds().shape[1:]), np.float32))


def _native(env: BatchEnv, *_: object) -> ActionSet:
    space = env.action_space
    if isinstance(space, Discrete):
        return ActionSet(np.arange(space.start, space.start + space.n))
    if isinstance(space, Box) and space.low.dtype.kind == "f":
        return ActionSet(bounds=env.action_bounds())
    actions = ActionSet(bounds=(bounds := whole_bounds(space)))
    if max(counts := actions.counts or []) > MAX_ACTIONS:
        raise InputError(f"an entry has {max(counts)} values, past the limit of {MAX_ACTIONS}")
    if math.prod(counts) > MAX_COMBINATIONS:
        return actions
    return ActionSet(bounds[0] + np.reshape(list(np.ndindex(*counts)), (-1, *bounds.shape[1:])))


def _grid(env: BatchEnv, argument: str, _: object) -> ActionSet:
    count, (low, high) = _count(argument), env.action_bounds()
    if not np.isfinite([low, high]).all():
        raise InputError("a grid needs bounded actions")
    if count**low.size > MAX_ACTIONS:
        raise InputError(f"{count}^{low.size} actions are more than the limit of {MAX_ACTIONS}")
    axes = np.linspace(low.ravel(), high.ravel(), count).T
    return ActionSet(np.array(list(itertools.product(*axes)), np.float32).reshape(-1, *low.shape))


def _kmeans(env: BatchEnv, argument: str, expert_actions: np.ndarray | None) -> ActionSet:
    count, bounds = _count(argument), env.action_bounds()
    low, high = bounds.reshape(2, -1)
    if expert_actions is None:
        raise InputError(
            "k-means needs expert actions, and the demonstrations hold none; "
            "give a JSON file of action vectors, or grid:K"
        )
    if expert_actions[0].size != len(low):
        raise InputError(f"the expert's actions are not vectors of {len(low)} numbers")
    points = expert_actions.reshape(-1, len(low)).clip(low, high).astype(np.float64)
    if len(np.unique(points, axis=0)) < count:
        raise InputError(f"the expert took fewer than {count} distinct actions")
    from sklearn.cluster import KMeans  # a second to import

    centres = KMeans(count, n_init=10, random_state=0).fit(points).cluster_centers_
    # Rounding hides the last bits, which vary with the number of threads.
    table = np.unique(centres.round(5), axis=0).clip(low, high).astype(np.float32)
    return ActionSet(table.reshape(-1, *bounds.shape[1:]))


def _shifts(env: BatchEnv, *_: object) -> ActionSet:
    if "shifts" not in env.controllers:
        raise InputError("only the roundabout has shifts")
    return ActionSet(shifts.SHIFTS.astype(np.float32), controller="shifts")


def _from_file(path: Path, env: BatchEnv) -> ActionSet:
    if path.is_file() and path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes")
    rows = read_json(path)
    if isinstance(rows, dict) and rows.keys() in ({"table"}, {"skills"}):  # as a study stores it
        (rows,) = rows.values()
    with naming(path):
        return _listed(rows, env)


def _skills(env: BatchEnv, name: str, _: object) -> ActionSet:
    return _listed(declared_skills(env.id, name), env)


def _listed(rows: Any, env: BatchEnv) -> ActionSet:
    sequences = read_listing(rows, env)
    if all(len(sequence) == 1 for sequence in sequences):
        return ActionSet(np.concatenate(sequences))
    return ActionSet(skills=sequences)


def _count(argument: str) -> int:
    if not (argument.isdecimal() and 2 <= int(argument) <= MAX_ACTIONS):
        raise InputError(f"K must be a whole number from 2 to {MAX_ACTIONS}")
    return int(argument)


KINDS: dict[str, Callable[[BatchEnv, str, np.ndarray | None], ActionSet]] = {
    "native": _native,
    "grid": _grid,
    "kmeans": _kmeans,
    "shifts": _shifts,
    "skills": _skills,
}

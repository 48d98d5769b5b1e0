"""Action sets: what the agent chooses from, and how a choice becomes the environment's action."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete

from inspiration.envs.base import Actions, BatchEnv
from inspiration.envs.listings import MAX_ACTIONS, declared_skills, read_listing
from inspiration.envs.roundabout import shifts
from inspiration.errors import InputError, naming
from inspiration.files import read_json

MAX_FILE_BYTES = 10**7

# Controllers turn a table's row into an action that depends on the state.
CONTROLLERS = {"shifts": shifts.follow}


@dataclass(frozen=True)
class ActionSet:
    """A choice among `skills` or the rows of `table`, or else any vector within `bounds`."""

    table: np.ndarray | None = None  # [choices, ...]
    bounds: np.ndarray | None = None  # [2, dimensions]: low, high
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
        return len(self.table) if self.table is not None else self._bounds.shape[1]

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
            return choices.clip(*self._bounds)
        if self.controller:
            return CONTROLLERS[self.controller](self.table[choices], states)
        return self.table[choices]

    def random(self, states: np.ndarray, rng: np.random.Generator) -> Actions:
        """The random policy: uniform over the set."""
        if self.discrete:
            return self.decode(rng.integers(self.size, size=len(states)), states)
        low, high = self._bounds
        return rng.uniform(low, high, (len(states), self.size)).astype(np.float32)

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
            return cls(bounds=np.array(stored["bounds"], np.float32))
        if "skills" in stored:
            return cls(skills=[_primitives(skill) for skill in stored["skills"]])
        return cls(_primitives(stored["table"]), controller=stored.get("controller"))


def _primitives(rows: list) -> np.ndarray:
    array = np.array(rows)
    return array.astype(np.float32) if array.ndim > 1 else array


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
        return ActionSet(np.zeros((_count(argument), env.action_bounds().shape[1]), np.float32))


def _native(env: BatchEnv, *_: object) -> ActionSet:
    space = env.action_space
    if isinstance(space, Discrete):
        return ActionSet(np.arange(space.start, space.start + space.n))
    return ActionSet(bounds=env.action_bounds())


def _grid(env: BatchEnv, argument: str, _: object) -> ActionSet:
    count, (low, high) = _count(argument), env.action_bounds()
    if not np.isfinite([low, high]).all():
        raise InputError("a grid needs bounded actions")
    if count ** len(low) > MAX_ACTIONS:
        raise InputError(f"{count}^{len(low)} actions are more than the limit of {MAX_ACTIONS}")
    axes = np.linspace(low, high, count).T
    return ActionSet(np.array(list(itertools.product(*axes)), np.float32))


def _kmeans(env: BatchEnv, argument: str, expert_actions: np.ndarray | None) -> ActionSet:
    count, (low, high) = _count(argument), env.action_bounds()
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

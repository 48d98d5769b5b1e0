"""Actions and skills as people list them, in a JSON file or in `skills.yaml`."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete, MultiDiscrete, Space

from inspiration.envs.base import BatchEnv
from inspiration.errors import InputError, naming, unknown
from inspiration.settings import parse_yaml

MAX_ACTIONS = 4096
MAX_SKILL_STEPS = 256
SKILLS = Path(__file__).with_name("skills.yaml")


def declared_skills(env_id: str, name: str) -> list[list[str]]:
    sets = _declared().get(env_id.rpartition("-v")[0])
    if not sets:
        raise InputError(f"{env_id} has no built-in skills; list your own in a JSON file")
    if name not in sets:
        raise InputError(unknown("set of skills", name, sets))
    return sets[name]


@cache
def _declared() -> dict[str, dict[str, list[list[str]]]]:
    return parse_yaml(SKILLS.read_bytes(), SKILLS)


def read_listing(rows: Any, env: BatchEnv) -> list[np.ndarray]:
    """Check a list of actions and skills, and return each as a sequence of primitives."""
    if not (isinstance(rows, list) and 2 <= len(rows) <= MAX_ACTIONS):
        raise InputError(f"expected a list of 2 to {MAX_ACTIONS} actions, or sequences of them")
    sequences = []
    for i, row in enumerate(rows):
        vectors = not isinstance(env.action_space, Discrete)
        skill = isinstance(row, list) and (not vectors or all(isinstance(x, list) for x in row))
        if skill and not 1 <= len(row) <= MAX_SKILL_STEPS:
            raise InputError(f"action {i} has {len(row)} steps, not 1 to {MAX_SKILL_STEPS}")
        read = _vector if vectors else _discrete
        sequences.append(np.array([read(i, x, env) for x in (row if skill else [row])]))
    return sequences


def whole_bounds(space: Space) -> np.ndarray:
    """The lowest and the highest of actions that are arrays of whole numbers, [2, ...]."""
    if isinstance(space, MultiDiscrete):
        return np.array([space.start, space.start + space.nvec - 1], np.int64)
    if isinstance(space, Box):
        return np.array([space.low, space.high], np.int64)
    return np.array([np.full(space.shape or (), bit) for bit in (0, 1)])


def _vector(i: int, given: Any, env: BatchEnv) -> np.ndarray:
    whole = np.dtype(env.action_space.dtype).kind != "f"
    low, high = whole_bounds(env.action_space) if whole else env.action_bounds()
    numbers = isinstance(given, list) and all(type(x) in (int, float) for x in given)
    if not numbers or len(given) != low.size or (whole and any(x % 1 for x in given)):
        kind = "whole numbers" if whole else "numbers"
        raise InputError(f"action {i} is {given!r}, not a list of {low.size} {kind}")
    vector = np.array(given, np.float32).reshape(low.shape)
    if not ((low <= vector) & (vector <= high)).all():
        raise InputError(f"action {i} is {given}, outside the bounds {low} to {high}")
    return vector.astype(low.dtype)


def _discrete(i: int, given: Any, env: BatchEnv) -> np.ndarray:
    space = env.action_space
    assert isinstance(space, Discrete)
    first, last = int(space.start), int(space.start + space.n - 1)
    with naming(f"action {i}"):
        if isinstance(given, str) and env.action_names:
            if (name := given.strip().upper()) not in env.action_names:
                raise InputError(unknown("primitive", name, env.action_names))
            return np.array(env.action_names[name])
        if type(given) not in (int, float) or given not in range(first, last + 1):
            raise InputError(f"{given!r} is not a whole number from {first} to {last}")
    return np.array(int(given))

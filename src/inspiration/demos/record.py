"""Recording an expert."""

import numpy as np

from inspiration.demos.format import Demonstrations
from inspiration.envs import EnvSpec
from inspiration.envs.base import Actor
from inspiration.envs.episodes import play
from inspiration.errors import InputError


def record(
    spec: EnvSpec, expert: Actor, count: int, seed: np.random.SeedSequence
) -> Demonstrations:
    """Record the states of `count` episodes, as they come: none is picked or dropped."""
    played = play(spec, expert, count, seed, record=True)
    distinct = len({states.tobytes() for states in played.states})
    if distinct < count:
        raise InputError(
            f"only {distinct} of the expert's {count} episodes on {spec.id} are distinct; "
            "the environment's start or the expert needs some randomness"
        )
    return Demonstrations(
        np.concatenate(played.states), played.lengths + 1, played.terminated, played.returns
    )

"""Recording an expert."""

import hashlib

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
    played = play(spec, expert, count, seed, keep=["states"])
    episodes = played.states
    distinct = len({hashlib.sha256(states.data).digest() for states in episodes})
    if distinct < count:
        raise InputError(
            f"only {distinct} of the expert's {count} episodes on {spec.id} are distinct; "
            "the environment's start or the expert needs some randomness"
        )
    ends = (played.lengths + 1).cumsum()
    observations = np.empty((ends[-1], *episodes[0].shape[1:]), episodes[0].dtype)
    for end in ends[::-1]:  # letting go of each episode in turn, as Atari's take gigabytes
        states = episodes.pop()
        observations[end - len(states) : end] = states
    return Demonstrations(observations, played.lengths + 1, played.terminated, played.returns)

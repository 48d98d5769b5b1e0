"""Recording an expert."""

import hashlib

import numpy as np

from inspiration.demos.format import Demonstrations
from inspiration.envs import EnvSpec
from inspiration.envs.base import Actor
from inspiration.envs.episodes import Outsider, play


def record(
    spec: EnvSpec, expert: Actor | Outsider, count: int, seed: np.random.SeedSequence
) -> Demonstrations:
    """Record `count` episodes, as they come: none is picked or dropped."""
    played = play(spec, expert, count, seed, keep=["states", "actions"])
    episodes = played.states
    ends = (played.lengths + 1).cumsum()
    observations = np.empty((ends[-1], *episodes[0].shape[1:]), episodes[0].dtype)
    for end in ends[::-1]:  # letting go of each episode in turn, as Atari's take gigabytes
        states = episodes.pop()
        observations[end - len(states) : end] = states
    actions, rewards = np.concatenate(played.actions), np.concatenate(played.rewards)
    return Demonstrations(
        observations, played.lengths + 1, played.terminated, played.returns, actions, rewards
    )


def count_distinct(demos: Demonstrations) -> int:
    episodes = demos.by_episode(demos.observations)
    return len({hashlib.sha256(states.data).digest() for states in episodes})

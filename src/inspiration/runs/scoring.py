"""Scoring a policy on fresh episodes: by the task's return, and by its states."""

import numpy as np

from inspiration.demos.distance import Ruler
from inspiration.envs import EnvSpec
from inspiration.envs.base import Actor
from inspiration.envs.episodes import play


def score(
    spec: EnvSpec, act: Actor, episodes: int, seed: np.random.SeedSequence, ruler: Ruler | None
) -> dict[str, float]:
    if ruler is None:
        return play(spec, act, episodes, seed).summary()
    summary = play(spec, act, episodes, seed, see=ruler.see).summary()
    return summary | {"state_distance": ruler.take()}

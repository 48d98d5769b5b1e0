"""A first guess at the time and the disk that a cell will take."""

import math
from typing import NamedTuple

from inspiration.runs.config import RunConfig
from inspiration.study.spec import RECORDED_EPISODES, Expert

RECORDS_BYTES = 50_000  # a cell's configuration, curve and Sacred record
# Experts stop at their threshold, typically this far into their budget.
EXPERT_BUDGET_SHARE = 0.5
SMALL_JOB_SECONDS = 3.0


class Sizes(NamedTuple):
    """What the estimates need to know of an environment."""

    planes: tuple[int, ...]  # a state's [channels, H, W], or its length
    frame_bytes: int
    horizon: int


class Cost(NamedTuple):
    seconds: float = SMALL_JOB_SECONDS
    bytes: int = RECORDS_BYTES


def training(config: RunConfig, sizes: Sizes, steps_per_second: float) -> Cost:
    share = 1 if config.stop_at is None else EXPERT_BUDGET_SHARE
    inputs, *sides = sizes.planes
    weights = 0
    for channels, kernel, stride in config.network.convolutions if sides else ():
        weights += inputs * kernel**2 * channels
        inputs, sides = channels, [(side - kernel) // stride + 1 for side in sides]
    inputs *= math.prod(sides)
    for width in config.network.hidden:
        weights, inputs = weights + inputs * width, width
    weights *= 1 + config.separate_value
    return Cost(share * config.steps / steps_per_second, RECORDS_BYTES + 4 * weights)


def recording(expert: Expert, sizes: Sizes) -> Cost:
    length = min(expert.episode_steps or sizes.horizon, sizes.horizon)
    steps = length * (RECORDED_EPISODES + expert.score_episodes)
    return Cost(
        SMALL_JOB_SECONDS + steps / expert.steps_per_second,
        RECORDS_BYTES + RECORDED_EPISODES * length * sizes.frame_bytes,
    )

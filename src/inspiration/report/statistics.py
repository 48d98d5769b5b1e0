"""The interquartile mean and its stratified bootstrap interval (Agarwal et al., 2021)."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

RESAMPLES, LEVEL = 5000, 0.95
STRATUM = ["task", "expert"]  # seeds are resampled within each

Strata = Sequence[np.ndarray]


class Estimate(NamedTuple):
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


def iqm(values: np.ndarray) -> np.ndarray:
    """The mean along the last axis, less a quarter at each end, rounded down."""
    cut = (count := values.shape[-1]) // 4
    return np.sort(values)[..., cut : count - cut].mean(-1)


def strata(runs: pd.DataFrame, measure: str) -> Strata:
    """Without the runs that lack this measure."""
    if measure not in runs:
        return []
    groups = defaultdict(list)  # a curve needs hundreds, and pandas takes milliseconds for each
    for *place, value in zip(*(runs[name].tolist() for name in (*STRATUM, measure)), strict=True):
        if not math.isnan(value):
            groups[*place].append(value)
    return [np.array(groups[place], float) for place in sorted(groups)]


def estimate(of: Strata, minus: Strata = ()) -> Estimate:
    """The IQM of `of`, less that of `minus`. Where no stratum has two runs there is no interval."""
    if not of:
        return Estimate()
    rng, value, resampled = np.random.default_rng(0), 0.0, np.zeros(RESAMPLES)
    for sign, side in (1, of), (-1, minus):
        if side:
            value += sign * float(iqm(np.concatenate(side)))
            drawn = [rng.choice(np.sort(values), (RESAMPLES, len(values))) for values in side]
            resampled += sign * iqm(np.hstack(drawn))
    if max(map(len, of)) == 1:
        return Estimate(value)
    return Estimate(value, *np.quantile(resampled, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist())

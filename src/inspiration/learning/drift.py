"""How far a learnt reward moves under the agent. It is measured, and never trained on."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

import numpy as np

from inspiration.learning.rollout import Rollout

INTERVAL = 20_000  # steps


def drift(then: np.ndarray, now: np.ndarray) -> float:
    """The root mean square of the change in the same steps' rewards, over twice their spread.

    It is 0 for no change, 0.71 for unrelated rewards of one distribution, and at most 1. Neither
    the rewards' unit nor their zero affects it, so a nearly flat reward does not count as steady.
    """
    spread = np.concatenate([then, now]).std()
    return float(np.sqrt(np.square(now - then).mean()) / (2 * spread)) if spread else 0.0


class Drift:
    """Keeps a rollout with its rewards, and pays it again `INTERVAL` steps later."""

    saved = ("kept", "paid", "waited", "readings")

    def __init__(self, pay: Callable[[Rollout], np.ndarray]) -> None:
        self._pay = pay
        self.kept: list[Any] = []
        self.paid, self.waited = np.zeros(0), 0
        self.readings: list[float] = []

    def see(self, rollout: Rollout) -> dict[str, float]:
        self.waited += len(rollout.owners)
        if self.kept and self.waited < INTERVAL:
            return {}
        metrics = {}
        if self.kept:
            self.readings.append(drift(self.paid, self._pay(Rollout.unpack(self.kept))))
            metrics["reward_drift"] = self.readings[-1]
        self.kept, self.paid, self.waited = rollout.pack(), self._pay(rollout), 0
        return metrics

    def summary(self) -> dict[str, float]:
        return {"reward_drift": fmean(self.readings)} if self.readings else {}

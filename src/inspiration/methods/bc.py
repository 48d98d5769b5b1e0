"""Behavioural cloning (Pomerleau, 1989). It never steps the environment."""

import numpy as np

from inspiration.learning.cloning import Cloner
from inspiration.learning.source import Parts
from inspiration.learning.trainer import Training

NEEDS_DEMOS = True


class Trainer(Training):
    """It takes as many batches as `bco` would in the same budget of steps."""

    saved = (*Training.saved, "cloner")

    def __init__(self, parts: Parts, rng: np.random.Generator, budget: int) -> None:
        super().__init__(parts, rng, budget)
        assert parts.demos is not None and parts.demos.actions is not None
        self.cloner, self._taken = Cloner(parts), parts.demos.actions

    @property
    def env_steps(self) -> int:
        return 0

    def _advance(self) -> tuple[int, dict[str, float]]:
        spent = self._decisions * self.env.size
        return spent, self.cloner.update(self._taken.__getitem__, spent, self.steps / self.budget)

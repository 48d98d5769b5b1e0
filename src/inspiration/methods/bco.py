"""Behavioural cloning from observation (Torabi et al., 2018), repeated as the policy improves."""

import numpy as np

from inspiration.learning.cloning import Cloner
from inspiration.learning.inverse import InverseModel
from inspiration.learning.source import Parts
from inspiration.learning.trainer import Training

NEEDS_DEMOS = True


class Trainer(Training):
    saved = (*Training.saved, "cloner", "model")

    def __init__(self, parts: Parts, rng: np.random.Generator, budget: int) -> None:
        super().__init__(parts, rng, budget)
        self.cloner = Cloner(parts)
        self.model = InverseModel(parts, self.cloner.pairs)

    def _advance(self) -> tuple[int, dict[str, float]]:
        """Act, fit the inverse model, and clone the actions that it gives the expert."""
        seen = self._collect().transitions
        metrics, spent = self.model.update(seen), len(seen.states)
        return spent, metrics | self.cloner.update(
            self.model.sample, spent, self.steps / self.budget
        )

"""Generative adversarial imitation learning (Ho & Ermon, 2016): the classifier judges (s, a)."""

import numpy as np

from inspiration.learning.action_pairs import ActionPairs
from inspiration.learning.rollout import Transitions
from inspiration.methods import gaifo

NEEDS_DEMOS = True


class Source(gaifo.Source):
    def _pairs(self) -> ActionPairs:
        return ActionPairs(self.parts)

    def _judged(self, steps: Transitions) -> tuple[np.ndarray, np.ndarray]:
        return steps.states, steps.actions

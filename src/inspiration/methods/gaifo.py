"""Generative adversarial imitation from observation (Torabi et al., 2018): GAIL on (s, s′)."""

import numpy as np

from inspiration.learning.classifier import Classifier, Pairs
from inspiration.learning.endings import Endings
from inspiration.learning.pairs import transition_pairs
from inspiration.learning.rollout import Rollout, Transitions
from inspiration.learning.source import Parts, RewardSource

NEEDS_DEMOS = True


def reward(scores: np.ndarray) -> np.ndarray:
    """-log(1 - d), where d is the probability of being the expert's."""
    return -np.log1p(-scores.clip(max=1 - 1e-8))


class Source(RewardSource):
    saved = ("classifier", "endings")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        self.classifier = Classifier(parts, self._pairs())
        self.endings = Endings(parts) if parts.config.endings == "demonstrated" else None

    def rewards(self, rollout: Rollout) -> np.ndarray:
        steps, gamma = rollout.transitions, self.parts.config.learning.gamma
        rewards = reward(scores := self.classifier.scores(*self._judged(steps)))
        if self.endings:  # an ending is a state to rest in for ever, paid like any other
            self.endings.note(rollout)
            ending = self.endings.judge(scores[steps.terminated])
            rewards[steps.terminated] += reward(ending) * gamma / (1 - gamma)
        return rewards

    def update(self, rollout: Rollout) -> dict[str, float]:
        return self.classifier.update(*self._judged(rollout.transitions))

    def _pairs(self) -> Pairs:
        return transition_pairs(self.parts)

    def _judged(self, steps: Transitions) -> tuple[np.ndarray, np.ndarray]:
        return steps.states, steps.next_states

"""A cloning term for the learner's loss, with the expert's actions inferred from its states."""

from torch import Tensor

from inspiration.learning.cloning import Likelihood
from inspiration.learning.inverse import InverseModel
from inspiration.learning.rollout import Rollout, Transitions
from inspiration.learning.source import Parts


class Guide:
    """It leads the policy to where the classifier's reward has a slope, and then fades.

    The agent's nearest action is not always its best, so a term that stayed would hold it back.
    """

    saved = ("model", "likelihood")

    def __init__(self, parts: Parts) -> None:
        self._config = parts.config.guide
        self.likelihood = Likelihood(parts, parts.rng.spawn(1)[0])
        self.model = InverseModel(parts, self.likelihood.pairs)

    def weight(self, progress: float) -> float:
        return self._config.weight * max(0, 1 - progress / self._config.until)

    def loss(self, progress: float) -> Tensor:
        return self.weight(progress) * self.likelihood.loss(self.model.sample, self._config.batch)

    def update(self, rollout: Rollout) -> dict[str, float]:
        """A skill is known by its first step."""
        first = rollout.depths == 0
        return self.model.update(Transitions(*(column[first] for column in rollout.transitions)))

"""Our own method: the paper's reward, and early on a pull towards the expert's likely actions."""

from functools import partial

from inspiration.learning.guide import Guide
from inspiration.learning.rollout import Rollout
from inspiration.learning.source import Parts, Term
from inspiration.methods import inspiration

NEEDS_DEMOS = True


class Source(inspiration.Source):
    saved = (*inspiration.Source.saved, "guide")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        # The policy cannot be run on demonstrations that show only a part of its state.
        self.guide = Guide(parts) if parts.entries is None else None
        self._guiding = False

    def term(self, progress: float) -> Term | None:
        self._guiding = bool(self.guide and self.guide.weight(progress))
        return partial(self.guide.loss, progress) if self.guide and self._guiding else None

    def update(self, rollout: Rollout) -> dict[str, float]:
        metrics = super().update(rollout)
        return metrics | self.guide.update(rollout) if self.guide and self._guiding else metrics

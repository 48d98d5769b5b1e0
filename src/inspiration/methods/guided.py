"""Our own method: the paper's reward, three terms beside it, and auditions for the last word."""

from functools import partial, reduce
from operator import add

import numpy as np

from inspiration.learning.auditions import Auditions
from inspiration.learning.averaging import Average, adopt
from inspiration.learning.caution import Caution
from inspiration.learning.guide import Guide
from inspiration.learning.review import Review
from inspiration.learning.rollout import Rollout, Transitions
from inspiration.learning.source import Parts, Term
from inspiration.learning.trainer import Reinforcement
from inspiration.methods import inspiration

NEEDS_DEMOS = True


class Source(inspiration.Source):
    saved = (*inspiration.Source.saved, "guide", "review", "caution")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        # The policy cannot be run on demonstrations that show only a part of its state.
        self.guide = Guide(parts) if parts.entries is None else None
        self.review = Review(parts, lambda r: self._appraise(r)[0]) if parts.config.review else None
        # Where an ending can pay, it may be the goal.
        wary = parts.config.caution and parts.policy.network.architecture["discrete"]
        self.caution = Caution(parts) if wary and not self.endings else None
        self._guiding = False

    def term(self, progress: float) -> Term | None:
        self._guiding = bool(self.guide and self.guide.weight(progress))
        terms: list[Term] = []
        if self.guide and self._guiding:
            terms.append(partial(self.guide.loss, progress))
        if self.review and self.review.rollouts:
            terms.append(self.review.term())
        if self.caution and self.caution.ready:
            terms.append(self.caution.loss)
        return (lambda: reduce(add, (term() for term in terms))) if terms else None

    def update(self, rollout: Rollout) -> dict[str, float]:
        metrics = super().update(rollout)
        for part in filter(None, [self.review, self.caution]):
            part.update(rollout)
        return metrics | self.guide.update(rollout) if self.guide and self._guiding else metrics

    def worth(self, steps: Transitions, left: np.ndarray) -> np.ndarray:
        """The reward `basic`, with an ending's rest paid up to the time limit."""
        scores, over = self._scores(steps)[1], steps.terminated
        if self.endings:
            scores[over] += self.endings.judge(scores[over]) * left[over]
        return scores


class Trainer(Reinforcement):
    """It keeps the last of its steps for auditions, unless they are too few for two turns each."""

    saved = (*Reinforcement.saved, "auditions")

    def __init__(
        self,
        parts: Parts,
        rng: np.random.Generator,
        budget: int,
        source: Source,
        learner_rng: np.random.Generator,
    ) -> None:
        config, self._whole_budget = parts.config.auditions, budget
        kept = int(config.share * budget)
        held = parts.config.average and kept >= 2 * config.candidates * parts.env.horizon
        super().__init__(parts, rng, budget - kept if held else budget, source, learner_rng)
        self.auditions = Auditions(parts, source.worth, kept) if held else None

    @property
    def finished(self) -> bool:
        if not self.auditions:
            return self._taught
        return self._whole_budget - self.steps < self.auditions.longest_turn

    def iterate(self) -> None:
        if not (self._taught and (auditions := self.auditions)):
            return super().iterate()
        adopt(self.network, auditions.candidates[heard := auditions.next_up])
        self.steps += auditions.hear(heard)
        return adopt(self.network, auditions.candidates[auditions.winner])

    def _keep_mean(self, average: Average) -> None:
        """Each of the last spans gives a candidate."""
        if not self.auditions:
            return super()._keep_mean(average)
        awaited = self.parts.config.auditions.candidates - len(self.auditions.candidates)
        if average.count and self._spans_left < awaited - 1:
            self.auditions.enter(average.take())
        if self._taught or self._spans_left < awaited:
            average.add()
        return self.auditions.enter(average.take()) if self._taught else None

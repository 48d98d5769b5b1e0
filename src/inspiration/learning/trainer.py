"""The training loop of experts, imitators and controls alike."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from inspiration.learning.averaging import Average, adopt
from inspiration.learning.learners import LEARNERS
from inspiration.learning.networks import ActorCritic
from inspiration.learning.onpolicy import OnPolicy
from inspiration.learning.rollout import Rollout, collect
from inspiration.learning.source import Parts, RewardSource
from inspiration.learning.tape import Tape


class Training(ABC):
    """Spends a budget of primitive steps, and never more."""

    saved: ClassVar[tuple[str, ...]] = ("env", "network", "rng", "steps", "totals", "average")

    def __init__(self, parts: Parts, rng: np.random.Generator, budget: int) -> None:
        self.parts, self.env, self.policy = parts, parts.env, parts.policy
        self.rng, self.budget, self.steps = rng, budget, 0
        self.totals: dict[str, list[float]] = {}
        self.average = Average(self.network) if parts.config.average else None

    @property
    def network(self) -> ActorCritic:
        return self.policy.network

    @property
    def env_steps(self) -> int:
        return self.steps

    @property
    def finished(self) -> bool:
        return self._taught

    @property
    def _taught(self) -> bool:
        return self.budget - self.steps < self._stride

    @property
    def _spans_left(self) -> int:
        """How many whole spans of the setting `average` are still to come."""
        return int((1 - self.steps / self.budget) // self.parts.config.average)

    @property
    def _stride(self) -> int:
        """The most steps that one decision in every environment can take."""
        return self.env.size * self.policy.actions.longest

    @property
    def _decisions(self) -> int:
        """In each environment, before the next update."""
        return min(self.parts.config.learning.rollout, (self.budget - self.steps) // self._stride)

    def iterate(self) -> None:
        spent, metrics = self._advance()
        self.steps += spent
        if self.average:
            self._keep_mean(self.average)
        for name, value in metrics.items():
            if not np.isfinite(value):
                raise FloatingPointError(f"{name} is {value} after {self.steps} steps")
            total, count = self.totals.get(name, (0.0, 0))
            self.totals[name] = [total + value, count + 1]

    def take_metrics(self) -> dict[str, float]:
        """The mean of each metric since the last call."""
        totals, self.totals = self.totals, {}
        return {name: total / count for name, (total, count) in totals.items()}

    def diagnose(self, episodes: int, seed: np.random.SeedSequence) -> dict[str, float]:
        return {}

    def _keep_mean(self, average: Average) -> None:
        if self._taught or not self._spans_left:
            average.add()
        if self._taught:
            adopt(self.network, average.take())

    def _collect(self, tape: Tape | None = None) -> Rollout:
        return collect(self.env, self.policy, self._decisions, self.rng, tape)

    @abstractmethod
    def _advance(self) -> tuple[int, dict[str, float]]:
        """Make one update. Return the steps that it spent, and its metrics."""


class Reinforcement(Training):
    """A learner, paid by a source."""

    saved = (*Training.saved, "learner", "source")

    def __init__(
        self,
        parts: Parts,
        rng: np.random.Generator,
        budget: int,
        source: RewardSource,
        learner_rng: np.random.Generator,
    ) -> None:
        super().__init__(parts, rng, budget)
        config, self.source = parts.config, source
        self.learner: OnPolicy = LEARNERS.load(config.learner).Learner(
            self.network, config.learning, learner_rng
        )

    def _advance(self) -> tuple[int, dict[str, float]]:
        """One pass of Algorithm 1: act, score, then update policy, value and classifier."""
        rollout = self._collect(self.learner.tape())
        rewards = self.source.rewards(rollout)
        metrics = {"reward": float(rewards.mean())}
        progress = self.steps / self.budget
        term = self.source.term(progress)
        metrics |= self.learner.update(self.source.view(rollout), rewards, progress, term)
        return len(rewards), metrics | self.source.update(rollout)

    def diagnose(self, episodes: int, seed: np.random.SeedSequence) -> dict[str, float]:
        return self.source.diagnose(episodes, seed)

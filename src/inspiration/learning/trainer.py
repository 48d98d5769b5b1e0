"""The training loop of experts, imitators and controls alike."""

from dataclasses import dataclass, field

import numpy as np

from inspiration.envs.base import BatchEnv
from inspiration.learning.networks import ActorCritic
from inspiration.learning.onpolicy import OnPolicy
from inspiration.learning.policy import Policy
from inspiration.learning.rollout import collect
from inspiration.learning.source import RewardSource


@dataclass
class Trainer:
    env: BatchEnv
    policy: Policy
    learner: OnPolicy
    source: RewardSource
    rng: np.random.Generator
    budget: int  # primitive steps, never exceeded
    steps: int = 0
    totals: dict[str, list[float]] = field(default_factory=dict)

    saved = ("env", "network", "learner", "source", "rng", "steps", "totals")

    @property
    def network(self) -> ActorCritic:
        return self.policy.network

    @property
    def finished(self) -> bool:
        return self.budget - self.steps < self._stride

    @property
    def _stride(self) -> int:
        """The most steps that one decision in every environment can take."""
        return self.env.size * self.policy.actions.longest

    def iterate(self) -> None:
        """One pass of Algorithm 1: act, score, then update policy, value and classifier."""
        length = min(self.learner.config.rollout, (self.budget - self.steps) // self._stride)
        rollout = collect(self.env, self.policy, length, self.rng, self.learner.tape())
        rewards = self.source.rewards(rollout)
        metrics = {"reward": float(rewards.mean())}
        metrics |= self.learner.update(self.source.view(rollout), rewards, self.steps / self.budget)
        metrics |= self.source.update(rollout)
        self.steps += len(rewards)

        for name, value in metrics.items():
            if not np.isfinite(value):
                raise FloatingPointError(f"{name} is {value} after {self.steps} steps")
            total, count = self.totals.get(name, (0.0, 0))
            self.totals[name] = [total + value, count + 1]

    def take_metrics(self) -> dict[str, float]:
        """The mean of each metric since the last call."""
        totals, self.totals = self.totals, {}
        return {name: total / count for name, (total, count) in totals.items()}

"""Inspiration learning (Baram & Mannor, 2018): the classifier's scores, turned into rewards."""

from typing import ClassVar

import numpy as np

from inspiration.learning.action_head import ActionHead
from inspiration.learning.classifier import Classifier, calibrate
from inspiration.learning.drift import Drift
from inspiration.learning.dynamics import OneStepModel
from inspiration.learning.endings import Endings
from inspiration.learning.lookahead import measure_ranks
from inspiration.learning.pairs import transition_pairs
from inspiration.learning.rewards import REWARDS
from inspiration.learning.rollout import Rollout, Transitions
from inspiration.learning.source import Parts, RewardSource

NEEDS_DEMOS = True

MAX_PROBES = 16  # episodes on which predicted ranks are held to exact ones


class Source(RewardSource):
    saved: ClassVar[tuple[str, ...]] = ("classifier", "model", "endings", "drift")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        config, actions = parts.config, parts.policy.actions
        self._gamma, self._equation = config.learning.gamma, REWARDS.load(config.reward)
        self.classifier = Classifier(parts, pairs := transition_pairs(parts))
        self.endings = Endings(parts) if config.endings == "demonstrated" else None
        self.drift = Drift(lambda rollout: self._pay(rollout, self._scores(rollout.transitions)[1]))
        self.model: ActionHead | OneStepModel | None = None
        if self._equation.ALL_ACTIONS:
            rng = parts.rng.spawn(1)[0]
            if parts.env.screen or actions.skills:
                self.model = ActionHead(parts, pairs, rng)
            else:
                self.model = OneStepModel(parts, self.classifier, rng)

    def rewards(self, rollout: Rollout) -> np.ndarray:
        if self.endings:
            self.endings.note(rollout)
        rewards, self._own = self._appraise(rollout)
        return rewards

    def _appraise(self, rollout: Rollout) -> tuple[np.ndarray, np.ndarray]:
        """Each step's reward, and the classifier's score of it. Nothing changes."""
        steps = rollout.transitions
        raw, own = self._scores(steps)
        rewards = self._pay(rollout, own)
        if self.endings:  # an ending pays the top reward for ever, as far as it is the expert's
            choices = self.parts.policy.actions.size if self.model else 1
            top = self._equation.reward(np.eye(1, choices), np.zeros(1, int))
            ending = self.endings.judge(own[steps.terminated])
            rewards[steps.terminated] += ending * top * self._gamma / (1 - self._gamma)
        return rewards, raw

    def _scores(self, steps: Transitions) -> tuple[np.ndarray, np.ndarray]:
        """The classifier's own, and then calibrated."""
        raw = self.classifier.scores(steps.states, steps.next_states)
        return raw, calibrate(raw, self.classifier.config.logit_penalty)

    def _pay(self, rollout: Rollout, own: np.ndarray) -> np.ndarray:
        """The paper's equation, given the score of each step taken."""
        if not self.model:
            return self._equation.reward(own[:, None], np.zeros(len(own), int))
        scores = self.model.scores(rollout.decisions)  # every step of a skill is paid its rank
        return self._equation.reward(scores[rollout.owners], rollout.transitions.actions)

    def update(self, rollout: Rollout) -> dict[str, float]:
        steps, metrics = rollout.transitions, self.drift.see(rollout)
        metrics |= self.classifier.update(steps.states, steps.next_states)
        if self.model:
            scores = rollout.total(self._own) / rollout.durations
            metrics |= self.model.update(rollout.decisions, scores)
        return metrics

    def diagnose(self, episodes: int, seed: np.random.SeedSequence) -> dict[str, float]:
        if not self.model:
            return self.drift.summary()
        policy, size = self.parts.policy, min(episodes, MAX_PROBES)
        ranks = measure_ranks(policy, self.model.scores, self.classifier.scores, seed, size)
        return ranks | self.drift.summary()

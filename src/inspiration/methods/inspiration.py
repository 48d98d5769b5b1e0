"""Inspiration learning (Baram & Mannor, 2018): the classifier's scores, turned into rewards."""

from typing import ClassVar

import numpy as np

from inspiration.learning.action_head import ActionHead
from inspiration.learning.classifier import Classifier, calibrate
from inspiration.learning.dynamics import OneStepModel
from inspiration.learning.endings import Endings
from inspiration.learning.lookahead import measure_ranks
from inspiration.learning.pairs import transition_pairs
from inspiration.learning.rewards import REWARDS
from inspiration.learning.rollout import Rollout
from inspiration.learning.source import Parts, RewardSource

NEEDS_DEMOS = True

MAX_PROBES = 16  # episodes on which predicted ranks are held to exact ones


class Source(RewardSource):
    saved: ClassVar[tuple[str, ...]] = ("classifier", "model", "endings")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        config, actions = parts.config, parts.policy.actions
        self._gamma, self._equation = config.learning.gamma, REWARDS.load(config.reward)
        self.classifier = Classifier(parts, pairs := transition_pairs(parts))
        self.endings = Endings(parts) if config.endings == "demonstrated" else None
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
        raw = self.classifier.scores(steps.states, steps.next_states)
        own = calibrate(raw, self.classifier.config.logit_penalty)
        if self.model:  # every step of a skill is paid that skill's rank
            scores, taken = self.model.scores(rollout.decisions)[rollout.owners], steps.actions
        else:
            scores, taken = own[:, None], np.zeros(len(own), int)
        rewards = self._equation.reward(scores, taken)
        if self.endings:  # an ending pays the top reward for ever, as far as it is the expert's
            top = self._equation.reward(np.eye(1, scores.shape[1]), np.zeros(1, int))
            ending = self.endings.judge(own[steps.terminated])
            rewards[steps.terminated] += ending * top * self._gamma / (1 - self._gamma)
        return rewards, raw

    def update(self, rollout: Rollout) -> dict[str, float]:
        metrics = self.classifier.update(
            rollout.transitions.states, rollout.transitions.next_states
        )
        if self.model:
            scores = rollout.total(self._own) / rollout.durations
            metrics |= self.model.update(rollout.decisions, scores)
        return metrics

    def diagnose(self, episodes: int, seed: np.random.SeedSequence) -> dict[str, float]:
        if not self.model:
            return {}
        policy, size = self.parts.policy, min(episodes, MAX_PROBES)
        return measure_ranks(policy, self.model.scores, self.classifier.scores, seed, size)

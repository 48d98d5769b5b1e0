"""Inspiration learning (Baram & Mannor, 2018): the classifier's scores, turned into rewards."""

import numpy as np

from inspiration.learning.classifier import Classifier
from inspiration.learning.dynamics import OneStepModel
from inspiration.learning.endings import Endings
from inspiration.learning.lookahead import measure_ranks
from inspiration.learning.rewards import REWARDS
from inspiration.learning.rollout import Rollout, Transitions
from inspiration.learning.source import Parts, RewardSource

NEEDS_DEMOS = True

MAX_SCORES = 2**18  # states × actions scored at once


class Source(RewardSource):
    saved = ("classifier", "model", "endings")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts)
        config, policy, demos, horizon, device, rng = parts
        assert demos is not None
        self._gamma, self._choices = config.learning.gamma, policy.actions.size
        self._equation = REWARDS.load(config.reward)
        shared = policy.network if config.trunk == "shared" else None
        self.classifier = Classifier(demos, config.classifier, shared, device, rng)
        self.endings = Endings(demos, horizon)
        self.model = None
        if self._equation.ALL_ACTIONS:
            scale = self.classifier.scale
            self.model = OneStepModel(self._choices, scale, config.model, device, rng.spawn(1)[0])

    def rewards(self, rollout: Rollout) -> np.ndarray:
        seen = rollout.transitions
        if self.model:
            scores, taken = self._predict_scores(seen), seen.actions
        else:
            scores = self._score(seen.states, seen.next_states[:, None])
            taken = np.zeros(len(scores), int)
        rewards = self._equation.reward(scores, taken)
        # An ending pays the top reward for ever, as far as it is the expert's.
        top = self._equation.reward(np.eye(1, scores.shape[1]), np.zeros(1, int))
        ending = self.endings.score(rollout, scores[seen.terminated, taken[seen.terminated]])
        rewards[seen.terminated] += ending * top * self._gamma / (1 - self._gamma)
        return rewards

    def update(self, transitions: Transitions) -> dict[str, float]:
        metrics = self.classifier.update(transitions)
        return metrics | self.model.update(transitions) if self.model else metrics

    def diagnose(self, seed: np.random.SeedSequence) -> dict[str, float]:
        return (
            measure_ranks(self.parts.policy, self._predict_scores, self._score, seed)
            if self.model
            else {}
        )

    def _score(self, states: np.ndarray, futures: np.ndarray) -> np.ndarray:
        """Score the transitions from each state [B, D] to each of its futures [B, A, D]."""
        return self.classifier.scores(np.broadcast_to(states[:, None], futures.shape), futures)

    def _predict_scores(self, seen: Transitions) -> np.ndarray:
        assert self.model
        size = MAX_SCORES // self._choices
        chunks = (
            Transitions(*(column[start : start + size] for column in seen))
            for start in range(0, len(seen.states), size)
        )
        return np.concatenate([self._score(c.states, self.model.next_states(c)) for c in chunks])

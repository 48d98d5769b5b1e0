"""The one-step model, which says where the actions not taken would have led."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import smooth_l1_loss

from inspiration.learning.classifier import Classifier
from inspiration.learning.layers import linear, mlp, tensor
from inspiration.learning.pairs import VectorPairs
from inspiration.learning.replay import Fitter, Replay
from inspiration.learning.rollout import Transitions
from inspiration.learning.source import Parts

MEMORY = 40_000
MAX_SCORES = 2**18  # states × actions scored at once


class OneStepModel:
    """Predicts s′ - s for every action at once, from the agent's own transitions alone."""

    saved = ("network", "fitter", "memory", "rng")

    def __init__(self, parts: Parts, classifier: Classifier, rng: np.random.Generator) -> None:
        assert isinstance(classifier.pairs, VectorPairs)
        config, self._classifier, self._scale = parts.config.model, classifier, classifier.pairs
        self._batch, self.rng = config.batch, rng
        self._choices = choices = parts.policy.actions.size
        self._standardise = self._scale.standardiser(parts.policy.network)
        # It reads the whole state, and predicts the entries that the classifier compares.
        self._inputs, self._size = parts.env.frame_shape[0], len(self._scale.std) // 2
        size = self._size
        self.network = nn.Sequential(
            mlp([self._inputs, *config.hidden], nn.ReLU),
            linear(config.hidden[-1], choices * size, 0.01),
            nn.Unflatten(1, (choices, size)),
        ).to(parts.device)
        self.fitter = Fitter(config.every, (self.network.parameters(), config.lr))
        self.memory = Replay(MEMORY)

    def scores(self, seen: Transitions) -> np.ndarray:
        """The classifier's score of where every action would have led, [B, A]."""
        size, scores = MAX_SCORES // self._choices, []
        for start in range(0, len(seen.states), size):
            chunk = Transitions(*(column[start : start + size] for column in seen))
            futures = self.next_states(chunk).reshape(-1, self._inputs)
            scores.append(self._classifier.scores(chunk.states.repeat(self._choices, 0), futures))
        return np.concatenate(scores).reshape(-1, self._choices)

    @torch.no_grad()
    def next_states(self, seen: Transitions) -> np.ndarray:
        """The next state after every action, [B, A, D].

        It is the real next state, moved by the predicted difference from the action taken.
        So that action's is exact, and errors common to all actions cancel.
        """
        steps = self.network(self._standardise(tensor(seen.states, self.network))).cpu().numpy()
        taken = steps[np.arange(len(steps)), seen.actions, None]
        futures = seen.next_states[:, None].repeat(self._choices, 1)
        futures[..., self._scale.entries] += (steps - taken) * self._scale.std[self._size :]
        return futures

    def update(self, seen: Transitions, _scores: np.ndarray) -> dict[str, float]:
        states = self._standardise(tensor(seen.states, self.network)).cpu().numpy()
        steps = self._scale(seen.states, seen.next_states)[:, self._size :]
        self.memory.add(np.concatenate([states, steps], 1), seen.actions)
        return self.fitter.catch_up(len(seen.states), "model_loss", self._loss)

    def _loss(self) -> Tensor:
        pairs, actions = (
            tensor(x, self.network) for x in self.memory.sample(self._batch, self.rng)
        )
        states, steps = pairs.split([self._inputs, self._size], 1)
        rows = torch.arange(len(actions), device=actions.device)
        return smooth_l1_loss(self.network(states)[rows, actions], steps, beta=0.1)

"""The per-action head, which says how the classifier would score the actions not taken.

It serves images and skills, where a one-step model of the next state would cost too much.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from inspiration.learning.layers import linear, mlp, tensor
from inspiration.learning.pairs import ImagePairs, VectorPairs
from inspiration.learning.replay import Fitter
from inspiration.learning.rollout import Transitions
from inspiration.learning.source import Parts
from inspiration.learning.vision import ConvTrunk


class ActionHead:
    """Predicts c_ã(s) for every ã. A skill's score is the mean over its transitions."""

    saved = ("network", "fitter", "rng")

    def __init__(
        self, parts: Parts, pairs: VectorPairs | ImagePairs, rng: np.random.Generator
    ) -> None:
        config, screen, self.rng = parts.config.model, parts.env.screen, rng
        self._batch = config.batch
        self._agent = parts.policy.network if parts.config.trunk == "shared" else None
        if self._agent:
            body: nn.Module = mlp([self._agent.width, config.hidden[-1]], nn.ReLU)
        elif screen:
            body = ConvTrunk(screen, config.convolutions, config.hidden)
        else:
            assert isinstance(pairs, VectorPairs)
            moments = pairs.standardiser(parts.policy.network)
            body = nn.Sequential(moments, mlp([*parts.env.frame_shape, *config.hidden], nn.ReLU))
        # One output for the state and one for each action, as most of a score is the state's.
        outputs = linear(config.hidden[-1], 1 + parts.policy.actions.size, 0.01)
        self.network = parts.place(nn.Sequential(body, outputs))
        self.fitter = Fitter(config.every, (self.network.parameters(), config.lr))

    @torch.no_grad()
    def scores(self, seen: Transitions) -> np.ndarray:
        """[B, A]"""
        return self._logits(seen.states).cpu().double().sigmoid().numpy()

    def update(self, seen: Transitions, scores: np.ndarray) -> dict[str, float]:
        """Fit the latest decisions alone: older scores came from an older classifier."""

        def loss() -> Tensor:
            rows = self.rng.integers(len(scores), size=self._batch)
            taken = tensor(seen.actions[rows, None], self.network)
            logits = self._logits(seen.states[rows]).gather(1, taken)[:, 0]
            targets = tensor(scores[rows].astype(np.float32), self.network)
            return binary_cross_entropy_with_logits(logits, targets)

        return self.fitter.catch_up(len(scores), "model_loss", loss)

    def _logits(self, states: np.ndarray) -> Tensor:
        inputs = tensor(states, self.network)
        if self._agent:
            with torch.no_grad():
                inputs = self._agent.features(inputs)
        outputs = self.network(inputs)
        return outputs[:, :1] + outputs[:, 1:] - outputs[:, 1:].mean(1, keepdim=True)

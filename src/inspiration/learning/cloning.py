"""Fitting the policy to the expert's states by maximum likelihood."""

from collections.abc import Callable

import numpy as np
from torch import Tensor

from inspiration.learning.layers import tensor
from inspiration.learning.pairs import VectorPairs, transition_pairs
from inspiration.learning.replay import Fitter
from inspiration.learning.source import Parts

Labels = Callable[[np.ndarray], np.ndarray]  # the expert's transitions → the agent's choices


class Cloner:
    saved = ("fitter", "rng")

    def __init__(self, parts: Parts) -> None:
        assert parts.demos is not None
        self._config, self._transitions = parts.config.clone, parts.demos.transitions
        self._network, self.rng = parts.policy.network, parts.rng
        self.pairs = transition_pairs(parts)
        if isinstance(self.pairs, VectorPairs) and self._network.state_moments:
            self._network.state_moments.fix(*self.pairs.state_moments)
        self.fitter = Fitter(self._network.parameters(), self._config)

    def update(self, labels: Labels, steps: int, progress: float) -> dict[str, float]:
        """Take the batches that `steps` of the run call for."""
        network = self._network

        def loss() -> Tensor:
            rows = self.rng.integers(self._transitions, size=self._config.batch)
            policy = network.policy(tensor(self.pairs.expert_states(rows), network))
            return -network.distribution.log_prob(policy, tensor(labels(rows), network)).mean()

        self.fitter.optimiser.param_groups[0]["lr"] = self._config.lr * (1 - progress)
        return self.fitter.catch_up(steps, "clone_loss", loss)

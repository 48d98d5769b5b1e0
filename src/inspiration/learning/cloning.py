"""Fitting the policy to the expert's states by maximum likelihood."""

from collections.abc import Callable

import numpy as np
from torch import Tensor

from inspiration.learning.layers import tensor
from inspiration.learning.pairs import VectorPairs, transition_pairs
from inspiration.learning.replay import Fitter
from inspiration.learning.source import Parts

Labels = Callable[[np.ndarray], np.ndarray]  # the expert's transitions → the agent's choices


class Likelihood:
    """It standardises the policy's input by the demonstrations, from now on."""

    saved: tuple[str, ...] = ("rng",)

    def __init__(self, parts: Parts, rng: np.random.Generator) -> None:
        assert parts.demos is not None
        self._network, self._transitions = parts.policy.network, parts.demos.transitions
        self.rng, self.pairs = rng, transition_pairs(parts)
        if isinstance(self.pairs, VectorPairs) and self._network.state_moments:
            self._network.state_moments.fix(*self.pairs.state_moments)

    def loss(self, labels: Labels, size: int) -> Tensor:
        """-log π(label | s), over a batch of the expert's states."""
        network, rows = self._network, self.rng.integers(self._transitions, size=size)
        policy = network.policy(tensor(self.pairs.expert_states(rows), network))
        return -network.distribution.log_prob(policy, tensor(labels(rows), network)).mean()


class Cloner(Likelihood):
    saved = ("fitter", "rng")

    def __init__(self, parts: Parts) -> None:
        super().__init__(parts, parts.rng)
        self._config = config = parts.config.clone
        self.fitter = Fitter(config.every, (self._network.parameters(), config.lr))

    def update(self, labels: Labels, steps: int, progress: float) -> dict[str, float]:
        """Take the batches that `steps` of the run call for."""
        config = self._config
        self.fitter.optimiser.pace = 1 - progress
        return self.fitter.catch_up(steps, "clone_loss", lambda: self.loss(labels, config.batch))

"""A term for the learner's loss that fits the value to past rollouts too."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from inspiration.learning.layers import tensor
from inspiration.learning.onpolicy import estimate
from inspiration.learning.rollout import Rollout
from inspiration.learning.source import Parts

BATCH = 256
REFRESHED = 2  # past rollouts whose returns are worked out anew, for each new one


class Review:
    """One rollout holds a fall or two at most, so a value fitted to it alone forgets their causes.

    The returns follow the classifier and the value as they change. They are not corrected for the
    change in the policy.
    """

    saved = ("rollouts", "returns", "rng")

    def __init__(self, parts: Parts, pay: Callable[[Rollout], np.ndarray]) -> None:
        self._network, self._config, self._pay = parts.policy.network, parts.config, pay
        self.rng = parts.rng.spawn(1)[0]
        self.rollouts: list[list[Any]] = []
        self.returns: list[np.ndarray] = []

    def term(self) -> Callable[[], Tensor]:
        network = self._network
        states = np.concatenate([Rollout.unpack(each).decisions.states for each in self.rollouts])
        returns = np.concatenate(self.returns)

        def loss() -> Tensor:
            rows = self.rng.integers(len(returns), size=BATCH)
            targets = network.return_moments(tensor(returns[rows], network))
            return (network.value(tensor(states[rows], network)) - targets).square().mean()

        return loss

    def update(self, rollout: Rollout) -> None:
        """Until an episode terminates there is nothing rare to recall, and old returns only lag."""
        if not (self.rollouts or rollout.decisions.terminated.any()):
            return
        self.rollouts = [*self.rollouts, rollout.pack()][-self._config.review :]
        self.returns = [*self.returns, np.zeros(0)][-self._config.review :]
        count = len(self.rollouts)
        for i in {count - 1, *self.rng.integers(count, size=REFRESHED).tolist()}:
            self.returns[i] = self._returns(Rollout.unpack(self.rollouts[i]))

    @torch.no_grad()
    def _returns(self, rollout: Rollout) -> np.ndarray:
        network = self._network
        states = tensor(rollout.decisions.states, network)
        values = network.return_moments.undo(network.value(states))
        gains = estimate(network, rollout, self._pay(rollout), values, self._config.learning)
        return (values + gains).cpu().numpy()

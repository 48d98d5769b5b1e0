"""A term for the learner's loss that keeps it from repeating the choices that ended episodes."""

import torch
from torch import Tensor

from inspiration.learning.layers import tensor
from inspiration.learning.replay import Replay
from inspiration.learning.rollout import Rollout
from inspiration.learning.source import Parts

MEMORY, BATCH = 4096, 32
SOFTEN = 0.99  # keeps the loss finite where the policy is certain


class Caution:
    """Endings grow rare as the agent improves, and an on-policy learner sees each just once.

    Only those that come sooner than the longest demonstration's count, so no game's clock does.
    """

    saved = ("memory", "rng")

    def __init__(self, parts: Parts) -> None:
        assert parts.demos is not None
        self._network, self._weight = parts.policy.network, parts.config.caution
        self._longest = parts.demos.episode_lengths.max() - 1
        self.memory, self.rng = Replay(MEMORY), parts.rng.spawn(1)[0]

    @property
    def ready(self) -> bool:
        return self.memory.added >= 2 * BATCH

    def loss(self) -> Tensor:
        """-log(1 - π(a | s)), the unlikelihood of Welleck et al. (2020)."""
        network = self._network
        states, actions = (tensor(x, network) for x in self.memory.sample(BATCH, self.rng))
        chance = network.distribution.log_prob(network.policy(states), actions).exp()
        return -self._weight * torch.log1p(-SOFTEN * chance).mean()

    def update(self, rollout: Rollout) -> None:
        seen = rollout.decisions
        fatal = seen.terminated & (rollout.lengths < self._longest)
        self.memory.add(seen.states[fatal], seen.actions[fatal])

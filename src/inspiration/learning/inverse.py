"""The inverse model Pr(a | s, s′), which says how the agent could make the expert's transitions."""

import copy

import numpy as np
import torch
from torch import Tensor, nn

from inspiration.learning.layers import linear, tensor
from inspiration.learning.pairs import ImagePairs, VectorPairs
from inspiration.learning.replay import Fitter, Replay
from inspiration.learning.rollout import Transitions
from inspiration.learning.source import Parts


class InverseModel:
    """It learns from the agent's own transitions alone."""

    saved = ("network", "fitter", "memory", "rng")

    def __init__(self, parts: Parts, pairs: VectorPairs | ImagePairs) -> None:
        config, agent = parts.config.model, parts.policy.network
        self._batch, self._pairs, self._actions = config.batch, pairs, parts.policy.actions
        self._distribution, self.rng = copy.deepcopy(agent.distribution), parts.rng.spawn(1)[0]
        head = linear(config.hidden[-1], agent.policy_head.out_features, 0.01)
        self.network = parts.place(nn.Sequential(pairs.own_trunk(config), head, self._distribution))
        self.fitter = Fitter(config.every, (self.network.parameters(), config.lr))
        self.memory = Replay(parts.config.classifier.memory)

    @torch.no_grad()
    def sample(self, transitions: np.ndarray) -> np.ndarray:
        """An action for each of these transitions of the expert."""
        parameters = self.network(tensor(self._pairs.expert(transitions), self.network))
        return self._distribution.choose(parameters.cpu().numpy(), self.rng)

    def update(self, seen: Transitions) -> dict[str, float]:
        taken = self._actions.effective(seen.actions)
        self.memory.add(self._pairs(seen.states, seen.next_states), taken)
        return self.fitter.catch_up(len(taken), "model_loss", self._loss)

    def _loss(self) -> Tensor:
        pairs, taken = (tensor(x, self.network) for x in self.memory.sample(self._batch, self.rng))
        return -self._distribution.log_prob(self.network(pairs), taken).mean()

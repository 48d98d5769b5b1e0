"""The classifier c, which tells the expert's state transitions from the agent's."""

from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from inspiration.learning.config import FitConfig
from inspiration.learning.layers import linear, mlp, tensor
from inspiration.learning.networks import ActorCritic
from inspiration.learning.replay import Fitter, Replay
from inspiration.learning.source import Parts

CHUNK = 2**21  # numbers scored at once


def calibrate(scores: np.ndarray, logit_penalty: float) -> np.ndarray:
    """Undo the logit penalty's pull towards 1/2.

    Where a share p of transitions is the expert's, the loss is least at the logit z for which
    σ(z) + penalty × z = p. Uncorrected, a state that the expert never visits still scores well
    above 0, and waiting there for ever, as on Seaquest's surface, pays more than playing badly.
    """
    if not logit_penalty:
        return scores
    logits = torch.from_numpy(scores).logit().numpy()
    return (scores + logit_penalty * logits).clip(0, 1)


class Pairs(Protocol):
    """A state with what follows it: the next state, or for GAIL the action. See `pairs.py`."""

    unit: int  # of the gradient penalty

    def __call__(self, states: np.ndarray, sequels: np.ndarray, /) -> np.ndarray: ...
    def expert(self, transitions: np.ndarray) -> np.ndarray: ...
    def own_trunk(self, config: FitConfig) -> nn.Module: ...
    def on_trunk(self, agent: ActorCritic) -> nn.Module: ...


class Classifier:
    """A third head on the agent's trunk, or a network apart."""

    saved = ("network", "fitter", "memory", "rng")

    def __init__(self, parts: Parts, pairs: Pairs) -> None:
        demos, agent, self.pairs = parts.demos, parts.policy.network, pairs
        assert demos is not None
        self.config = config = parts.config.classifier
        self.rng, self._transitions = parts.rng, demos.transitions

        width, shared = config.hidden[-1], parts.config.trunk == "shared"
        body = [self.pairs.on_trunk(agent)] if shared else []
        own = mlp([2 * agent.width, width], nn.ReLU) if shared else self.pairs.own_trunk(config)
        head = nn.Sequential(own, linear(width, 1, 0.1))
        self.network = parts.place(nn.Sequential(*body, head))
        trunk = [(agent.trunk.parameters(), config.trunk_lr)] if shared else []
        self.fitter = Fitter(config.every, (head.parameters(), config.lr), *trunk)
        self.memory = Replay(config.memory, config.anchor)

    @torch.no_grad()
    def scores(self, states: np.ndarray, sequels: np.ndarray) -> np.ndarray:
        """The probability that each pair is the expert's, [B]."""
        pairs = tensor(self.pairs(states, sequels), self.network)
        chunks = pairs.split(max(1, CHUNK // pairs[0].numel()))
        logits = torch.cat([self.network(chunk) for chunk in chunks])[:, 0]
        # In single precision the sigmoid would round confident scores to ties.
        return logits.cpu().double().sigmoid().numpy()

    def update(self, states: np.ndarray, sequels: np.ndarray) -> dict[str, float]:
        self.memory.add(self.pairs(states, sequels))
        return self.fitter.catch_up(len(states), "classifier_loss", self._loss)

    def _loss(self) -> Tensor:
        """Binary cross-entropy, with penalties on the logit and on its slope between classes."""
        config, size, network = self.config, self.config.batch, self.network
        expert = self.pairs.expert(self.rng.integers(self._transitions, size=size))
        (agent,) = self.memory.sample(size, self.rng)
        logits = network(tensor(np.concatenate([expert, agent]), network))
        loss = softplus(-logits[:size]).mean() + softplus(logits[size:]).mean()
        if config.logit_penalty:
            loss = loss + config.logit_penalty * logits.square().mean()
        if not config.gradient_penalty:
            return loss
        mix = self.rng.random((size,) + (1,) * (agent.ndim - 1), np.float32)
        between = tensor(mix * expert + (1 - mix) * agent, network).requires_grad_()
        (slope,) = torch.autograd.grad(network(between).sum(), between, create_graph=True)
        steepness = (self.pairs.unit * slope).flatten(1).square().sum(1)
        return loss + config.gradient_penalty * steepness.mean()

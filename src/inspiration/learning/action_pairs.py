"""How GAIL's classifier sees a state and the action taken in it."""

import math

import numpy as np
import torch
from torch import Tensor, nn

from inspiration.learning.config import FitConfig
from inspiration.learning.layers import linear, mlp
from inspiration.learning.networks import ActorCritic
from inspiration.learning.pairs import GENTLE, TINY, VectorPairs, transition_pairs
from inspiration.learning.source import Parts
from inspiration.learning.vision import ConvTrunk


class ActionPairs:
    """The state, flattened, and then the action: standardised, or one-hot if it is discrete."""

    unit = 1

    def __init__(self, parts: Parts) -> None:
        assert parts.demos is not None and parts.demos.actions is not None
        self._states, self._taken = transition_pairs(parts), parts.demos.actions
        self._screen, self._actions = parts.env.screen, parts.policy.actions
        self._counts = [self._actions.size] if self._actions.discrete else self._actions.counts
        self._mean, spread = self._taken.mean(0), self._taken.std(0)
        self._std = np.where(spread > TINY, spread, 1)
        self._width = self._encode(self._taken[:1]).shape[1]

    def __call__(self, states: np.ndarray, choices: np.ndarray) -> np.ndarray:
        shown = self._states.entries if isinstance(self._states, VectorPairs) else slice(None)
        return self._pack(states[:, shown], self._actions.effective(choices))

    def expert(self, transitions: np.ndarray) -> np.ndarray:
        return self._pack(self._states.expert_states(transitions), self._taken[transitions])

    def own_trunk(self, config: FitConfig) -> nn.Module:
        if isinstance(self._states, VectorPairs):
            return mlp([len(self._states.mean) // 2 + self._width, *config.hidden], nn.ReLU)
        assert self._screen
        width = config.hidden[-1]
        trunk = ConvTrunk(self._screen, config.convolutions, config.hidden, gain=GENTLE)
        both = _Beside(trunk, self._screen.shape, linear(self._width, width, 1.0))
        return nn.Sequential(both, mlp([2 * width, width], nn.ReLU))

    def on_trunk(self, agent: ActorCritic) -> nn.Module:
        if isinstance(self._states, VectorPairs) and agent.state_moments:
            agent.state_moments.fix(*self._states.state_moments)  # as the states come standardised
        return _Beside(agent.trunk, agent.shape, linear(self._width, agent.width, 1.0))

    def _pack(self, states: np.ndarray, choices: np.ndarray) -> np.ndarray:
        if isinstance(self._states, VectorPairs):
            mean, std = self._states.state_moments
            states = (states - mean) / std
        both = states.reshape(len(states), -1), self._encode(choices)
        return np.concatenate(both, 1, dtype=np.float16 if self._screen else np.float32)

    def _encode(self, choices: np.ndarray) -> np.ndarray:
        if not self._counts:
            return (choices - self._mean) / self._std
        entries = zip(choices.reshape(len(choices), -1).T, self._counts, strict=True)
        return np.concatenate([each[:, None] == np.arange(count) for each, count in entries], 1)


class _Beside(nn.Module):
    """(φ(s), an embedding of a)."""

    def __init__(self, trunk: nn.Module, shape: tuple[int, ...], embedding: nn.Module) -> None:
        super().__init__()
        self.trunk, self.shape, self.embedding = trunk, shape, embedding

    def forward(self, pairs: Tensor) -> Tensor:
        states, actions = pairs.float().tensor_split([math.prod(self.shape)], 1)
        features = self.trunk(states.reshape(-1, *self.shape))
        return torch.cat([features, self.embedding(actions)], 1)

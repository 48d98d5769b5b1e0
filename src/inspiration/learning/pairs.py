"""How the classifier sees a transition s → s′: one class for vectors, one for images.

Each packs transitions into one array, serves the expert's in the same form, and builds the part
of the classifier that reads it.
"""

import numpy as np
import torch
from torch import Tensor, nn

from inspiration.demos.format import Demonstrations
from inspiration.envs.screen import Screen
from inspiration.learning.config import FitConfig
from inspiration.learning.layers import mlp
from inspiration.learning.networks import ActorCritic, Moments
from inspiration.learning.source import Parts
from inspiration.learning.vision import ConvTrunk

TINY = 1e-6  # a smaller standard deviation is rounding
GENTLE = 0.5  # an image classifier starts with small weights, so that it cannot outrun the agent


class VectorPairs:
    """(s, s′ - s), each standardised by the demonstrations' statistics.

    With `entries`, the demonstrations show just those of the agent's state.
    """

    unit = 1

    def __init__(self, demos: Demonstrations, entries: np.ndarray | None = None) -> None:
        self.entries = slice(None) if entries is None else entries
        self._demos, self._starts = demos, demos.starts
        observations, starts = demos.observations.astype(np.float32, copy=False), self._starts
        states, next_states = observations[starts], observations[starts + 1]
        pairs = np.concatenate([states, next_states - states], -1)
        self.mean = pairs.mean(0, np.float64).astype(np.float32)
        state_std, step_std = np.split(pairs.std(0, np.float64).astype(np.float32), 2)
        state_std = np.where(state_std > TINY, state_std, 1)
        moves = step_std > TINY
        # How many typical steps span a state's spread.
        self.span = float(np.median((state_std / step_std.clip(TINY))[moves])) if moves.any() else 1
        # A column that never moves, such as a goal, takes the typical step. In any larger unit its
        # slope would swamp the gradient penalty on a shared trunk.
        self.std = np.concatenate([state_std, np.where(moves, step_std, state_std / self.span)])
        self.state_moments = np.split(self.mean, 2)[0], state_std
        self._expert = (pairs - self.mean) / self.std

    def __call__(self, states: np.ndarray, next_states: np.ndarray) -> np.ndarray:
        states, next_states = states[:, self.entries], next_states[:, self.entries]
        return (np.concatenate([states, next_states - states], -1) - self.mean) / self.std

    def expert(self, transitions: np.ndarray) -> np.ndarray:
        return self._expert[transitions]

    def expert_states(self, transitions: np.ndarray) -> np.ndarray:
        return self._demos.observations[self._starts[transitions]].astype(np.float32)

    def standardiser(self, agent: ActorCritic) -> Moments:
        """For the agent's whole state: by the demonstrations if they show it, else by its own."""
        assert agent.state_moments
        if not isinstance(self.entries, slice):
            return agent.state_moments
        (moments := Moments(agent.shape, 0)).fix(*self.state_moments)
        return moments.to(agent.state_moments.mean.device)

    def own_trunk(self, config: FitConfig) -> nn.Module:
        return mlp([len(self.mean), *config.hidden], nn.ReLU)

    def on_trunk(self, agent: ActorCritic) -> nn.Module:
        return _VectorFeatures(agent, self)


class ImagePairs:
    """s and then the frame that s′ adds, as uint8. The expert's are gathered when asked for."""

    def __init__(self, demos: Demonstrations, screen: Screen) -> None:
        self._demos, self._screen, self.unit = demos, screen, screen.unit
        self._starts = demos.starts
        lengths = demos.episode_lengths
        self._openings = (demos.last_rows + 1 - lengths).repeat(lengths - 1)

    def __call__(self, states: np.ndarray, next_states: np.ndarray) -> np.ndarray:
        if self._screen.stacked:
            return np.concatenate([states, next_states[:, -1:]], 1)
        return np.concatenate([states, next_states], -1)

    def expert(self, transitions: np.ndarray) -> np.ndarray:
        rows, demos = self._starts[transitions], self._demos
        if not self._screen.stacked:
            return self(demos.rows(rows), demos.rows(rows + 1))
        # As in the live game, an episode's first frame fills the stack.
        window = rows[:, None] + np.arange(1 - self._screen.shape[0], 2)
        return demos.rows(np.maximum(window, self._openings[transitions, None]))

    def expert_states(self, transitions: np.ndarray) -> np.ndarray:
        if self._screen.stacked:
            return self.expert(transitions)[:, :-1]
        return self._demos.rows(self._starts[transitions])

    def own_trunk(self, config: FitConfig) -> nn.Module:
        return ConvTrunk(self._screen, config.convolutions, config.hidden, pair=True, gain=GENTLE)

    def on_trunk(self, agent: ActorCritic) -> nn.Module:
        return _ImageFeatures(agent, self._screen.stacked)


def transition_pairs(parts: Parts) -> VectorPairs | ImagePairs:
    assert parts.demos is not None
    screen = parts.env.screen
    return ImagePairs(parts.demos, screen) if screen else VectorPairs(parts.demos, parts.entries)


def _features(agent: ActorCritic, states: Tensor, next_states: Tensor, magnify: float) -> Tensor:
    """(φ(s), φ(s′) - φ(s)), where φ is the trunk of the policy and the value."""
    before, after = agent.features(torch.cat([states, next_states])).chunk(2)
    return torch.cat([before, magnify * (after - before)], 1)


class _VectorFeatures(nn.Module):
    mean: Tensor
    std: Tensor

    def __init__(self, agent: ActorCritic, pairs: VectorPairs) -> None:
        super().__init__()
        self.agent = agent
        self.register_buffer("mean", torch.tensor(pairs.mean))
        self.register_buffer("std", torch.tensor(pairs.std))
        # By the agent's own statistics, states that only the expert reaches would saturate φ.
        assert agent.state_moments
        agent.state_moments.fix(*pairs.state_moments)
        # A step moves the features far less than they vary, so it is magnified to match.
        self.magnify = pairs.span

    def forward(self, pairs: Tensor) -> Tensor:
        states, steps = (pairs * self.std + self.mean).chunk(2, 1)
        return _features(self.agent, states, states + steps, self.magnify)


class _ImageFeatures(nn.Module):
    def __init__(self, agent: ActorCritic, stacked: bool) -> None:
        super().__init__()
        self.agent, self.stacked = agent, stacked

    def forward(self, pairs: Tensor) -> Tensor:
        states, next_states = (pairs[:, :-1], pairs[:, 1:]) if self.stacked else pairs.chunk(2, -1)
        return _features(self.agent, states, next_states, 1)

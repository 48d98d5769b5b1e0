"""The classifier c, which tells the expert's state transitions from the agent's."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from inspiration.demos.format import Demonstrations
from inspiration.learning.config import ClassifierConfig
from inspiration.learning.networks import ActorCritic, linear, mlp, tensor
from inspiration.learning.replay import Fitter, Replay
from inspiration.learning.rollout import Transitions

CHUNK = 65_536  # transitions scored at once
TINY = 1e-6  # a smaller standard deviation is rounding


class PairScale:
    """Maps s → s′ to (s, s′ - s), each standardised by the demonstrations' statistics."""

    def __init__(self, states: np.ndarray, next_states: np.ndarray) -> None:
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

    def __call__(self, states: np.ndarray, next_states: np.ndarray) -> np.ndarray:
        return (np.concatenate([states, next_states - states], -1) - self.mean) / self.std


class ThirdHead(nn.Module):
    """Feeds a head (φ(s), φ(s′) - φ(s)), where φ is the trunk of the policy and the value."""

    mean: Tensor
    std: Tensor

    def __init__(self, agent: ActorCritic, scale: PairScale) -> None:
        super().__init__()
        self.agent = agent
        self.register_buffer("mean", torch.tensor(scale.mean))
        self.register_buffer("std", torch.tensor(scale.std))
        # By the agent's own statistics, states that only the expert reaches would saturate φ.
        agent.state_moments.fix(np.split(scale.mean, 2)[0], np.split(scale.std, 2)[0])
        # A step moves the features far less than they vary, so it is magnified to match.
        self.magnify = scale.span

    def forward(self, pairs: Tensor) -> Tensor:
        states, steps = (pairs * self.std + self.mean).chunk(2, 1)
        before, after = self.agent.features(torch.cat([states, states + steps])).chunk(2)
        return torch.cat([before, self.magnify * (after - before)], 1)


class Classifier:
    """With `shared` it is a third head on that network's trunk, and otherwise a network apart."""

    saved = ("network", "fitter", "memory", "rng")

    def __init__(
        self,
        demos: Demonstrations,
        config: ClassifierConfig,
        shared: ActorCritic | None,
        device: torch.device,
        rng: np.random.Generator,
    ) -> None:
        self.config, self.rng = config, rng
        observations = demos.observations.astype(np.float32, copy=False)
        starts = np.delete(np.arange(len(observations)), demos.last_rows)
        states, next_states = observations[starts], observations[starts + 1]
        self.scale = PairScale(states, next_states)
        self._expert = self.scale(states, next_states)

        if shared is None:
            body: list[nn.Module] = []
            widths = [self._expert.shape[1], *config.hidden]
        else:
            body, widths = [ThirdHead(shared, self.scale)], [2 * shared.width, config.hidden[-1]]
        head = nn.Sequential(mlp(widths, nn.ReLU), linear(widths[-1], 1, 0.1))
        self.network = nn.Sequential(*body, head).to(device)
        weights: list[dict[str, Any]] = [{"params": head.parameters()}]
        if shared:
            weights.append({"params": shared.trunk.parameters(), "lr": config.trunk_lr})
        self.fitter = Fitter(weights, config)
        self.memory = Replay(config.memory)

    @torch.no_grad()
    def scores(self, states: np.ndarray, next_states: np.ndarray) -> np.ndarray:
        """The probability that each transition [..., D] is the expert's."""
        pairs = tensor(self.scale(states, next_states), self.network).flatten(0, -2)
        logits = torch.cat([self.network(chunk) for chunk in pairs.split(CHUNK)])
        # In single precision the sigmoid would round confident scores to ties.
        return logits.cpu().double().sigmoid().numpy().reshape(states.shape[:-1])

    def update(self, seen: Transitions) -> dict[str, float]:
        self.memory.add(self.scale(seen.states, seen.next_states))
        return self.fitter.catch_up(len(seen.states), "classifier_loss", self._loss)

    def _loss(self) -> Tensor:
        """Binary cross-entropy, and a penalty on the slope between the two classes."""
        size, network = self.config.batch, self.network
        expert = self._expert[self.rng.integers(len(self._expert), size=size)]
        (agent,) = self.memory.sample(size, self.rng)
        logits = network(tensor(np.concatenate([expert, agent]), network))
        loss = softplus(-logits[:size]).mean() + softplus(logits[size:]).mean()
        if not self.config.gradient_penalty:
            return loss
        mix = self.rng.random((size, 1), np.float32)
        between = tensor(mix * expert + (1 - mix) * agent, network).requires_grad_()
        (slope,) = torch.autograd.grad(network(between).sum(), between, create_graph=True)
        return loss + self.config.gradient_penalty * slope.square().sum(1).mean()

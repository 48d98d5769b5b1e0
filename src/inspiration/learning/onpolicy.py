"""What A2C, PPO and TRPO have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from inspiration.learning.config import GradientConfig, LearnerConfig
from inspiration.learning.networks import ActorCritic, tensor
from inspiration.learning.returns import advantages
from inspiration.learning.rollout import Rollout

Config = TypeVar("Config", bound=LearnerConfig)


class Batch(NamedTuple):
    states: Tensor
    actions: Tensor
    log_probs: Tensor  # of the actions, under the policy that took them
    advantages: Tensor  # standardised
    returns: Tensor  # in the value head's units


class OnPolicy(ABC, Generic[Config]):
    saved = ("optimiser", "rng")

    def __init__(self, network: ActorCritic, config: Config, rng: np.random.Generator) -> None:
        self.network, self.config, self.rng = network, config, rng
        self.optimiser = torch.optim.Adam(network.parameters(), config.lr, eps=1e-5, fused=True)

    def update(self, rollout: Rollout, rewards: np.ndarray, progress: float) -> dict[str, float]:
        """Improve the policy. `progress` is the share of the run's steps that came before."""
        self._remaining = 1 - progress
        self.optimiser.param_groups[0]["lr"] = self.config.lr * self._remaining
        batch = self._prepare(rollout, rewards)
        metrics = self._improve(batch)
        self.network.state_moments.update(batch.states)
        return metrics

    @abstractmethod
    def _improve(self, batch: Batch) -> dict[str, float]: ...

    @torch.no_grad()
    def _prepare(self, rollout: Rollout, rewards: np.ndarray) -> Batch:
        network, moments, shape = self.network, self.network.return_moments, rollout.ended.shape
        states, actions, next_states = (tensor(x, network) for x in rollout.transitions[:3])
        policy, values = network(states)
        values, next_values = moments.undo(values), moments.undo(network.value(next_states))
        gains = advantages(
            rewards.reshape(shape),
            values.cpu().numpy().reshape(shape),
            next_values.cpu().numpy().reshape(shape),
            rollout.transitions.terminated.reshape(shape),
            rollout.ended,
            self.config.gamma,
            self.config.gae_lambda,
        )
        advantage = tensor(gains.ravel().astype(np.float32), network)
        returns = values + advantage
        moments.update(returns)
        return Batch(
            states,
            actions,
            network.distribution.log_prob(policy, actions),
            (advantage - advantage.mean()) / (advantage.std(correction=0) + 1e-8),
            moments(returns),
        )

    def _minibatches(self, batch: Batch, epochs: int, size: int) -> Iterator[Batch]:
        parts = max(1, round(len(batch.states) / size))
        for _ in range(epochs):
            order = tensor(self.rng.permutation(len(batch.states)), self.network)
            columns = (column[order].tensor_split(parts) for column in batch)
            yield from map(Batch._make, zip(*columns, strict=True))

    def _descend(
        self, policy_loss: Tensor, policy: Tensor, value_errors: Tensor, config: GradientConfig
    ) -> dict[str, float]:
        """Take one step on the policy's loss, the value's and the entropy bonus together."""
        value_loss = value_errors.square().mean()
        entropy = self.network.distribution.entropy(policy).mean()
        bonus = config.entropy * self._remaining * entropy  # it fades, as evaluation is greedy
        self.optimiser.zero_grad()
        (policy_loss + config.value_weight * value_loss - bonus).backward()
        parameters = self.optimiser.param_groups[0]["params"]
        torch.nn.utils.clip_grad_norm_(parameters, config.max_grad_norm, foreach=True)
        self.optimiser.step()
        return {"value_loss": value_loss.item(), "entropy": entropy.item()}

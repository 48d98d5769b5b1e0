"""What A2C, PPO and TRPO have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor

from inspiration.learning.adam import Adam
from inspiration.learning.config import GradientConfig, LearnerConfig
from inspiration.learning.layers import tensor
from inspiration.learning.networks import ActorCritic
from inspiration.learning.returns import advantages, skill_returns
from inspiration.learning.rollout import Rollout
from inspiration.learning.source import Term
from inspiration.learning.tape import Tape

Config = TypeVar("Config", bound=LearnerConfig)


def entropy_weight(config: GradientConfig, progress: float) -> float:
    """The bonus fades, and may turn to a penalty, so that the greedy policy is the one trained."""
    return config.entropy * (1 - progress) - config.sharpen * progress**6


def estimate(
    network: ActorCritic,
    rollout: Rollout,
    rewards: np.ndarray,
    values: Tensor,
    config: LearnerConfig,
) -> Tensor:
    """Each decision's advantage, from each step's reward and each decision's V(s)."""
    seen, shape = rollout.decisions, rollout.ended.shape
    now = values.cpu().numpy().reshape(shape)
    # V(s′) is the next decision's V(s), except where the rollout or the episode stops.
    cut, then = rollout.ended.copy(), np.roll(now, -1, 0)
    cut[-1] = True
    last = network.value(tensor(seen.next_states[cut.ravel()], network))
    then[cut] = network.return_moments.undo(last).cpu().numpy()
    earned, discounts = skill_returns(rewards, rollout.owners, rollout.depths, config.gamma)
    gains = advantages(
        earned.reshape(shape),
        now,
        then,
        seen.terminated.reshape(shape),
        rollout.ended,
        discounts.reshape(shape),
        config.gae_lambda,
    )
    return tensor(gains.ravel().astype(np.float32), network)


class Batch(NamedTuple):
    states: Tensor
    actions: Tensor
    log_probs: Tensor  # of the actions, under the policy that took them
    advantages: Tensor  # standardised
    returns: Tensor  # in the value head's units


class OnPolicy(ABC, Generic[Config]):
    saved = ("optimiser", "rng")
    # Whether the update is one step from the policy that acted, whose outputs `_acted` then
    # holds with their gradients.
    single_step: ClassVar[bool] = False

    def __init__(self, network: ActorCritic, config: Config, rng: np.random.Generator) -> None:
        self.network, self.config, self.rng = network, config, rng
        self.optimiser = Adam((network.parameters(), config.lr), eps=1e-5)

    def tape(self) -> Tape | None:
        """For the next rollout. Small networks are quicker to run again."""
        return Tape() if self.network.sees_images else None

    def update(
        self, rollout: Rollout, rewards: np.ndarray, progress: float, term: Term | None = None
    ) -> dict[str, float]:
        """Improve the policy, given a reward for each primitive step.

        `progress` is the share of the run's steps that came before. `term` joins the loss.
        """
        self._progress, self._term = progress, term
        self.optimiser.pace = 1 - progress
        batch = self._prepare(rollout, rewards)
        metrics = self._improve(batch)
        if self.network.state_moments:
            self.network.state_moments.update(batch.states)
        return metrics

    @abstractmethod
    def _improve(self, batch: Batch) -> dict[str, float]: ...

    @torch.no_grad()
    def _prepare(self, rollout: Rollout, rewards: np.ndarray) -> Batch:
        network, moments, seen = self.network, self.network.return_moments, rollout.decisions
        states, actions = tensor(seen.states, network), tensor(seen.actions, network)
        with torch.set_grad_enabled(self.single_step):
            self._acted = policy, values = network(states, rollout.tape)
        values = moments.undo(values)
        advantage = estimate(network, rollout, rewards, values, self.config)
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
        bonus = entropy_weight(config, self._progress) * entropy
        loss = policy_loss + config.value_weight * value_loss - bonus
        self.optimiser.descend(loss + self._term() if self._term else loss, config.max_grad_norm)
        return {"value_loss": value_loss.item(), "entropy": entropy.item()}

"""The interface of whatever pays the agent."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np
import torch

from inspiration.demos.format import Demonstrations
from inspiration.envs.base import BatchEnv
from inspiration.learning import vision
from inspiration.learning.config import AgentConfig
from inspiration.learning.policy import Policy
from inspiration.learning.rollout import Rollout

Term = Callable[[], torch.Tensor]  # of a loss, on a fresh batch at each call


class Parts(NamedTuple):
    """What a reward source is built from."""

    config: AgentConfig
    policy: Policy
    demos: Demonstrations | None  # states only, but for the methods that need actions
    env: BatchEnv  # as it starts; a source never steps it
    device: torch.device
    rng: np.random.Generator
    entries: np.ndarray | None = None  # of the agent's state, which `demos` show; None: all

    def place(self, network: torch.nn.Module) -> torch.nn.Module:
        """Move a new network to the run's device, ready for this environment's states."""
        vision.prepare(network.to(self.device), self.env.states, self.config.network.precision)
        return network


class RewardSource(ABC):
    """Where the reward comes from: all that sets experts, imitators and controls apart."""

    saved: ClassVar[tuple[str, ...]] = ()

    def __init__(self, parts: Parts) -> None:
        self.parts = parts

    @abstractmethod
    def rewards(self, rollout: Rollout) -> np.ndarray:
        """One reward a primitive step, [P]."""

    def view(self, rollout: Rollout) -> Rollout:
        """The rollout as the learner is to see it."""
        return rollout

    def term(self, progress: float) -> Term | None:
        """What to add to the learner's loss, once this share of the run's steps is spent."""
        return None

    def update(self, rollout: Rollout) -> dict[str, float]:
        """Learn from the agent's latest transitions, and return metrics."""
        return {}

    def diagnose(self, episodes: int, seed: np.random.SeedSequence) -> dict[str, float]:
        """Measure the reward's quality on so many episodes, without affecting the run."""
        return {}

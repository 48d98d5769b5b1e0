"""The interface of whatever pays the agent."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np
import torch

from inspiration.demos.format import Demonstrations
from inspiration.learning.config import AgentConfig
from inspiration.learning.policy import Policy
from inspiration.learning.rollout import Rollout, Transitions


class Parts(NamedTuple):
    """What a reward source is built from."""

    config: AgentConfig
    policy: Policy
    demos: Demonstrations | None  # states only
    horizon: int  # the environment's time limit
    device: torch.device
    rng: np.random.Generator


class RewardSource(ABC):
    """Where the reward comes from: all that sets experts, imitators and controls apart."""

    saved: ClassVar[tuple[str, ...]] = ()

    def __init__(self, parts: Parts) -> None:
        self.parts = parts

    @abstractmethod
    def rewards(self, rollout: Rollout) -> np.ndarray:
        """One reward a transition, [B]."""

    def update(self, transitions: Transitions) -> dict[str, float]:
        """Learn from the agent's latest transitions, and return metrics."""
        return {}

    def diagnose(self, seed: np.random.SeedSequence) -> dict[str, float]:
        """Measure the reward's quality, without affecting the run."""
        return {}

"""The agent's latest transitions, and the schedule on which networks are fitted to them."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.optim.optimizer import ParamsT

from inspiration.learning.config import CloneConfig, FitConfig


class Replay:
    """A ring of rows, each a few arrays side by side."""

    saved = ("columns", "added")

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.columns: list[np.ndarray] = []
        self.added = 0

    def add(self, *columns: np.ndarray) -> None:
        if not self.columns:
            self.columns = [np.zeros((self.capacity, *c.shape[1:]), c.dtype) for c in columns]
        count = min(len(columns[0]), self.capacity)
        rows = (self.added + np.arange(count)) % self.capacity
        for kept, new in zip(self.columns, columns, strict=True):
            kept[rows] = new[len(new) - count :]
        self.added += count

    def sample(self, count: int, rng: np.random.Generator) -> list[np.ndarray]:
        rows = rng.integers(min(self.added, self.capacity), size=count)
        return [column[rows] for column in self.columns]


class Fitter:
    """Takes one Adam step every `config.every` environment steps, however long rollouts are."""

    saved = ("optimiser", "owed")

    def __init__(self, weights: ParamsT, config: CloneConfig | FitConfig) -> None:
        self.optimiser = torch.optim.Adam(weights, config.lr, fused=True)
        self._every = config.every
        self.owed = 0

    def catch_up(self, env_steps: int, name: str, loss: Callable[[], Tensor]) -> dict[str, float]:
        updates, self.owed = divmod(self.owed + env_steps, self._every)
        for _ in range(updates):
            self.optimiser.zero_grad()
            (latest := loss()).backward()
            self.optimiser.step()
        return {name: latest.item()} if updates else {}

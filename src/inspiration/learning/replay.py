"""The agent's latest transitions, and the schedule on which networks are fitted to them."""

from collections.abc import Callable

import numpy as np
from torch import Tensor

from inspiration.learning.adam import Adam, Group

OPENING = 10_000  # rows


class Replay:
    """A ring of rows, each a few arrays side by side.

    With an `anchor`, the opening rows stay for good, and that share of each sample is theirs.
    """

    saved = ("columns", "added")

    def __init__(self, capacity: int, anchor: float = 0) -> None:
        self.capacity, self._anchor = capacity, anchor
        self._kept = min(OPENING, capacity // 2) if anchor else 0
        self.columns: list[np.ndarray] = []
        self.added = 0

    def add(self, *columns: np.ndarray) -> None:
        if not self.columns:
            self.columns = [np.zeros((self.capacity, *c.shape[1:]), c.dtype) for c in columns]
        kept, ring = self._kept, self.capacity - self._kept
        count = min(len(columns[0]), ring)
        rows = self.added + np.arange(count)
        rows = np.where(rows < kept, rows, kept + (rows - kept) % ring)
        for column, new in zip(self.columns, columns, strict=True):
            column[rows] = new[len(new) - count :]
        self.added += count

    def sample(self, count: int, rng: np.random.Generator) -> list[np.ndarray]:
        rows = rng.integers(min(self.added, self.capacity), size=count)
        if self._kept:
            rows[: int(self._anchor * count)] %= self._kept
        return [column[rows] for column in self.columns]


class Fitter:
    """Takes one Adam step for `every` so many environment steps, however long rollouts are."""

    saved = ("optimiser", "owed")

    def __init__(self, every: int, *groups: Group) -> None:
        self.optimiser, self._every = Adam(*groups), every
        self.owed = 0

    def catch_up(self, env_steps: int, name: str, loss: Callable[[], Tensor]) -> dict[str, float]:
        updates, self.owed = divmod(self.owed + env_steps, self._every)
        for _ in range(updates):
            self.optimiser.descend(latest := loss())
        return {name: latest.item()} if updates else {}

"""The mean of a network's weights over its latest updates (Izmailov et al., 2018)."""

import copy

import numpy as np
import torch
from torch import nn


class Average:
    """The agent and the classifier circle their balance, so the mean is nearer to it than the last.

    It needs no evaluation to choose by, and so no reward.
    """

    saved = ("mean", "count")

    def __init__(self, network: nn.Module) -> None:
        self._weights = list(network.parameters())
        self.mean, self.count = nn.ParameterList(copy.deepcopy(self._weights)), 0

    @torch.no_grad()
    def add(self) -> None:
        self.count += 1
        for mean, weight in zip(self.mean, self._weights, strict=True):
            mean.lerp_(weight, 1 / self.count)

    def take(self) -> list[np.ndarray]:
        """The mean so far. The next starts afresh."""
        self.count = 0
        return [mean.numpy(force=True).copy() for mean in self.mean]


@torch.no_grad()
def adopt(network: nn.Module, weights: list[np.ndarray]) -> None:
    for old, new in zip(network.parameters(), weights, strict=True):
        old.copy_(torch.from_numpy(new))

"""The mean of a network's weights over its latest updates (Izmailov et al., 2018)."""

import copy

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

    @torch.no_grad()
    def adopt(self) -> None:
        for mean, weight in zip(self.mean, self._weights, strict=True):
            weight.copy_(mean)

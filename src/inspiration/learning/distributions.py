"""Action distributions. `torch.distributions` costs more per call than these networks do.

Each turns the policy head's output into parameters [B, P], which its other methods read.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

UNBOUNDED = 1e9  # a bound this far out stands for none


class Categorical(nn.Module):
    """The parameters are log-probabilities."""

    def forward(self, logits: Tensor) -> Tensor:
        return logits.log_softmax(1)

    def choose(self, log_p: np.ndarray, rng: np.random.Generator | None) -> np.ndarray:
        return (log_p if rng is None else log_p + rng.gumbel(size=log_p.shape)).argmax(1)

    def log_prob(self, log_p: Tensor, actions: Tensor) -> Tensor:
        return log_p.gather(1, actions[:, None])[:, 0]

    def entropy(self, log_p: Tensor) -> Tensor:
        return -(log_p.exp() * log_p).sum(1)

    def kl(self, log_p: Tensor, log_q: Tensor) -> Tensor:
        return (log_p.exp() * (log_p - log_q)).sum(1)


class MultiCategorical(Categorical):
    """Independent choices. The parameters are each one's log-probabilities, side by side."""

    offsets: Tensor

    def __init__(self, counts: Sequence[int]) -> None:
        super().__init__()
        self.counts, self._starts = list(counts), np.cumsum([0, *counts[:-1]])
        self.register_buffer("offsets", torch.from_numpy(self._starts), persistent=False)

    def forward(self, logits: Tensor) -> Tensor:
        return torch.cat([each.log_softmax(1) for each in logits.split(self.counts, 1)], 1)

    def choose(self, log_p: np.ndarray, rng: np.random.Generator | None) -> np.ndarray:
        parts = np.split(log_p, self._starts[1:], 1)
        return np.stack([Categorical.choose(self, each, rng) for each in parts], 1)

    def log_prob(self, log_p: Tensor, actions: Tensor) -> Tensor:
        return log_p.gather(1, actions + self.offsets).sum(1)


class Gaussian(nn.Module):
    """The parameters are the means, then the log standard deviations."""

    centre: Tensor
    radius: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.log_std = nn.Parameter(torch.full((size,), -0.5))
        self.register_buffer("centre", torch.zeros(size))
        self.register_buffer("radius", torch.ones(size))
        self.register_load_state_dict_pre_hook(_unscaled_by_default)

    def span(self, bounds: np.ndarray) -> None:
        """Let outputs from -1 to 1 cover the bounds [2, ...], whatever their unit."""
        low, high = bounds.reshape(2, -1).astype(float)
        bounded = (low < high) & (low > -UNBOUNDED) & (high < UNBOUNDED)
        low, high = np.where(bounded, low, -1), np.where(bounded, high, 1)
        self.centre.copy_(torch.from_numpy(high + low) / 2)
        self.radius.copy_(torch.from_numpy(high - low) / 2)

    def forward(self, mean: Tensor) -> Tensor:
        log_std = (self.log_std + self.radius.log()).expand_as(mean)
        return torch.cat([torch.addcmul(self.centre, self.radius, mean), log_std], 1)

    def choose(self, parameters: np.ndarray, rng: np.random.Generator | None) -> np.ndarray:
        mean, log_std = np.split(parameters, 2, axis=1)
        if rng is None:
            return mean
        return mean + np.exp(log_std) * rng.standard_normal(mean.shape, np.float32)

    def log_prob(self, parameters: Tensor, actions: Tensor) -> Tensor:
        mean, log_std = parameters.chunk(2, 1)
        z = (actions - mean) / log_std.exp()
        return (-0.5 * z.square() - log_std - 0.5 * math.log(2 * math.pi)).sum(1)

    def entropy(self, parameters: Tensor) -> Tensor:
        return (parameters.chunk(2, 1)[1] + 0.5 * math.log(2 * math.pi * math.e)).sum(1)

    def kl(self, p: Tensor, q: Tensor) -> Tensor:
        (mean_p, log_std_p), (mean_q, log_std_q) = p.chunk(2, 1), q.chunk(2, 1)
        spread = ((2 * log_std_p).exp() + (mean_p - mean_q).square()) / (2 * log_std_q).exp()
        return (log_std_q - log_std_p + 0.5 * (spread - 1)).sum(1)


def _unscaled_by_default(_: Gaussian, stored: dict[str, Tensor], prefix: str, *__: Any) -> None:
    """Policies before format version 3, and their checkpoints, act in the environment's units."""
    like = stored[f"{prefix}log_std"]
    stored.setdefault(f"{prefix}centre", torch.zeros_like(like))
    stored.setdefault(f"{prefix}radius", torch.ones_like(like))

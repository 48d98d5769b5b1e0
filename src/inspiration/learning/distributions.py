"""Action distributions. `torch.distributions` costs more per call than these networks do.

Each turns the policy head's output into parameters [B, P], which its other methods read.
"""

import math

import numpy as np
import torch
from torch import Tensor, nn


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


class Gaussian(nn.Module):
    """The parameters are the means, then the log standard deviations."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.log_std = nn.Parameter(torch.full((size,), -0.5))

    def forward(self, mean: Tensor) -> Tensor:
        return torch.cat([mean, self.log_std.expand_as(mean)], 1)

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

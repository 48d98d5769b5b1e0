"""What a trunk computed while the agent acted, kept so that the update need not redo it."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn


class Tape:
    """It is recorded step by step, then read for all steps at once, until the weights change."""

    def __init__(self) -> None:
        self.recording = True
        self._outputs: dict[nn.Module, list[Tensor]] = defaultdict(list)
        self._features: list[Tensor] = []

    @property
    def suffices(self) -> bool:
        """Whether `features` is all that the caller needs."""
        return not (self.recording or torch.is_grad_enabled())

    def features(self) -> Tensor:
        return torch.cat(self._features).float()

    def run(self, layers: nn.Sequential, x: Tensor) -> Tensor:
        """Apply the layers that end in the features."""
        for layer in layers:
            x = self.linear(layer, x, layer.weight) if isinstance(layer, nn.Linear) else layer(x)
        if self.recording:
            self._features.append(x)
        return x

    def linear(
        self, layer: nn.Linear | nn.Conv2d, x: Tensor, weight: Tensor, common: int = 0
    ) -> Tensor:
        """x Wᵀ + b, whose first `common` rows are the same at every step.

        The caller may apply a ReLU in place, since applying it twice changes nothing.
        """
        outputs = self._outputs[layer]
        if not self.recording and sum(map(len, outputs)) == len(x):  # every step came this way
            return _Recalled.apply(x, weight, layer.bias, outputs)
        result = nn.functional.linear(x, weight, layer.bias)
        if self.recording:
            outputs.append(result[common:] if outputs else result)
        return result


class _Recalled(torch.autograd.Function):
    """A linear layer whose output is known, so that only its backward pass is computed."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, _: Tensor, outputs: list[Tensor]) -> Tensor:
        ctx.save_for_backward(x, weight)
        return torch.cat(outputs)

    @staticmethod
    def backward(ctx: Any, slope: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        x, weight = (saved.to(slope.dtype) for saved in ctx.saved_tensors)
        return slope @ weight, slope.T @ x, slope.sum(0), None

"""The plain pieces that every network is made of."""

import itertools
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn


def mlp(widths: Sequence[int], activation: type[nn.Module]) -> nn.Sequential:
    """Linear layers from `widths[0]` inputs, each followed by the activation."""
    layers: list[nn.Module] = []
    for inputs, outputs in itertools.pairwise(widths):
        layers += [linear(inputs, outputs, 2**0.5), activation()]
    return nn.Sequential(*layers)


def linear(inputs: int, outputs: int, gain: float) -> nn.Linear:
    initialise(layer := nn.Linear(inputs, outputs), gain)
    return layer


def initialise(layer: nn.Linear | nn.Conv2d, gain: float) -> None:
    nn.init.orthogonal_(layer.weight, gain)
    nn.init.zeros_(layer.get_parameter("bias"))


_FIRST_WEIGHTS: WeakKeyDictionary[nn.Module, Tensor] = WeakKeyDictionary()


def _first_weight(network: nn.Module) -> Tensor:
    """Finding it takes longer than a small layer does, and it moves with its network."""
    if network not in _FIRST_WEIGHTS:
        _FIRST_WEIGHTS[network] = next(network.parameters())
    return _FIRST_WEIGHTS[network]


def tensor(array: np.ndarray, like: nn.Module) -> Tensor:
    """`array` on the device that holds `like`. Images travel as uint8, through pinned memory."""
    device = _first_weight(like).device
    if device.type == "cuda" and array.dtype == np.uint8:
        return torch.from_numpy(array).pin_memory().to(device, non_blocking=True)
    return torch.as_tensor(array, device=device)

"""Convolutions that skip the background.

Most of a game's screen is as it was at the start, and every patch that shows nothing else gives
the same output. So each layer keeps a table with one row for that blank output and one for each
other patch, and a map from place to row. The result is the ordinary convolution's.
"""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor, nn
from torch.nn.functional import linear

from inspiration.learning.tape import Tape

MAX_SHARE = 0.5  # of patches that are not blank; past it, ordinary convolutions are quicker


def convolve(
    planes: np.ndarray, scale: float, layers: Sequence[nn.Conv2d], tape: Tape | None
) -> Tensor | None:
    """Apply each layer and a ReLU to `scale * planes`, [B, C, H, W], and flatten channels-last.

    Return None if too little of `planes` is zero for this to pay.
    """

    def apply(layer: nn.Conv2d, x: Tensor, weight: Tensor) -> Tensor:
        return (tape.linear(layer, x, weight, 1) if tape else linear(x, weight, layer.bias)).relu_()

    shown = _any_in_window(np.logical_or.reduce(planes, 1), layers[0])
    if shown.mean() > MAX_SHARE:
        return None
    patches = _windows(planes, layers[0]).transpose(0, 2, 3, 1, 4, 5)[shown]
    inputs = np.zeros((1 + len(patches), *patches.shape[1:]), np.float32)
    inputs[1:] = patches
    weight = scale * layers[0].weight.flatten(1)
    table = apply(layers[0], torch.from_numpy(inputs).flatten(1), weight)
    for layer in layers[1:]:
        rows, shown = _rows(shown), _any_in_window(shown, layer)
        needed = _windows(rows, layer)[shown]
        needed = np.concatenate([np.zeros((1, *needed.shape[1:]), np.int64), needed])
        weight = layer.weight.permute(0, 2, 3, 1).flatten(1)
        table = apply(layer, _look_up(table, needed), weight)
    return _look_up(table, _rows(shown))


def _windows(array: np.ndarray, layer: nn.Conv2d) -> np.ndarray:
    """[..., H, W] → [..., H′, W′, kernel, kernel]"""
    stride = layer.stride[0]
    windows = sliding_window_view(array, layer.kernel_size, (-2, -1))
    return windows[..., ::stride, ::stride, :, :]


def _any_in_window(shown: np.ndarray, layer: nn.Conv2d) -> np.ndarray:
    kernel, stride = layer.kernel_size[0], layer.stride[0]
    for _ in "rows", "columns":
        starts = shown.shape[1] - kernel + 1
        shifted = [shown[:, i : i + starts : stride] for i in range(kernel)]
        shown = np.logical_or.reduce(shifted).swapaxes(1, 2)
    return shown


def _rows(shown: np.ndarray) -> np.ndarray:
    """Each place's row in the table."""
    return shown.cumsum().reshape(shown.shape) * shown


def _look_up(table: Tensor, rows: np.ndarray) -> Tensor:
    return table.index_select(0, torch.from_numpy(rows.ravel())).view(len(rows), -1)

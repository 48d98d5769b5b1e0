"""The convolutional trunk."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from inspiration.envs.screen import Screen
from inspiration.errors import InputError
from inspiration.learning import patches
from inspiration.learning.layers import initialise, linear
from inspiration.learning.tape import Tape

SPARSE_FROM = 40 * 40  # pixels; on smaller images, finding the blank patches costs what it saves
POOLED_GAIN = 4  # or the dense layer would hardly notice them among its other inputs


class Pixels(nn.Module):
    """Images → planes [B, C, H, W], less the opening screen and with the score digits blanked.

    With `pair` it reads a state followed by the frame that its transition adds, and turns that
    frame into its difference from the one before.
    """

    background: Tensor

    def __init__(self, screen: Screen, pair: bool) -> None:
        super().__init__()
        self.stacked, self.hidden = screen.stacked, screen.hidden
        channels, height, width = screen.planes
        self.added = pair * (1 if screen.stacked else channels)
        self.shape = channels + self.added, height, width
        layout = torch.contiguous_format if screen.stacked else torch.channels_last
        background = torch.zeros((1, *self.shape), dtype=torch.int16)
        self.register_buffer("background", background.to(memory_format=layout))

    def centre_on(self, states: np.ndarray) -> None:
        """Take as background what most of these states show."""
        typical = self._as_planes(torch.from_numpy(states).median(0, keepdim=True).values)
        self.background[:, : typical.shape[1]] = typical

    def _as_planes(self, images: Tensor) -> Tensor:
        return images if self.stacked else images.permute(0, 3, 1, 2)

    def forward(self, images: Tensor) -> Tensor:
        planes = self._as_planes(images).to(torch.result_type(images, self.background), copy=True)
        if added := self.added:
            planes[:, -added:] -= planes[:, -2 * added : -added]
        planes -= self.background
        for top, bottom, left, right in self.hidden:
            planes[..., top:bottom, left:right] = 0
        return planes


class ConvTrunk(nn.Module):
    """Convolutions, each (channels, kernel, stride), then dense layers, all with ReLU.

    The dense layers also read the peaks of `pooled` further 3 × 3 filters. Those say what is on the
    screen wherever it is, so a near miss in one place teaches about all.
    """

    def __init__(
        self,
        screen: Screen,
        convolutions: Sequence[Sequence[int]],
        hidden: Sequence[int],
        layer_norm: bool = False,
        pair: bool = False,
        gain: float = 2**0.5,
        pooled: int = 0,
    ) -> None:
        super().__init__()
        self.bf16, self.scale = False, 1 / screen.unit
        self.pixels = Pixels(screen, pair)
        inputs, *sides = self.pixels.shape
        self._large = sides[0] * sides[1] >= SPARSE_FROM
        self._layers: list[nn.Conv2d] = []
        for channels, kernel, stride in convolutions:
            if kernel > min(sides):
                raise InputError(f"convolutions: a kernel of {kernel} exceeds its {sides} input")
            self._layers.append(_convolution(inputs, channels, kernel, stride, gain))
            inputs, sides = channels, [(side - kernel) // stride + 1 for side in sides]
        self.convolutions, self.dense = nn.ModuleList(self._layers), nn.Sequential()
        self._map = *sides, inputs
        self.filters = _convolution(inputs, pooled, 3, 1, gain, padding=1) if pooled else None
        inputs = inputs * sides[0] * sides[1] + pooled
        for width in hidden:
            norm = [nn.LayerNorm(width)] * layer_norm
            self.dense.extend([linear(inputs, width, gain), *norm, nn.ReLU()])
            inputs = width

    def forward(self, images: Tensor, tape: Tape | None = None) -> Tensor:
        if tape and tape.suffices:
            return tape.features()
        with torch.autocast(images.device.type, torch.bfloat16, self.bf16):
            x = self._convolve(self.pixels(images), tape)
            if self.filters:
                found = self.filters(x.unflatten(1, self._map).permute(0, 3, 1, 2))
                peaks = nn.functional.max_pool2d(found, self._map[:2]).flatten(1).relu()
                x = torch.cat([x, POOLED_GAIN * peaks], 1)
            return (tape.run(self.dense, x) if tape else self.dense(x)).float()

    def _convolve(self, planes: Tensor, tape: Tape | None) -> Tensor:
        """Apply the convolutions, and flatten their output channels-last."""
        if self._large and planes.is_cpu and not planes.requires_grad:
            result = patches.convolve(planes.numpy(), self.scale, self._layers, tape)
            if result is not None:
                return result
        x = planes.to(torch.float32, memory_format=torch.channels_last)
        x = x if self.scale == 1 else x * self.scale
        for layer in self._layers:
            x = layer(x).relu_()
        return x.permute(0, 2, 3, 1).flatten(1)


def _convolution(
    inputs: int, channels: int, kernel: int, stride: int, gain: float, padding: int = 0
) -> nn.Conv2d:
    initialise(layer := nn.Conv2d(inputs, channels, kernel, stride, padding), gain)
    layer.weight.data = layer.weight.data.contiguous(memory_format=torch.channels_last)
    return layer


def prepare(network: nn.Module, opening: np.ndarray, precision: str) -> None:
    """Fit a new network's convolutional trunks to the opening states and to their hardware."""
    for module in network.modules():
        if isinstance(module, Pixels):
            module.centre_on(opening)
        elif isinstance(module, ConvTrunk):
            pays = bf16_pays(next(module.parameters()).device)
            module.bf16 = precision == "bf16" or (precision == "auto" and pays)


def bf16_pays(device: torch.device) -> bool:
    """Emulated, bfloat16 is slower than float32. On a GPU, its casts cost what it saves."""
    if device.type == "cuda":
        return False
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()

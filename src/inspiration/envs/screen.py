"""What a network must know about an environment's images."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Screen:
    """States are uint8 images: [frames, H, W], oldest first, if `stacked`, else [H, W, C]."""

    shape: tuple[int, ...]
    stacked: bool = False
    unit: int = 1  # the difference in brightness that a network sees as 1
    hidden: tuple[tuple[int, ...], ...] = ()  # the score digits: top, bottom, left, right

    @property
    def frame_shape(self) -> tuple[int, ...]:
        """The shape of what each step adds, which is what a demonstration stores."""
        return tuple(self.shape[self.stacked :])

    @property
    def planes(self) -> tuple[int, ...]:
        """The shape as [channels, H, W]."""
        return tuple(self.shape) if self.stacked else (self.shape[2], *self.shape[:2])


def as_rgb(frame: np.ndarray, top: float) -> np.ndarray:
    """Show [H, W] or [H, W, C], whose brightest is `top`. Other than 1 or 3 channels get hues."""
    planes = np.atleast_3d(frame) / top
    channels = planes.shape[2]
    if channels not in (1, 3):
        hues = np.arange(channels)[:, None] / channels - np.arange(3) / 3
        planes = (planes[..., None] * (0.6 + 0.4 * np.cos(2 * np.pi * hues))).max(2)
    return (255 * planes.clip(0, 1) * np.ones(3)).astype(np.uint8)

"""What a network must know about an environment's images."""

from dataclasses import dataclass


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

"""Turning any Gymnasium observation into a state: a float32 vector, or a uint8 image.

An observation is first laid out as *columns*, which are its own numbers and what a table of
recordings holds. A state is made from those.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, reduce
from operator import getitem
from typing import Any

import numpy as np
from gymnasium import spaces

from inspiration.envs.screen import Screen
from inspiration.errors import InputError

MIN_SIDE = 5  # a smaller array is a table of numbers
MAX_SIDE = 96
THUMBNAIL = 16  # the longest side of an image that is one part among others


@dataclass(frozen=True)
class Part:
    """An array within an observation: of numbers, of categories, or an image."""

    path: Sequence[str | int]
    shape: Sequence[int]
    counts: Sequence[int] = ()  # for categories: how many each entry has,
    firsts: Sequence[int] = ()  # and the first of them
    axes: Sequence[int] = ()  # for an image: its rows, its columns, then its channels
    top: int = 0  # an image's brightest value as a state
    gain: int = 1  # what takes it there
    floats: bool = False  # whether an image's values may be fractions

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def name(self) -> str:
        return ".".join(map(str, self.path)) or "state"

    def image(self, values: np.ndarray, longest: int) -> np.ndarray:
        """[B, *shape] → [B, H, W, C], averaged over blocks if a side is past `longest`."""
        images = values.transpose(0, *(1 + axis for axis in self.axes))
        count, height, width = images.shape[:3]
        images = images.reshape(count, height, width, -1)
        if self.gain != 1 and images.dtype.kind == "f":
            images = (images * self.gain).round()
        if (block := -(-max(height, width) // longest)) == 1:
            return images
        for axis, side in (1, height), (2, width):
            edges = np.arange(0, side, block)
            sizes = np.diff(edges, append=side).reshape(-1, *[1] * (3 - axis))
            images = np.add.reduceat(images, edges, axis, np.float32) / sizes
        return np.ceil(images) if self.top == 1 else images.round()

    def vector(self, columns: np.ndarray) -> np.ndarray:
        if self.axes:
            images = self.image(columns.reshape(-1, *self.shape), THUMBNAIL)
            return images.reshape(len(columns), -1) / self.top
        if not self.counts:
            return columns
        levels = columns - np.array(self.firsts)
        if (wrong := (levels < 0) | (levels >= self.counts) | (levels % 1 != 0)).any():
            row, i = np.argwhere(wrong)[0]
            first, last = self.firsts[i], self.firsts[i] + self.counts[i] - 1
            raise InputError(
                f"row {row}: {self.name} is {columns[row, i]:g}, and must be a whole number "
                f"from {first} to {last}"
            )
        hot = np.zeros((len(columns), sum(self.counts)), np.float32)
        np.put_along_axis(hot, levels.astype(int) + np.cumsum([0, *self.counts[:-1]]), 1, 1)
        return hot


@dataclass(frozen=True)
class Observer:
    parts: Sequence[Part]

    @classmethod
    def of(cls, space: spaces.Space) -> "Observer":
        if not (parts := tuple(_parts(space, ()))):
            raise InputError("its observations are empty")
        return cls(parts)

    @classmethod
    def from_list(cls, stored: list[dict[str, Any]]) -> "Observer":
        return cls([Part(**part) for part in stored])

    def to_list(self) -> list[dict[str, Any]]:
        return [asdict(part) for part in self.parts]

    @cached_property
    def screen(self) -> Screen | None:
        part, *others = self.parts
        if others or not part.axes:
            return None
        shape = part.image(np.zeros((1, *part.shape), np.uint8), MAX_SIDE).shape[1:]
        return Screen(shape, unit=max(1, (part.top + 1) // 4))

    @property
    def plain(self) -> bool:
        """Whether an observation is a state as it is."""
        part, *others = self.parts
        return not (others or part.path or part.counts) and len(part.shape) == 1

    @property
    def width(self) -> int:
        return sum(part.size for part in self.parts)

    @cached_property
    def names(self) -> list[str]:
        return [name for part in self.parts for name in column_names(part.name, part.size)]

    @property
    def sources(self) -> np.ndarray:
        """For each entry of a vector state, the column that it comes from."""
        found, start = [], 0
        for part in self.parts:
            own = np.arange(start, start := start + part.size)
            if part.axes:  # a thumbnail goes by its first column
                own = own[:1].repeat(part.vector(np.zeros((1, part.size))).shape[1])
            found.append(own.repeat(part.counts or 1))
        return np.concatenate(found)

    def columns(self, observations: Sequence[Any]) -> np.ndarray:
        """Single observations → [B, width]."""
        arrays = [
            np.array([reduce(getitem, part.path, one) for one in observations])
            if part.path
            else np.array(observations)
            for part in self.parts
        ]
        return _join(arrays, len(observations))

    def read(self, given: Any) -> tuple[np.ndarray, bool]:
        """An observation or a batch of them → [B, width], and whether it was a batch."""
        try:
            arrays = [np.asarray(reduce(getitem, part.path, given)) for part in self.parts]
        except (LookupError, TypeError):
            wanted = ", ".join(part.name for part in self.parts)
            raise InputError(f"an observation must have the parts {wanted}") from None
        batch = arrays[0].shape[: arrays[0].ndim > len(self.parts[0].shape)]
        for part, array in zip(self.parts, arrays, strict=True):
            if array.shape != (shape := (*batch, *part.shape)):
                raise InputError(f"observation: {part.name} has shape {array.shape}, not {shape}")
            if part.axes and not part.floats and array.dtype.kind == "f" and (array % 1).any():
                raise InputError(f"observation: {part.name} is scaled, and images must not be")
        return _join(arrays, math.prod(batch)), bool(batch)

    def states(self, columns: np.ndarray) -> np.ndarray:
        """[B, width] → [B, D], or with a `screen` [B, H, W, C]. Categories become one-hot."""
        if self.screen:
            (part,) = self.parts
            return part.image(columns.reshape(-1, *part.shape), MAX_SIDE)
        blocks = np.split(columns, np.cumsum([part.size for part in self.parts[:-1]], 0, int), 1)
        vectors = [part.vector(block) for part, block in zip(self.parts, blocks, strict=True)]
        return np.concatenate(vectors, 1, dtype=np.float32)


def column_names(name: str, size: int) -> list[str]:
    return [name] if size == 1 else [f"{name}[{i}]" for i in range(size)]


def _join(arrays: list[np.ndarray], count: int) -> np.ndarray:
    flat = [array.reshape(count, -1) for array in arrays]
    return flat[0] if len(flat) == 1 else np.concatenate(flat, 1, dtype=np.float32)


def _parts(space: spaces.Space, path: tuple[str | int, ...]) -> Iterator[Part]:
    match space:
        case spaces.Dict():
            for key, inner in space.spaces.items():
                yield from _parts(inner, (*path, key))
        case spaces.Tuple():
            for i, inner in enumerate(space.spaces):
                yield from _parts(inner, (*path, i))
        case spaces.Discrete():
            yield Part(path, (), [int(space.n)], [int(space.start)])
        case spaces.MultiDiscrete():
            yield Part(path, space.shape, space.nvec.ravel().tolist(), space.start.ravel().tolist())
        case spaces.MultiBinary():
            yield Part(path, space.shape)
        case spaces.Box():
            yield _box(space, path)
        case _:
            raise InputError(
                f"{'.'.join(map(str, path)) or 'its observation'} is a {type(space).__name__}, not "
                "numbers; leave it out or encode it with a wrapper, such as FilterObservation"
            )


def _box(space: spaces.Box, path: tuple[str | int, ...]) -> Part:
    """Images are [H, W], [H, W, C], [C, H, W] or [frames, H, W, C], and between 0 and 255."""
    shape, top, floats = space.shape, float(space.high.max()), space.low.dtype.kind == "f"
    layouts = {2: (0, 1), 3: (0, 1, 2), 4: (1, 2, 0, 3)}
    axes = layouts.get(len(shape), ())
    if len(shape) == 3 and shape[0] < shape[2]:
        axes = (1, 2, 0)
    large = axes and min(shape[axis] for axis in axes[:2]) >= MIN_SIDE
    # Floats in two dimensions are more often a table, such as one row for each vehicle.
    bright = top in (1, 255) and len(shape) > 2 if floats else 1 <= top <= 255
    if not (large and bright and space.low.min() >= 0):
        return Part(path, shape)
    gain = 255 if floats and top == 1 else 1
    return Part(path, shape, axes=axes, top=int(top) * gain, gain=gain, floats=floats)

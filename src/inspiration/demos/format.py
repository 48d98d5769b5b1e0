"""Demonstrations, and the `.npz` file that holds them. See docs/formats.md."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from inspiration.demos import mapped
from inspiration.errors import InputError
from inspiration.files import atomic

FORMAT_VERSION = 1
MAX_BYTES = 4 * 2**30  # unpacked, of what is read into memory


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"holds {size:,} bytes, past the limit of {MAX_BYTES:,}; save fewer episodes"
        )


def evenly(rows: np.ndarray, most: int) -> np.ndarray:
    """At most so many of `rows`, evenly spaced."""
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)]


@dataclass(frozen=True)
class Demonstrations:
    """Episodes laid end to end. An episode of L states holds L - 1 transitions."""

    observations: np.ndarray  # [states, ...]: vectors, images, or the newest frame of each stack
    episode_lengths: np.ndarray  # [episodes], in states
    terminated: np.ndarray | None = None  # [episodes]: ended by the task, not by a time limit
    returns: np.ndarray | None = None  # [episodes]: for information, never for training
    actions: np.ndarray | None = None  # [transitions, ...]: for k-means, `bc` and `gail` alone
    rewards: np.ndarray | None = None  # [transitions]: only kept, so that converting loses nothing
    column_names: Sequence[str] | None = None

    def __post_init__(self) -> None:
        for name, given in self._arrays().items():
            object.__setattr__(self, name, array := np.asarray(given))
            if array.dtype.kind not in "biuf":
                raise InputError(f"`{name}` holds {array.dtype}, not numbers")
            if array.dtype.kind == "f" and not (finite := np.isfinite(array)).all():
                place = [int(i) for i in np.unravel_index(finite.argmin(), array.shape)]
                raise InputError(
                    f"`{name}`{place} is {array[*place]}; fill it in, or drop its episode"
                )
        if self.observations.ndim == 1:  # each state is one number
            object.__setattr__(self, "observations", self.observations[:, None])
        if not (self.observations.ndim and self.observations.size):
            raise InputError("holds no states; record or export it again")
        self._check_episodes()
        if self.column_names is not None:
            object.__setattr__(self, "column_names", names := list(map(str, self.column_names)))
            if self.observations.shape[1:] != (len(names),):
                raise InputError(f"{len(names)} `column_names` for {self.observations.shape[1:]}")

    def _check_episodes(self) -> None:
        lengths = self.episode_lengths
        if lengths.ndim != 1 or not len(lengths) or (lengths % 1).any():
            raise InputError("`episode_lengths` must list one whole number an episode")
        object.__setattr__(self, "episode_lengths", lengths.astype(np.int64))
        if lengths.min() < 2:
            raise InputError(f"episode {lengths.argmin()} has fewer than two states; drop it")
        if self.episode_lengths.sum() != len(self.observations):
            raise InputError(
                f"`episode_lengths` adds up to {self.episode_lengths.sum()} states, "
                f"but `observations` has {len(self.observations)}"
            )
        for name, each in ("terminated", self.terminated), ("returns", self.returns):
            if each is not None and each.shape != lengths.shape:
                raise InputError(f"`{name}` has shape {each.shape} for {len(lengths)} episodes")
        for name, each in ("actions", self.actions), ("rewards", self.rewards):
            if each is not None and each.shape[:1] != (self.transitions,):
                raise InputError(
                    f"`{name}` has shape {each.shape} for {self.transitions} transitions"
                )

    @property
    def episodes(self) -> int:
        return len(self.episode_lengths)

    @property
    def transitions(self) -> int:
        return len(self.observations) - self.episodes

    @property
    def last_rows(self) -> np.ndarray:
        """The row of each episode's last state."""
        return self.episode_lengths.cumsum() - 1

    @property
    def starts(self) -> np.ndarray:
        """The row of each transition's first state."""
        return np.delete(np.arange(len(self.observations)), self.last_rows)

    def by_episode(self, array: np.ndarray) -> list[np.ndarray]:
        """Split an array that has a row for each state, or for each transition."""
        lengths = self.episode_lengths - (len(array) == self.transitions)
        return np.split(array, lengths.cumsum()[:-1])

    def rows(self, rows: np.ndarray) -> np.ndarray:
        """`observations[rows]`, leaving nothing of a large file in this process's memory."""
        taken = self.observations[rows]
        mapped.release(self.observations)
        return taken

    def digest(self) -> str:
        digest = hashlib.sha256("\n".join(self.column_names or ()).encode())
        for array in self._arrays().values():
            for part in () if array is None else mapped.parts(array):
                digest.update(np.ascontiguousarray(part).data)
        return digest.hexdigest()

    def states_only(self, count: int) -> "Demonstrations":
        """All that an imitator may see of the first `count` episodes."""
        lengths = self.episode_lengths[:count]
        terminated = None if self.terminated is None else self.terminated[:count]
        return Demonstrations(self.observations[: lengths.sum()], lengths, terminated)

    def info(self) -> dict[str, Any]:
        return {
            "episodes": self.episodes,
            "transitions": self.transitions,
            "observation_shape": list(self.observations.shape[1:]),
            "column_names": self.column_names,
            "has_actions": self.actions is not None,
            "shortest_episode": int(self.episode_lengths.min()) - 1,
            "longest_episode": int(self.episode_lengths.max()) - 1,
            "terminated_episodes": None
            if self.terminated is None
            else int(np.count_nonzero(self.terminated)),
            "return_mean": None if self.returns is None else float(self.returns.mean()),
        }

    def save(self, path: Path | str) -> None:
        """As our own `.npz`. `save_demos` writes the other formats."""
        arrays: dict[str, Any] = self._arrays()
        if self.column_names:
            arrays["column_names"] = self.column_names
        with atomic(Path(path)) as file:
            np.savez(file, allow_pickle=False, format_version=FORMAT_VERSION, **arrays)

    def _arrays(self) -> dict[str, np.ndarray]:
        return {k: v for k, v in vars(self).items() if v is not None and k != "column_names"}

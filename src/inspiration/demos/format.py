"""Demonstrations, and the `.npz` file that holds them. See docs/formats.md."""

import hashlib
import zipfile
import zlib
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from inspiration.demos import mapped
from inspiration.envs.base import BatchEnv
from inspiration.errors import InputError, naming
from inspiration.files import atomic, check_version

FORMAT_VERSION = 1
MAX_BYTES = 4 * 2**30  # unpacked, of what is read into memory


@dataclass(frozen=True)
class Demonstrations:
    """Episodes laid end to end. An episode of L states holds L - 1 transitions."""

    observations: np.ndarray  # [states, ...]: vectors, images, or the newest frame of each stack
    episode_lengths: np.ndarray  # [episodes], in states
    terminated: np.ndarray | None = None  # [episodes]: ended by the task, not by a time limit
    returns: np.ndarray | None = None  # [episodes]: for information, never for training
    actions: np.ndarray | None = None  # [transitions, ...]: only to fit a k-means action set

    def __post_init__(self) -> None:
        for name, given in self._arrays().items():
            object.__setattr__(self, name, array := np.asarray(given))
            if array.dtype.kind not in "biuf":
                raise InputError(f"`{name}` holds {array.dtype}, not numbers")
            if array.dtype.kind == "f" and not (finite := np.isfinite(array)).all():
                place = [int(i) for i in np.unravel_index(finite.argmin(), array.shape)]
                raise InputError(f"`{name}`{place} is {array[*place]}")
        lengths = self.episode_lengths
        if self.observations.ndim < 2:
            raise InputError(f"`observations` has shape {self.observations.shape}, not [states, D]")
        if lengths.ndim != 1 or not len(lengths) or (lengths % 1).any():
            raise InputError("`episode_lengths` must list one whole number an episode")
        object.__setattr__(self, "episode_lengths", lengths.astype(np.int64))
        if lengths.min() < 2:
            raise InputError(f"episode {lengths.argmin()} has fewer than two states")
        if self.episode_lengths.sum() != len(self.observations):
            raise InputError(
                f"`episode_lengths` adds up to {self.episode_lengths.sum()} states, "
                f"but `observations` has {len(self.observations)}"
            )
        for name, each in ("terminated", self.terminated), ("returns", self.returns):
            if each is not None and each.shape != lengths.shape:
                raise InputError(f"`{name}` has shape {each.shape} for {len(lengths)} episodes")
        if self.actions is not None and self.actions.shape[:1] != (self.transitions,):
            raise InputError(
                f"`actions` has shape {self.actions.shape} for {self.transitions} transitions"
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

    def rows(self, rows: np.ndarray) -> np.ndarray:
        """`observations[rows]`, leaving nothing of a large file in this process's memory."""
        taken = self.observations[rows]
        mapped.release(self.observations)
        return taken

    def digest(self) -> str:
        digest = hashlib.sha256()
        for array in self.observations, self.episode_lengths, self.terminated:
            for part in () if array is None else mapped.parts(array):
                digest.update(np.ascontiguousarray(part).data)
        return digest.hexdigest()

    def as_seen_in(self, env: BatchEnv) -> "Demonstrations":
        """Refuse states that cannot be this environment's, and put its images in their one form."""
        frames = self.observations
        if frames.shape[1:] == env.states.shape[1:]:
            frames = env.frames(frames)
        if (shape := frames.shape[1:]) != env.frame_shape:
            raise InputError(f"its states have shape {shape}, and {env.id}'s {env.frame_shape}")
        if not env.screen:
            return self
        top = env.observation_space.high.max()
        for part in mapped.parts(frames):
            if part.min() < 0 or part.max() > top or (part.dtype.kind == "f" and (part % 1).any()):
                raise InputError(
                    f"its images hold {part.dtype} from {part.min()} to {part.max()}, and "
                    f"{env.id}'s whole numbers from 0 to {top}; store them unscaled, as uint8"
                )
        return replace(self, observations=frames.astype(np.uint8, copy=False))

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
            "has_actions": self.actions is not None,
            "shortest_episode": int(self.episode_lengths.min()) - 1,
            "longest_episode": int(self.episode_lengths.max()) - 1,
            "return_mean": None if self.returns is None else float(self.returns.mean()),
        }

    def save(self, path: Path | str) -> None:
        with atomic(Path(path)) as file:
            np.savez(file, allow_pickle=False, format_version=FORMAT_VERSION, **self._arrays())

    def _arrays(self) -> dict[str, np.ndarray]:
        return {name: array for name, array in vars(self).items() if array is not None}


def load_demos(path: Path | str) -> Demonstrations:
    """Read a demonstration file. Nothing in it is ever unpickled."""
    with naming(path), Path(path).open("rb") as file:
        try:
            return _read(np.lib.npyio.NpzFile(file, allow_pickle=False), file)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InputError(f"not an .npz file, or a damaged one ({error})") from error


def _read(archive: np.lib.npyio.NpzFile, file: BinaryIO) -> Demonstrations:
    assert archive.zip is not None
    frames = mapped.frames(archive.zip, "observations.npy", file)
    size = sum(member.file_size for member in archive.zip.infolist())
    size -= 0 if frames is None else frames.nbytes
    if size > MAX_BYTES:
        raise InputError(f"unpacks to {size:,} bytes, past the limit of {MAX_BYTES:,}")
    if "format_version" in archive:  # a file made with plain `np.savez` needs none
        check_version(_member(archive, "format_version").tolist(), FORMAT_VERSION)
    for key in "observations", "episode_lengths":
        if key not in archive:
            raise InputError(f"has no `{key}`; its keys are {', '.join(archive.files)}")
    names = [field.name for field in fields(Demonstrations) if field.name in archive]
    arrays = {name: _member(archive, name) for name in names[1:]}
    demos = Demonstrations(_member(archive, names[0]) if frames is None else frames, **arrays)
    if frames is not None:
        mapped.verify(archive.zip, "observations.npy")
    return demos


def _member(archive: np.lib.npyio.NpzFile, name: str) -> np.ndarray:
    try:
        return np.asarray(archive[name])
    except (ValueError, MemoryError) as error:
        raise InputError(f"`{name}` is not a plain array of numbers ({error})") from error

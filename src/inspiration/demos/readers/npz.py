"""NumPy's files: ours, `imitation`'s, Stable-Baselines' and plain arrays."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO

import numpy as np

from inspiration.demos import mapped
from inspiration.demos.format import FORMAT_VERSION, Demonstrations, check_size
from inspiration.demos.readers.arrays import Shapes, from_array, join, side_by_side
from inspiration.demos.readers.rows import Rows, role
from inspiration.errors import InputError
from inspiration.files import check_version

STATES = ("observations", "obs", "states", "observation", "state")
BOUNDARIES = {"episode", "step", "terminated", "truncated", "done"}
OWN_KEYS = ("terminated", "returns", "actions", "rewards")


def read_npy(path: Path, shapes: Shapes) -> Demonstrations:
    check_size(path.stat().st_size)
    try:
        array = np.lib.format.open_memmap(path, "r")  # which holds the header to the file's size
    except ValueError as error:
        raise InputError(
            f"is damaged, or not a plain array of numbers ({error}); save episodes of different "
            "lengths with np.savez(file, *episodes)"
        ) from error
    return from_array(np.array(array), shapes)


def read_npz(path: Path, shapes: Shapes) -> Demonstrations:
    with path.open("rb") as file:
        try:
            return _Archive(file).read(shapes)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InputError(
                f"not an .npz file, or a damaged one ({error}); copy or export it again, or give "
                "it the suffix of its format: .npy, .csv or .parquet"
            ) from error


class _Archive:
    def __init__(self, file: BinaryIO) -> None:
        self._npz = np.lib.npyio.NpzFile(file, allow_pickle=False)
        self._keys, zipped = self._npz.files, self._npz.zip
        assert zipped is not None
        self._zip, self._main = zipped, next((key for key in STATES if key in self._keys), None)
        self._frames = mapped.frames(zipped, f"{self._main}.npy", file)
        size = sum(member.file_size for member in zipped.infolist())
        check_size(size - (0 if self._frames is None else self._frames.nbytes))

    def read(self, shapes: Shapes) -> Demonstrations:
        if "format_version" in self._keys:  # a file made with plain `np.savez` needs none
            check_version(self["format_version"].tolist(), FORMAT_VERSION)
        parts = [key for key in self._keys if re.match(rf"({'|'.join(STATES)})[./]", key)]
        if not (self._main or parts):
            return self._numbered(shapes)
        rows = self._rows(parts)
        if (lengths := self._lengths(rows)) is not None or BOUNDARIES & rows.extra.keys():
            return rows.demonstrations(lengths)
        if others := [k for k in self._keys if k not in (self._main, *parts) and not role(k)]:
            raise InputError(
                f"has no `episode_lengths`, and {', '.join(others)} may or may not say where "
                "episodes end; add that key, with the number of states in each"
            )
        states = from_array(rows.observations, shapes)
        if states.episodes > 1:  # the other arrays are [episodes, steps, ...] too
            rows.extra = {
                name: array.reshape(-1, *array.shape[2:]) if array.ndim > 1 else array
                for name, array in rows.extra.items()
            }
        rows.observations = states.observations
        return rows.demonstrations(states.episode_lengths)

    def __getitem__(self, key: str) -> np.ndarray:
        try:
            return np.asarray(self._npz[key])
        except (ValueError, MemoryError) as error:
            raise InputError(
                f"`{key}` is not a plain array of numbers ({error}); save it as one"
            ) from error

    def _is_pickled(self, key: str) -> bool:
        with self._zip.open(f"{key}.npy") as member:
            return b"'|O'" in member.read(128)

    def _rows(self, parts: list[str]) -> Rows:
        names = self["column_names"].tolist() if "column_names" in self._keys else None
        if self._frames is not None:
            mapped.verify(self._zip, f"{self._main}.npy")
            observations = self._frames
        elif self._main:
            observations = self[self._main]
        else:  # a dictionary's parts, as observations/KEY
            named = {re.split("[./]", key, maxsplit=1)[1]: self[key] for key in sorted(parts)}
            observations, names = side_by_side(named)
        own = "episode_lengths" in self._keys  # our format, whose other keys are the user's
        extra = {}
        for key in self._keys:
            kind = key if key in OWN_KEYS else None if own else role(key)
            if kind == "actions" and key not in ("actions", "action", "acts"):
                continue
            if kind not in (None, "unused", "index") and not self._is_pickled(key):
                array = self[key]
                extra[str(kind)] = array if kind == "actions" else array.reshape(-1)
        if own and len(extra.get("rewards", ())) not in (
            len(observations),
            len(observations) - self["episode_lengths"].size,
        ):
            extra.pop("rewards", None)
        return Rows(observations, extra, names)

    def _lengths(self, rows: Rows) -> np.ndarray | None:
        count = len(np.atleast_1d(rows.observations))
        for key in "episode_lengths", "lengths":
            if key in self._keys:
                return self[key]
        if (
            "indices" in self._keys
        ):  # `imitation`: where the actions split, each episode but the first
            flags = rows.extra.pop("terminated", None)
            if flags is not None and not flags.any():  # it is true at a time limit too
                rows.extra["terminated"] = flags
            splits = self["indices"].astype(np.int64).ravel()
            return np.diff([0, *(splits + np.arange(1, len(splits) + 1)), count])
        if "episode_starts" not in self._keys:
            return None
        if self._is_pickled("episode_starts"):
            return _lengths_by_returns(rows)
        return np.diff([0, *(1 + np.flatnonzero(self["episode_starts"].ravel()[1:count])), count])

    def _numbered(self, shapes: Shapes) -> Demonstrations:
        """One array, or one for each episode, as from `np.savez(file, *episodes)`."""
        found = [re.fullmatch(r"(arr|ep|episode|traj|trajectory|)_?(\d+)", k) for k in self._keys]
        numbers = {int(match[2]): match[0] for match in found if match}
        if len(self._keys) == 1 and self._keys != ["episode_lengths"]:
            return from_array(self[self._keys[0]], shapes)
        if not numbers or len(numbers) < len(found):
            raise InputError(
                f"has no `observations`; its keys are {', '.join(self._keys) or 'none'}. "
                "Save the states under that name"
            )
        return Demonstrations(*join([self[numbers[n]] for n in sorted(numbers)])[:2])


def _lengths_by_returns(rows: Rows) -> np.ndarray:
    """Stable-Baselines pickles `episode_starts`, so find where the rewards add up to a return."""
    unclear = InputError(
        "`episode_starts` needs pickle, and the rewards do not show where episodes end; if you "
        "trust the file, load it yourself and save that array as booleans"
    )
    rewards, returns = rows.extra.get("rewards"), rows.extra.get("returns")
    if rewards is None or returns is None or not len(returns) or not len(rewards):
        raise unclear
    totals = np.concatenate([[0], rewards.cumsum(dtype=float)])
    slack = 1e-5 * np.maximum(np.abs(returns), 1)  # the rewards are often float32
    edges = np.linspace(0, len(rewards), len(returns) + 1).astype(int)
    if len(rewards) % len(returns) == 0 and (abs(np.diff(totals[edges]) - returns) <= slack).all():
        return np.diff(edges)
    order, end, lengths = totals.argsort(), 0, []
    ranked = totals[order]
    for earned, margin in zip(returns[:-1], slack, strict=False):
        low, high = ranked.searchsorted(totals[end] + earned + np.array([-margin, margin]))
        if len(fits := order[low:high][order[low:high] > end]) != 1:
            raise unclear
        lengths.append(fits[0] - end)
        end = fits[0]
    if abs(totals[-1] - totals[end] - returns[-1]) > slack[-1]:
        raise unclear
    return np.array([*lengths, len(rewards) - end])

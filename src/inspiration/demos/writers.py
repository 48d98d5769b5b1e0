"""Writing demonstrations as a table or a Minari dataset."""

import os
import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from inspiration.demos.format import FORMAT_VERSION, Demonstrations
from inspiration.demos.readers import Source, load_demos
from inspiration.demos.readers.rows import role
from inspiration.envs.observer import column_names
from inspiration.errors import InputError, naming
from inspiration.files import atomic

if TYPE_CHECKING:
    import pyarrow as pa

SUFFIXES = (".npz", ".csv", ".parquet", "")


def check_target(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"{path}: end its name in .npz, .csv or .parquet, or give it no suffix for Minari"
        )
    if os.path.lexists(path):
        raise InputError(f"{path}: is there already; choose another name, or delete it")


def save_demos(source: Source, path: Path | str) -> Demonstrations:
    """Write a new .npz, .csv or .parquet file, or without a suffix a Minari dataset."""
    check_target(path := Path(path))
    demos, suffix = load_demos(source), path.suffix.lower()
    with naming(path):
        if suffix == ".npz":
            demos.save(path)
        elif suffix:
            from pyarrow import csv, parquet

            table = _table(demos)
            with atomic(path) as file:
                (csv.write_csv if suffix == ".csv" else parquet.write_table)(table, file)
        else:
            _write_minari(demos, path)
    return demos


def _table(demos: Demonstrations) -> "pa.Table":
    """A state a row. An episode's last has no action and no reward."""
    import pyarrow as pa

    states, lengths = demos.observations, demos.episode_lengths
    if states.ndim > 2:
        raise InputError(f"states of shape {states.shape[1:]} fit no table; use .npz or Minari")
    last = np.zeros(len(states), bool)
    last[demos.last_rows] = True
    names = ["episode", *map(_plain, demos.column_names or column_names("state", states.shape[1]))]
    columns = [np.arange(demos.episodes).repeat(lengths), *states.T]
    for name, steps in ("action", demos.actions), ("reward", demos.rewards):
        if steps is not None:
            padded = np.zeros((len(states), steps[0].size), steps.dtype)
            padded[~last] = steps.reshape(len(steps), -1)
            names += column_names(name, padded.shape[1])
            columns += [pa.array(column, mask=last) for column in padded.T]
    if demos.terminated is not None:
        names.append("terminated")
        columns.append(last & (demos.terminated != 0).repeat(lengths))
    if demos.returns is not None:
        names.append("return")
        columns.append(pa.array(demos.returns.repeat(lengths), mask=~last))
    return pa.table(columns, names)


def _plain(name: str) -> str:
    """A name that reads back as a state's, and that no spreadsheet takes for a formula."""
    name = " ".join(name.split())
    return f"state.{name}" if role(name) or not re.match(r"[^\W\d]", name) else name


def _write_minari(demos: Demonstrations, path: Path) -> None:
    import minari
    from minari.data_collector import EpisodeBuffer
    from minari.dataset.minari_storage import MinariStorage

    from inspiration.demos.readers.minari import NOTE

    rewards = np.zeros(demos.transitions) if demos.rewards is None else demos.rewards
    terminated = np.zeros(demos.episodes) if demos.terminated is None else demos.terminated
    actions: Any = [{}] * demos.episodes
    if demos.actions is not None:
        actions = demos.by_episode(demos.actions)
    episodes = []
    each = demos.by_episode(demos.observations), actions, demos.by_episode(rewards), terminated
    for states, taken, paid, ended in zip(*each, strict=True):
        last: Any = np.arange(len(paid)) == len(paid) - 1
        flags = {"terminations": last & bool(ended), "truncations": last & (not ended)}
        episodes.append(EpisodeBuffer(observations=states, actions=taken, rewards=paid, **flags))
    note = {
        "format_version": FORMAT_VERSION,
        "unknown": [name for name in ("rewards", "terminated") if getattr(demos, name) is None],
        "returns": None if demos.returns is None else demos.returns.tolist(),
        "column_names": demos.column_names,
    }
    name = re.sub(r"[^-\w]", "_", path.name)
    name += "" if re.search(r".-v\d+$", name) else "-v0"
    (draft := path.with_name(f".{path.name}.{os.getpid()}.tmp")).mkdir(parents=True)
    try:
        both = _space(demos.observations), _space(demos.actions)
        storage = MinariStorage.new(draft.absolute() / "data", *both, jpeg_encoding=False)
        storage.update_episodes(episodes)
        about = {"dataset_id": name, "minari_version": minari.__version__, NOTE: note}
        storage.update_metadata(about)
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _space(array: np.ndarray | None) -> spaces.Space:
    """The narrowest that the recording itself vouches for."""
    if array is None:
        return spaces.Dict({})
    shape, kind = array.shape[1:], array.dtype.kind
    if kind == "f":
        return spaces.Box(-np.inf, np.inf, shape, array.dtype.type)
    if kind == "b":
        return spaces.MultiBinary(shape or 1)
    low, high = (0, 255) if array.dtype == np.uint8 else (min(0, int(array.min())), array.max())
    if not shape:
        return spaces.Discrete(int(array.max()) - low + 1, start=low)
    return spaces.Box(low, int(high), shape, array.dtype.type)

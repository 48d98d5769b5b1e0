"""Minari datasets."""

from pathlib import Path
from typing import Any

import numpy as np
from minari.dataset.minari_storage import MinariStorage

from inspiration.demos.format import FORMAT_VERSION, Demonstrations, check_size
from inspiration.demos.readers.arrays import join
from inspiration.demos.readers.rows import Rows
from inspiration.envs.observer import Observer
from inspiration.errors import InputError
from inspiration.files import check_version, read_json

NOTE = "inspiration"  # the key of the metadata that says what Minari's own fields cannot


def read_minari(data: Path) -> Demonstrations:
    metadata = read_json(data / "metadata.json")
    # Without the spaces Minari makes the environment that the file names, which runs its code.
    if not (isinstance(metadata, dict) and {"observation_space", "action_space"} <= set(metadata)):
        raise InputError(
            "metadata.json gives no `observation_space` and `action_space`; add them, or load "
            "the dataset yourself and pass its arrays to inspiration.save_demos"
        )
    note = metadata.get(NOTE, {"format_version": FORMAT_VERSION})
    check_version(note.get("format_version"), FORMAT_VERSION)
    try:
        episodes = _episodes(MinariStorage.read(data))
    except InputError:
        raise
    except (ValueError, LookupError, OSError, AssertionError, NotImplementedError) as error:
        raise InputError(f"is damaged or cut short ({error!r}); copy or export it again") from error

    observations, lengths, names = join([episode.pop("observations") for episode in episodes])
    extra = {
        "terminated": np.array([episode["terminations"][-1:].any() for episode in episodes]),
        "rewards": np.concatenate([episode["rewards"] for episode in episodes]),
    }
    if isinstance(episodes[0]["actions"], np.ndarray):
        extra["actions"] = np.concatenate([episode["actions"] for episode in episodes])
    if note.get("returns"):
        extra["returns"] = np.array(note["returns"])
    extra = {name: array for name, array in extra.items() if name not in note.get("unknown", ())}
    return Rows(observations, extra, names or note.get("column_names")).demonstrations(lengths)


def _episodes(storage: MinariStorage) -> list[dict[str, Any]]:
    count, observer = storage.total_episodes, Observer.of(storage.observation_space)
    sizes = (part.size * (1 if part.axes else 4) for part in observer.parts)
    check_size((storage.total_steps + count) * sum(sizes))
    return [episode | {"infos": None} for episode in storage.get_episodes(range(count))]

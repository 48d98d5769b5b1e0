"""Reading demonstrations from wherever people keep them. Nothing is ever unpickled.

Each reader is imported by name on first use: their libraries are slow to import, and a change to
one must not retrain a study.
"""

import importlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from inspiration.demos.format import Demonstrations
from inspiration.demos.readers.arrays import Shapes, from_memory
from inspiration.errors import InputError, naming

Source = Demonstrations | Path | str | np.ndarray | Sequence[Any] | Mapping[str, Any]

TEXT = (".csv", ".tsv", ".txt")
PICKLES = (".pkl", ".pickle", ".pt", ".pth")


def load_demos(source: Source, shapes: Shapes = ()) -> Demonstrations:
    """Read a file or a directory of any format in docs/recordings.md, or take arrays in memory.

    `shapes` are those that one state may have. They tell episodes from states in a bare array.
    """
    if isinstance(source, Demonstrations):
        return source
    with naming(name_of(source)):
        if not isinstance(source, str | os.PathLike):
            return from_memory(source, shapes)
        path = Path(source).expanduser()
        if path.is_dir():
            return _directory(path)
        if not path.stat().st_size:
            raise InputError("is empty; record or export it again")
        return _file(path, shapes)


def name_of(source: Source) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "demos"


def _reader(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name}")


def _file(path: Path, shapes: Shapes) -> Demonstrations:
    suffix = path.suffix.lower()
    if suffix in TEXT:
        return _reader("text").read_text(path)
    if suffix in (".parquet", ".pq"):
        return _reader("arrow").read_parquet([path])
    if suffix == ".npy":
        return _reader("npz").read_npy(path, shapes)
    if path.name in ("main_data.hdf5", "metadata.json", "state.json"):
        return _directory(path.parent)
    if suffix in PICKLES:
        raise InputError(
            "is a pickle, and loading one can run code; if you trust it, load it yourself and "
            "pass its arrays to inspiration.save_demos"
        )
    if suffix in (".xls", ".xlsx", ".ods"):
        raise InputError("is a workbook; save its sheet as CSV")
    return _reader("npz").read_npz(path, shapes)


def _directory(path: Path) -> Demonstrations:
    for data in path / "data", path:
        if (data / "metadata.json").is_file():
            return _reader("minari").read_minari(data)
    return _reader("arrow").read_dataset(path)

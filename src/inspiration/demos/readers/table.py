"""Named columns, one state a row: what CSV, Parquet and Hugging Face datasets have in common."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from inspiration.demos.format import Demonstrations
from inspiration.demos.readers.rows import Rows, role
from inspiration.envs.observer import column_names
from inspiration.errors import InputError

Column = tuple[str | None, np.ndarray]  # None: the table has no header
UNUSED = "unused"


def is_read(name: str | None) -> bool:
    return name is None or role(name) != UNUSED


def from_columns(columns: Sequence[Column], place: Callable[[int], str]) -> Demonstrations:
    """Each array is [rows, ...], with NaN for a blank. An episode's labels are coded as numbers."""
    groups: dict[str | None, list[tuple[str, np.ndarray]]] = defaultdict(list)
    for i, (name, values) in enumerate(columns):
        kind = None if name is None else role(name)
        if kind == "index" and i and not name:
            raise InputError(f"column {i + 1} has no name; name it, or delete it")
        if kind in (None, "episode", "step"):
            _check_filled(f"column {name!r}" if name else f"column {i + 1}", values, place)
        groups[kind].append((name or "", values))
    states = groups.pop(None, None)
    if not states:
        raise InputError(f"has no column of states, only {', '.join(str(n) for n, _ in columns)}")
    extra = {}
    for kind, found in groups.items():
        if kind == "actions":
            extra[kind] = _side_by_side([values for _, values in found])
        elif len(found) == 1 or kind in ("index", "step"):
            extra[str(kind)] = found[0][1].reshape(len(found[0][1]))
        else:
            raise InputError(f"{found[0][0]!r} and {found[1][0]!r} both give its {kind}; keep one")
    observations = _side_by_side([values for _, values in states])
    names = [n for name, values in states for n in column_names(name, values[:1].size)]
    named = columns[0][0] is not None and observations.ndim <= 2
    return Rows(observations, extra, names if named else None, place).demonstrations()


def _side_by_side(arrays: list[np.ndarray]) -> np.ndarray:
    if len(arrays) == 1:
        return arrays[0]
    return np.concatenate([array.reshape(len(array), -1) for array in arrays], 1)


def _check_filled(column: str, values: np.ndarray, place: Callable[[int], str]) -> None:
    if values.dtype.kind == "f" and not (finite := np.isfinite(values)).all():
        row = int(finite.reshape(len(values), -1).all(1).argmin())
        what = "infinite" if np.isinf(values[row]).any() else "blank or NaN"
        raise InputError(f"{place(row)}, {column} is {what}; fill it in, or delete its episode")

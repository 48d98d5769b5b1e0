"""The work of each kind of cell. Each module's `work(job)` returns the cell's result.

A cell's key covers the module that does its work and all that this imports.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple


class Job(NamedTuple):
    config: dict[str, Any]
    inputs: dict[str, Path]
    out: Path
    device: Any
    watch: Callable[[int, list[dict[str, float]]], None]
    checkpoint_seconds: float | None

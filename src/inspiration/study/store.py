"""The cell store: one directory for each unit of work, named by its key."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import filelock

from inspiration.errors import InputError
from inspiration.files import digest, read_json, read_versioned, write_json

FORMAT_VERSION = 1
STAGES = ("experts", "demos", "runs")


@dataclass(frozen=True)
class Cell:
    stage: str
    job: str  # the module of `study.jobs` that does the work
    label: str
    config: dict[str, Any]
    code: dict[str, str]  # module → fingerprint
    inputs: dict[str, tuple[Path, str]] = field(default_factory=dict)  # name → file, digest
    seconds: float = 1.0  # a guess

    @cached_property
    def key(self) -> str:
        """Covers the configuration, the code and the inputs' content, and nothing else."""
        digests = {name: content for name, (_, content) in self.inputs.items()}
        text = json.dumps([self.job, self.config, self.code, digests], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Store:
    """One scale's cells. DVC keeps the stages' directories; `live` is about the present only."""

    path: Path

    @classmethod
    def of(cls, root: Path, scale: str) -> "Store":
        return cls(root / "store" / scale)

    @property
    def live(self) -> Path:
        return self.path / "live"

    def directory(self, cell: Cell) -> Path:
        return self.path / cell.stage / cell.key

    def record(self, cell: Cell) -> dict[str, Any] | None:
        """What `complete` stored, or None if the cell is not done or has lost a file."""
        path = self.directory(cell) / "cell.json"
        if not path.exists():
            return None
        record = read_versioned(path, FORMAT_VERSION)
        return record if all((path.parent / name).exists() for name in record["files"]) else None

    def complete(self, cell: Cell, result: dict[str, Any], commit: str, seconds: float) -> None:
        directory = self.directory(cell)
        outputs = sorted(p for p in directory.glob("[!.]*") if p.is_file() and p.stem != "cell")
        record = {
            "format_version": FORMAT_VERSION,
            "label": cell.label,
            "config": cell.config,
            "code": cell.code,
            "commit": commit,
            "seconds": round(seconds, 3),
            "files": {path.name: digest(path) for path in outputs},
            "result": result,
        }
        write_json(directory / "cell.json", record)

    def failure(self, cell: Cell) -> dict[str, str] | None:
        return self._note(cell, "failed")

    def fail(self, cell: Cell, cause: str, log: Path) -> None:
        write_json(self._path(cell, "failed"), {"cause": cause, "log": os.path.relpath(log)})

    def progress(self, cell: Cell) -> dict[str, Any] | None:
        return self._note(cell, "progress")

    def report_progress(self, cell: Cell, worker: str, fraction: float) -> None:
        write_json(self._path(cell, "progress"), {"worker": worker, "fraction": fraction})

    def forget_attempt(self, cell: Cell) -> None:
        for kind in "failed", "progress":
            self._path(cell, kind).unlink(missing_ok=True)

    def lock(self, name: str) -> filelock.BaseFileLock:
        """A lock that fails at once if taken, and that the system frees when its holder dies."""
        self.live.mkdir(parents=True, exist_ok=True)
        return filelock.FileLock(self.live / f"{name}.lock", blocking=False)

    @contextmanager
    def sole_launcher(self) -> Iterator[None]:
        try:
            with self.lock("launcher").acquire(timeout=1, blocking=True):  # outwaits `is_locked`
                yield
        except filelock.Timeout:
            raise InputError(f"{self.path}: another process is running this study") from None

    def is_locked(self, name: str) -> bool:
        if not (self.live / f"{name}.lock").exists():
            return False
        try:
            with self.lock(name):
                return False
        except filelock.Timeout:
            return True

    def _path(self, cell: Cell, kind: str) -> Path:
        return self.live / f"{cell.key}.{kind}.json"

    def _note(self, cell: Cell, kind: str) -> Any:
        return read_json(path) if (path := self._path(cell, kind)).exists() else None

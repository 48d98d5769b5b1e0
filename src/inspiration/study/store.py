"""The cell store: one directory for each unit of work, named by its key."""

import hashlib
import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import filelock

from inspiration.errors import InputError, naming
from inspiration.files import check_version, digest, read_csv, write_json

FORMAT_VERSION = 1
STAGES = ("experts", "demos", "runs")


@dataclass(frozen=True)
class Cell:
    stage: str
    job: str  # the module of `study.jobs` that does the work
    label: str
    config: dict[str, Any]
    code: dict[str, str]  # module → fingerprint
    inputs: dict[str, tuple[str, str]] = field(default_factory=dict)  # name → place, digest
    seconds: float = 1.0  # a guess
    kind: str = "vector"  # of task, which chooses a job's resources
    until: float = 1.0  # a run pauses at the first point of its curve past this share of its steps

    @cached_property
    def key(self) -> str:
        """Covers the configuration, the code and the inputs' content, and nothing else."""
        digests = {name: content for name, (_, content) in self.inputs.items()}
        text = json.dumps([self.job, self.config, self.code, digests], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @property
    def errand(self) -> str:
        """Names the work that is asked of a worker."""
        return f"{self.key}@{self.until:g}"

    def pauses_at(self, steps: float) -> bool:
        return self.until < 1 and steps >= self.until * self.config["steps"]


@dataclass(frozen=True)
class Store:
    """One scale's cells. DVC keeps the stages' directories; `live` is about the present only."""

    path: Path

    @classmethod
    def of(cls, root: Path, scale: str) -> "Store":
        return cls(root / "store" / scale)

    @cached_property
    def live(self) -> Path:
        return self.path / "live"

    def directory(self, cell: Cell) -> Path:
        return self.path.joinpath(cell.stage, cell.key)

    def log(self, cell: Cell) -> Path:
        return self.live / "logs" / f"{cell.key}.log"

    def record(self, cell: Cell) -> dict[str, Any] | None:
        """What `complete` stored, or None if the cell is not done, or a file is lost or torn."""
        folder = f"{self.path}/{cell.stage}/{cell.key}/"  # a Path costs more than the reading
        if not (record := read_note(folder + "cell.json")):
            return None
        with naming(folder + "cell.json"):
            check_version(record.get("format_version"), FORMAT_VERSION)
        with suppress(FileNotFoundError):
            for name, size in (dict.fromkeys(record["files"]) | record.get("sizes", {})).items():
                if size not in (os.stat(folder + name).st_size, None):  # noqa: PTH116
                    return None
            return record
        return None

    def complete(self, cell: Cell, result: dict[str, Any], commit: str, seconds: float) -> None:
        directory = self.directory(cell)
        outputs = sorted(p for p in directory.rglob("[!.]*") if p.is_file() and p.stem != "cell")
        record = {
            "format_version": FORMAT_VERSION,
            "label": cell.label,
            "config": cell.config,
            "code": cell.code,
            "commit": commit,
            "seconds": round(seconds, 3),
            "files": {path.name: digest(path) for path in outputs if path.parent == directory},
            "sizes": {str(path.relative_to(directory)): path.stat().st_size for path in outputs},
            "result": result,
        }
        write_json(directory / "cell.json", record)

    def curve(self, cell: Cell) -> list[dict[str, str]]:
        """As of the run's last checkpoint."""
        path = self.directory(cell) / "curve.csv"
        return read_csv(path) if path.exists() else []

    def outcome(self, cell: Cell) -> float | None:
        """The cell's return at `until`, or NaN for none, if it has got that far."""
        for point in self.curve(cell) if cell.until < 1 else ():
            if cell.pauses_at(int(point["env_steps"])):
                return float(point["return_mean"])
        record = self.record(cell)
        return record["result"].get("return_mean", math.nan) if record else None

    def has_ended(self, cell: Cell) -> bool:
        return self.outcome(cell) is not None or bool(self.failure(cell))

    def failure(self, cell: Cell) -> dict[str, str] | None:
        return read_note(self._note(cell, "failed"))

    def fail(self, cell: Cell, cause: str, log: Path | None = None) -> None:
        """`log` is by default the cell's own."""
        place = os.path.relpath(log or self.log(cell), self.path)
        write_json(Path(self._note(cell, "failed")), {"cause": cause, "log": place})

    def explain(self, cell: Cell) -> str | None:
        """Why the cell failed, and where to read more."""
        if not (failure := self.failure(cell)):
            return None
        return f"{cell.label}: {failure['cause']} (log: {self.path / failure['log']})"

    def progress(self, cell: Cell) -> float | None:
        """The share that is done, or None if this attempt has not begun."""
        return read_note(self._note(cell, "progress"))

    def report_progress(self, cell: Cell, fraction: float) -> None:
        write_json(Path(self._note(cell, "progress")), fraction)

    def forget_attempt(self, cell: Cell) -> None:
        for kind in "failed", "progress":
            Path(self._note(cell, kind)).unlink(missing_ok=True)

    def lock(self, name: str) -> filelock.BaseFileLock:
        """A lock that fails at once if taken, and that the system frees when its holder dies."""
        with naming(self.live):
            self.live.mkdir(parents=True, exist_ok=True)
        return filelock.FileLock(self.live / f"{name}.lock", blocking=False)

    @contextmanager
    def sole_launcher(self, name: str = "launcher") -> Iterator[None]:
        try:
            held = self.lock(name).acquire(timeout=1, blocking=True)  # outwaits `is_locked`
        except filelock.Timeout:
            raise InputError(f"{self.path}: another process is running this study") from None
        with held:
            yield

    def is_locked(self, name: str) -> bool:
        if not (self.live / f"{name}.lock").exists():
            return False
        try:
            with self.lock(name):
                return False
        except filelock.Timeout:
            return True

    def _note(self, cell: Cell, kind: str) -> str:
        return f"{self.live}/{cell.key}.{kind}.json"


def read_note(path: Path | str) -> Any:
    """JSON that is made again when it is missing, so that a torn file counts as none."""
    with suppress(FileNotFoundError, ValueError), open(path, "rb") as file:  # noqa: PTH123
        return json.loads(file.read())
    return None

"""`params.yaml`: the scale, and where and how its cells run. See docs/cluster.md."""

import math
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt

from inspiration.runs.config import Device
from inspiration.settings import Settings, read_yaml
from inspiration.study.spec import Name, Overrides

WARNING_MINUTES = 2  # before its time limit, a job checkpoints and requeues itself


def _minutes(given: Any) -> int:
    """Read a time limit as sbatch does."""
    if not re.fullmatch(r"(\d+-)?\d+(:\d+){0,2}", text := str(given).strip()):
        raise ValueError(f"{given!r} is not minutes, hours:minutes:seconds or days-hours")
    days, _, clock = text.rpartition("-")
    parts = [int(part) for part in clock.split(":")]
    units = (3600, 60, 1) if days or len(parts) == 3 else (60, 1)
    seconds = int(days or 0) * 86_400 + sum(n * unit for n, unit in zip(parts, units, strict=False))
    if (minutes := math.ceil(seconds / 60)) <= 2 * WARNING_MINUTES:
        raise ValueError(f"{given!r} is {minutes} minutes to SLURM, and a job needs 5 or more")
    return minutes


def _memory(given: Any) -> str:
    if not (found := re.fullmatch(r"(\d+) ?([MGT])(I?B)?", str(given).strip().upper())):
        raise ValueError(f"{given!r} is not a whole number with a unit, such as 4G or 500M")
    return found[1] + found[2]


def _word(given: Any) -> Any:
    """sbatch has no quoting for these characters."""
    if isinstance(given, str) and (not given.isprintable() or "\\" in given):
        raise ValueError(f"{given!r} holds a line break, a backslash or the like")
    return str(given) if isinstance(given, int) else given


def _lines(given: Any) -> Any:
    return given.splitlines() if isinstance(given, str) else given


Word = Annotated[str, BeforeValidator(_word)]


class Resources(Settings):
    """What one job asks for. None leaves it to the cluster."""

    partition: Word | None = None
    account: Word | None = None
    qos: Word | None = None
    constraint: Word | None = None
    time: Annotated[int, BeforeValidator(_minutes)] = 240
    memory: Annotated[str, BeforeValidator(_memory)] | None = None
    cores: PositiveInt = 1  # each runs a cell
    gpus: NonNegativeInt = 0
    concurrency: PositiveInt = 200  # jobs at once
    pack_minutes: Annotated[float, Field(ge=0)] = 15  # shorter cells share a job
    requeues: NonNegativeInt = 20  # times that a job may reach its limit and go on
    setup: Annotated[list[str], BeforeValidator(_lines)] = Field(default_factory=list)


class Slurm(Settings):
    """Later entries win: `default`, the kind of task, the stage."""

    scratch: Path | None = None
    default: Resources | None = None
    vector: Resources | None = None
    minatar: Resources | None = None
    atari: Resources | None = None
    experts: Resources | None = None
    demos: Resources | None = None
    runs: Resources | None = None

    def resources(self, kind: str, stage: str) -> Resources:
        given: dict[str, Any] = {}
        for layer in filter(None, [self.default, getattr(self, kind), getattr(self, stage)]):
            given |= layer.model_dump(exclude_unset=True)
        return Resources(**given)


class Params(Settings):
    scale: Name
    settings: Overrides  # for every imitator and control, over the scale's own
    executor: Literal["local", "slurm"] = "local"
    workers: PositiveInt | Literal["auto"] = "auto"
    device: Device = "auto"
    checkpoint_seconds: PositiveFloat | None = None
    slurm: Slurm = Slurm()

    def slots(self, kind: str, stage: str) -> int:
        """How many such cells can run at once."""
        if self.executor == "slurm":
            resources = self.slurm.resources(kind, stage)
            return resources.cores * resources.concurrency
        return allotted_cores() if self.workers == "auto" else self.workers


def read_params(root: Path) -> Params:
    return read_yaml(root / "params.yaml", Params)


def allotted_cores() -> int:
    """Not every cluster confines a job to its cores, so the allocation counts too."""
    seen = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    allotted = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE")
    return min(seen, int(allotted or seen))

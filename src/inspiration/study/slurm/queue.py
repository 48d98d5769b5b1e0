"""What has been submitted from a store, and what SLURM says of it.

`squeue` is the only source, as not every cluster has the accounting database behind `sacct`.
"""

import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from inspiration.errors import InputError
from inspiration.files import write_json
from inspiration.study.store import Store, read_note

# A job that ends in one of these states was not at fault.
INTERRUPTED = {"COMPLETED", "BOOT_FAIL", "NODE_FAIL", "PREEMPTED", "TIMEOUT"}
ENDED = INTERRUPTED | {"CANCELLED", "DEADLINE", "FAILED", "OUT_OF_MEMORY"}


class SlurmError(InputError):
    """A SLURM command failed, perhaps only because the controller is busy."""


class Task(NamedTuple):
    id: str
    state: str

    @property
    def alive(self) -> bool:
        return self.state not in ENDED


@dataclass(frozen=True)
class Array:
    """It is noted before it is submitted, and SLURM carries its `name` as the jobs' comment.

    So a launcher that is killed at any moment leaves no job that the next cannot find.
    """

    name: str
    group: str  # whose concurrency it counts against
    concurrency: int
    packs: list[list[str]]  # each task's errands

    def note(self, store: Store) -> None:
        write_json(folder(store) / f"{self.name}.json", asdict(self))

    def forget(self, store: Store) -> None:
        (folder(store) / f"{self.name}.json").unlink(missing_ok=True)


def folder(store: Store) -> Path:
    return store.live / "jobs"


def job_name(store: Store) -> str:
    return f"inspire-{store.path.name}"


def noted_arrays(store: Store) -> list[Array]:
    return [Array(**note) for path in folder(store).glob("*.json") if (note := read_note(path))]


def tasks(store: Store) -> dict[tuple[str, int], Task]:
    """By array and index. SLURM forgets a job some minutes after it ends."""
    listing = "--all", "--noheader", "--array", "--states=all", "--format=%i %T %k"
    found = {}
    for line in command("squeue", "--me", f"--name={job_name(store)}", *listing).splitlines():
        job, state, comment = line.split(" ", 2)
        index = job.partition("_")[2] or "0"  # an array of one is a plain job
        found[comment, int(index)] = Task(job, state)
    return found


def queued(store: Store) -> set[str]:
    """The errands of every live job."""
    if not (arrays := noted_arrays(store)):
        return set()
    alive = {place for place, task in tasks(store).items() if task.alive}
    packs = (pack for a in arrays for i, pack in enumerate(a.packs) if (a.name, i) in alive)
    return {errand for pack in packs for errand in pack}


def command(*words: str) -> str:
    try:
        return subprocess.run(words, capture_output=True, text=True, check=True).stdout
    except FileNotFoundError:
        raise InputError(f"params.yaml: executor is slurm, but there is no {words[0]}") from None
    except subprocess.CalledProcessError as error:
        raise SlurmError(f"{words[0]} failed: {error.stderr.strip()}") from None

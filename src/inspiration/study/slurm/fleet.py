"""Keeping every unfinished cell in exactly one live job."""

import itertools
import sys
import time
import uuid
from collections import Counter, defaultdict
from typing import Self

from inspiration.study.params import Slurm
from inspiration.study.slurm import queue, submit
from inspiration.study.slurm.queue import Array, SlurmError, Task
from inspiration.study.store import Cell, Store
from inspiration.study.worker import Orders

# The controller is asked less often as a launch goes on, but well within the 300 s for which it
# remembers an ended job by default.
POLL_SECONDS = (0.5, 30.0)
PATIENCE_SECONDS = 3600  # with a controller that has stopped answering
MAX_SUBMISSIONS = 5  # of one cell, by one launcher


class Fleet:
    """It looks afresh at the store and the queue each time, so a new launcher just carries on."""

    def __init__(self, cells: list[Cell], orders: Orders, slurm: Slurm, store: Store) -> None:
        self._open = {cell.errand: cell for cell in cells}
        self._orders, self._slurm, self._store = orders, slurm, store
        self._limit, self._submissions = submit.array_limit(), Counter[str]()
        self._jobs: dict[str, tuple[str, int]] = {}  # each errand's array and index
        self._began = self._due = self._answered = time.monotonic()

    def __enter__(self) -> Self:
        self._look()  # a mistake in the resources shows here, at once
        adopted = len(self._open.keys() - self._submissions.keys())
        news = f"{len(self._submissions)} cells submitted, {adopted} found in live jobs"
        print(news, file=sys.stderr)
        return self

    def __exit__(self, *_: object) -> None:
        if self._open:
            name = queue.job_name(self._store)
            print(f"The jobs go on. `scancel --me --name {name}` ends them.", file=sys.stderr)

    def busy(self) -> bool:
        """Wait a moment, and say whether there is work left."""
        time.sleep(0.25)
        if (now := time.monotonic()) >= self._due:
            self._due = now + min(POLL_SECONDS[0] + (now - self._began) / 30, POLL_SECONDS[1])
            try:
                self._look()
                self._answered = now
            except SlurmError as error:
                if now - self._answered > PATIENCE_SECONDS:
                    raise
                print(f"{error}; trying again", file=sys.stderr)
        return bool(self._open)

    def _look(self) -> None:
        store = self._store
        with store.lock("queue").acquire(blocking=True):  # searches share their store
            tasks, arrays = queue.tasks(store), queue.noted_arrays(store)
            # After the queue: a job that had ended by then has written all that it will.
            self._open = {name: c for name, c in self._open.items() if not store.has_ended(c)}
            taken, carried = Counter[str](), dict[str, tuple[str, int]]()
            for array in arrays:
                live = self._live_packs(array, tasks)
                taken[array.group] += min(array.concurrency, len(live))
                carried |= {errand: (array.name, i) for i in live for errand in array.packs[i]}
                if not live:
                    array.forget(store)
            self._settle_ended(carried, tasks)
            self._jobs = carried
            groups = defaultdict(list)
            for errand, cell in self._open.items():
                if errand not in carried:
                    groups[f"{cell.kind} {cell.stage}"].append(cell)
            for group, cells in groups.items():
                self._submit(group, cells, taken[group])

    def _live_packs(self, array: Array, tasks: dict[tuple[str, int], Task]) -> list[int]:
        found = {i: tasks.get((array.name, i)) for i in range(len(array.packs))}
        live = {i: task for i, task in found.items() if task and task.alive}
        # submitit hands a job its work after sbatch returns, and a launcher can die in between.
        empty = [
            i for i in live if not submit.paths(self._store, live[i]).submitted_pickle.exists()
        ]
        if empty:
            queue.command("scancel", *(live.pop(i).id for i in empty))
        return list(live)

    def _settle_ended(
        self, carried: dict[str, tuple[str, int]], tasks: dict[tuple[str, int], Task]
    ) -> None:
        """Fail the cells that an ended job is to blame for. The others are submitted again."""
        left = defaultdict(list)
        for errand in (self._jobs.keys() & self._open.keys()) - carried.keys():
            left[tasks.get(self._jobs[errand], Task("", "COMPLETED"))].append(self._open[errand])
        for task, cells in left.items():
            cause = f"its job {task.id} ended as {task.state}"
            if task.alive or task.state in queue.INTERRUPTED:
                cause = f"its job was interrupted {MAX_SUBMISSIONS} times"
                cells = [c for c in cells if self._submissions[c.errand] >= MAX_SUBMISSIONS]
            elif task.state != "CANCELLED":  # if none had begun, the job itself cannot run
                cells = [c for c in cells if self._store.progress(c) is not None] or cells
            log = submit.paths(self._store, task).stdout if task.id else None
            for cell in cells:
                self._store.fail(cell, cause, log)
                del self._open[cell.errand]

    def _submit(self, group: str, cells: list[Cell], taken: int) -> None:
        """SLURM throttles each array alone, so they share the concurrency that is spare."""
        resources = self._slurm.resources(cells[0].kind, cells[0].stage)
        packs, spare = submit.pack(cells, resources), max(resources.concurrency - taken, 0)
        count = -(-len(packs) // self._limit)
        lanes = min(count, spare)
        for lane in range(lanes):
            chosen = packs[lane::count]
            errands = [[cell.errand for cell in pack] for pack in chosen]
            array = Array(uuid.uuid4().hex[:12], group, (spare + lane) // lanes, errands)
            for cell in itertools.chain(*chosen):
                self._store.forget_attempt(cell)
            work = [submit.Pack(pack, self._orders) for pack in chosen]
            submit.submit(array, work, resources, self._store)
            for index, pack in enumerate(errands):
                self._submissions.update(pack)
                self._jobs |= dict.fromkeys(pack, (array.name, index))

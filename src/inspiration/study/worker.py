"""A process that runs cells in turn, so that it pays for importing PyTorch once.

It reads a cell from each line of its input, and answers with a line: null, or why the cell failed.
When its input closes, or on a signal, it checkpoints and exits.
"""

import gc
import importlib
import json
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple

from inspiration.errors import InputError
from inspiration.files import discard_drafts
from inspiration.runs.stopping import Stopped, StopRequest, stop_requests
from inspiration.study.code import PACKAGE, Sources
from inspiration.study.jobs import Job
from inspiration.study.store import Cell, Store

REPORT_SECONDS = 2.0
GRACE_SECONDS = 20.0  # for a run to reach the end of its update, and checkpoint
DIVERGED = "it diverged"
STOPPED = 75  # the exit status of a worker that was asked to stop


class Orders(NamedTuple):
    """What all cells of a launch share."""

    store: str
    code: str  # the folder that holds the snapshot
    commit: str
    device: str
    checkpoint_seconds: float | None


class Worker:
    def __init__(self, orders: Orders, stop: StopRequest) -> None:
        self._orders, self._store, self._stop = orders, Store(Path(orders.store)), stop
        self._cells: SimpleQueue[Cell] = SimpleQueue()
        self._training = False

    def serve(self) -> None:
        answers = os.fdopen(os.dup(1), "w", buffering=1)
        for guard in self._listen, self._enforce_stop:
            threading.Thread(target=guard, daemon=True).start()
        while True:
            cell = self._cells.get()
            with self._store.log(cell).open("ab") as log:
                for stream in sys.stdout, sys.stderr:
                    stream.flush()
                    os.dup2(log.fileno(), stream.fileno())
            cause = self._attempt(cell)
            if self._stop.asked:
                os._exit(STOPPED)
            print(json.dumps(cause), file=answers)
            gc.collect()  # a run's parts refer to each other, and hold its replay memory
            gc.freeze()  # what is left is libraries, which the next collection can skip

    def _listen(self) -> None:
        for line in sys.stdin:
            self._cells.put(Cell(**json.loads(line)))
        self._stop.signals.append(signal.SIGHUP)

    def _enforce_stop(self) -> None:
        while not self._stop.asked:
            time.sleep(0.05)
        time.sleep(GRACE_SECONDS if self._training else 0)
        os._exit(STOPPED)

    def _attempt(self, cell: Cell) -> str | None:
        """Wait for any other worker that has the cell, and then do what is left of it."""
        try:
            with suppress(Stopped), self._store.lock(cell.key).acquire(blocking=True):
                if self._store.outcome(cell) is None:
                    began = time.monotonic()
                    result = self._work(cell)
                    seconds = max(time.monotonic() - began, result.get("wall_seconds", 0))
                    self._store.complete(cell, result, self._orders.commit, seconds)
        except Exception as error:
            with suppress(OSError):  # the log may be on the disk that is full
                traceback.print_exc()
            return _cause(error)
        finally:
            self._training = False
        return None

    def _work(self, cell: Cell) -> dict[str, Any]:
        orders, store, reported = self._orders, self._store, 0.0
        store.report_progress(cell, store.progress(cell) or 0.0)
        for module, planned in cell.code.items():  # a user's module is not in the snapshot
            own = module.startswith(f"{PACKAGE.name}.")
            if not own and Sources().fingerprint(module) != planned:
                raise InputError(f"{module} has changed since this run was planned")
        (out := store.directory(cell)).mkdir(parents=True, exist_ok=True)
        discard_drafts(out)

        def watch(steps: int, curve: list[dict[str, float]]) -> None:
            nonlocal reported
            if not self._training:
                print(f"training from step {steps}", flush=True)
            self._training = True
            if time.monotonic() - reported > REPORT_SECONDS:
                store.report_progress(cell, steps / cell.config["steps"])
                reported = time.monotonic()
            if self._stop.asked or cell.pauses_at(curve[-1]["env_steps"]):
                print(f"stopping at step {steps}", flush=True)
                raise Stopped

        inputs = {name: store.path / place for name, (place, _) in cell.inputs.items()}
        job = Job(cell.config, inputs, out, orders.device, watch, orders.checkpoint_seconds)
        work = importlib.import_module(f"inspiration.study.jobs.{cell.job}").work
        if cell.job != "train":
            return work(job)
        from inspiration.study.ledger import record_cell  # Sacred is slow to import

        return record_cell(work, job, cell, orders.commit)


def _cause(error: BaseException) -> str:
    """PyTorch reports a failed write as a RuntimeError, raised while handling the real one."""
    if isinstance(error, RuntimeError) and isinstance(error.__context__, OSError):
        error = error.__context__
    if isinstance(error, FloatingPointError):
        return f"{DIVERGED}: {error}"
    if isinstance(error, MemoryError):
        return f"it ran out of memory: {error}"
    return f"{type(error).__name__}: {error}"


if __name__ == "__main__":
    sys.path.append(str(Path.cwd()))  # for a user's environment, after all that is installed
    with stop_requests() as request:
        Worker(Orders(*json.loads(sys.argv[1])), request).serve()

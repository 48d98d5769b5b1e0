"""Running cells on one machine's cores: the launcher's own, or those of a SLURM job."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Self

from inspiration.errors import naming
from inspiration.runs.stopping import SIGNALS, StopRequest
from inspiration.study.store import Cell, Store
from inspiration.study.worker import STOPPED, Orders

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
SIGNAL_LAG = 1.0  # seconds by which a signal to the whole job may reach a worker before the pool


class Pool:
    """A thread minds each worker, so a worker that dies fails just the cell that it had."""

    def __init__(self, cells: list[Cell], orders: Orders, size: int, stop: StopRequest) -> None:
        self._waiting, self._orders, self._stop = deque(cells), orders, stop
        self._store, self._size = Store(Path(orders.store)), min(size, len(cells))
        self._workers: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def __enter__(self) -> Self:
        threads = ThreadPoolExecutor(self._size)
        self._minders = [threads.submit(self._mind, slot) for slot in range(self._size)]
        threads.shutdown(wait=False)
        return self

    def __exit__(self, *_: object) -> None:
        """Have the workers checkpoint, and wait until the last has gone."""
        self._closed = True
        while wait(self._minders, 0.05).not_done:
            for worker in self._workers:
                assert worker.stdin
                worker.stdin.close()

    def busy(self) -> bool:
        """Wait a moment, and say whether there is work left."""
        done, working = wait(self._minders, 0.25)
        for minder in done:
            minder.result()
        return bool(working)

    @property
    def _stopping(self) -> bool:
        return self._closed or self._stop.asked

    def _mind(self, slot: int) -> None:
        """A failure may have spoilt the worker, as a CUDA error does, so a new one takes over."""
        while cell := self._next():
            with self._start(cell, slot) as worker:
                self._workers.append(worker)
                while cell and not (cause := self._run(worker, cell)):
                    cell = self._next()
            if cell and cause and not (self._stopping or self._store.has_ended(cell)):
                with naming(f"{cell.label}: {cause}; nor can that be noted in the store"):
                    self._store.fail(cell, cause)

    def _next(self) -> Cell | None:
        with suppress(IndexError):
            while not self._stopping:
                if not self._store.has_ended(cell := self._waiting.popleft()):
                    return cell
        return None

    def _start(self, first: Cell, slot: int) -> subprocess.Popen[bytes]:
        path = os.pathsep.join(filter(None, [self._orders.code, os.environ.get("PYTHONPATH")]))
        env = os.environ | ONE_THREAD | {"PYTHONPATH": path}
        if gpus := env.get("CUDA_VISIBLE_DEVICES"):  # they are dealt out in turn
            env["CUDA_VISIBLE_DEVICES"] = (names := gpus.split(","))[slot % len(names)]
        command = [sys.executable, "-P", "-m", "inspiration.study.worker", json.dumps(self._orders)]
        with naming(log := self._store.log(first)):
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("ab") as errors:
                pipe = subprocess.PIPE
                return subprocess.Popen(command, 0, None, pipe, pipe, errors, env=env)

    def _run(self, worker: subprocess.Popen[bytes], cell: Cell) -> str | None:
        """Return why the cell failed, if it did."""
        assert worker.stdin and worker.stdout
        with suppress(BrokenPipeError, ValueError):  # it has died, or been dismissed
            worker.stdin.write(json.dumps(asdict(cell)).encode() + b"\n")
        if answer := worker.stdout.readline():
            return json.loads(answer)
        status = worker.wait()
        if status == STOPPED or -status in SIGNALS:
            time.sleep(0 if self._stopping else SIGNAL_LAG)
            return "its worker was cancelled"
        if status == -signal.SIGKILL:
            return "its worker died (killed, or out of memory)"
        return f"its worker died ({signal.strsignal(-status) if status < 0 else f'exit {status}'})"

"""A worker takes cells in turn, so that it pays for importing PyTorch once."""

import importlib
import os
import shutil
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass

import filelock
import submitit

from inspiration.errors import InputError
from inspiration.study.code import PACKAGE, Sources
from inspiration.study.jobs import Job
from inspiration.study.store import Cell, Store

REPORT_SECONDS = 0.5


@dataclass
class Worker:
    store: Store
    cells: list[Cell]
    device: str
    commit: str
    launcher: int  # its process id
    gpus: str | None  # the launcher's CUDA_VISIBLE_DEVICES, which submitit blanks

    def __call__(self) -> None:
        os.environ.pop("CUDA_VISIBLE_DEVICES", None)
        if self.gpus is not None:
            os.environ["CUDA_VISIBLE_DEVICES"] = self.gpus
        for cell in self.cells:
            with suppress(filelock.Timeout), self.store.lock(cell.key):
                if not (self.store.record(cell) or self.store.failure(cell)):
                    self._attempt(cell)

    def _attempt(self, cell: Cell) -> None:
        self._report(cell, 0.0)
        began = time.monotonic()
        try:
            result = self._work(cell)
            self.store.complete(cell, result, self.commit, time.monotonic() - began)
        except Exception as error:
            traceback.print_exc()
            log = submitit.JobEnvironment().paths.stderr
            self.store.fail(cell, f"{type(error).__name__}: {error}", log)

    def _work(self, cell: Cell) -> dict:
        for module, planned in cell.code.items():  # a user's module is not in the snapshot
            if (
                not module.startswith(f"{PACKAGE.name}.")
                and Sources().fingerprint(module) != planned
            ):
                raise InputError(f"{module} has changed since this run was planned")
        out = self.store.directory(cell)
        if (out / "result.json").exists():  # it finished once, and has lost a file since
            shutil.rmtree(out)
        out.mkdir(parents=True, exist_ok=True)

        def watch(steps: int, _: object) -> None:
            if time.monotonic() - self._reported > REPORT_SECONDS:
                self._report(cell, steps / cell.config["steps"])

        inputs = {name: path for name, (path, _) in cell.inputs.items()}
        job = Job(cell.config, inputs, out, self.device, watch)
        work = importlib.import_module(f"inspiration.study.jobs.{cell.job}").work
        if cell.job != "train":
            return work(job)
        from inspiration.study.ledger import recorded  # Sacred is slow to import

        return recorded(work, job, cell, self.commit)

    def _report(self, cell: Cell, fraction: float) -> None:
        try:
            os.kill(self.launcher, 0)
        except ProcessLookupError:
            sys.exit("the launcher is gone")
        self.store.report_progress(cell, submitit.JobEnvironment().job_id, fraction)
        self._reported = time.monotonic()

"""Running a stage's cells on local workers, through submitit."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import submitit

from inspiration.errors import InputError
from inspiration.study.graph import Graph
from inspiration.study.plan import frozen_commit, snapshots
from inspiration.study.progress import Display, worker_count
from inspiration.study.spec import Params
from inspiration.study.store import Cell, Store
from inspiration.study.worker import Worker

POLL_SECONDS = 0.1
NO_TIME_LIMIT = 10**6  # minutes; submitit's own default is two


def run_stage(stage: str, survey: Callable[[], Graph], params: Params) -> Graph:
    """Try each unfinished cell of `stage` once, including those that others' results call for."""
    tried: set[str] = set()
    while True:
        graph = survey()
        (graph.store.path / stage).mkdir(parents=True, exist_ok=True)
        ready = {
            node.cell.key: node.cell
            for node in graph.nodes
            if node.stage == stage and node.cell and not node.record and node.cell.key not in tried
        }
        if not ready:
            return graph
        tried.update(ready)
        _launch(sorted(ready.values(), key=lambda cell: -cell.seconds), graph, params)


def _launch(cells: list[Cell], graph: Graph, params: Params) -> None:
    store, workers = graph.store, worker_count(params)
    for cell in cells:
        store.forget_attempt(cell)
    executor = submitit.LocalExecutor(store.live / "logs")
    executor.update_parameters(timeout_min=NO_TIME_LIMIT)
    gpus = os.environ.get("CUDA_VISIBLE_DEVICES")
    worker = Worker(store, cells, params.device, frozen_commit(store), os.getpid(), gpus)
    code = snapshots(store).resolve() / graph.plan.snapshot
    jobs: list[submitit.Job] = []
    try:
        with Display(cells, store, workers) as display:
            while (unfinished := display.refresh()) or jobs:
                ended = [job for job in jobs if job.done()]
                for job in ended:
                    jobs.remove(job)
                    _bury(job, cells, store)
                wanted = min(workers, unfinished) if display.unclaimed or not jobs else 0
                if not ended and len(jobs) < wanted:
                    with _worker_environment(code):
                        jobs.append(executor.submit(worker))
                elif not ended:
                    time.sleep(POLL_SECONDS)
    finally:
        for job in jobs:
            job.cancel()


def _bury(job: submitit.Job, cells: list[Cell], store: Store) -> None:
    """If the worker died, fail the cell that it held. Dying with none is no cell's fault."""
    if job.paths.result_pickle.exists() and job.exception() is None:
        return
    for cell in cells:
        held = (store.progress(cell) or {}).get("worker") == job.job_id
        if held and not (store.record(cell) or store.failure(cell)):
            store.fail(cell, "its worker died (killed, or out of memory)", job.paths.stderr)
            return
    raise InputError(f"a worker died outside any cell; its log is {job.paths.stderr}")


@contextmanager
def _worker_environment(code: Path) -> Iterator[None]:
    """One thread each, and the snapshot ahead of the installed package."""
    path = os.pathsep.join(filter(None, [str(code), os.environ.get("PYTHONPATH")]))
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    with submitit.core.utils.environment_variables(PYTHONPATH=path, **threads):
        yield

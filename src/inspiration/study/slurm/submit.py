"""Packing cells into jobs, and handing those to SLURM through submitit."""

import os
import re
import shlex
import signal
from dataclasses import dataclass

import submitit
from submitit.core.utils import DelayedSubmission, FailedJobError, JobPaths

from inspiration.errors import InputError
from inspiration.runs.stopping import stop_requests
from inspiration.study.params import WARNING_MINUTES, Resources, allotted_cores
from inspiration.study.pool import Pool
from inspiration.study.slurm import queue
from inspiration.study.store import Cell, Store
from inspiration.study.worker import Orders

SITE_VARIABLES = {"SLURM_CONF", "SLURM_CONF_SERVER"}


@dataclass
class Pack:
    """The work of one job, on all the cores that it is given."""

    cells: list[Cell]
    orders: Orders

    def __call__(self) -> None:
        requeue = signal.getsignal(signal.SIGUSR2)  # submitit's, which then calls `checkpoint`
        with stop_requests() as stop, Pool(self.cells, self.orders, allotted_cores(), stop) as pool:
            while pool.busy() and not stop.asked:
                pass
        if signal.SIGUSR2 in stop.signals and callable(requeue):
            requeue(signal.SIGUSR2, None)

    def checkpoint(self) -> DelayedSubmission:
        """Each cell has its own, so the job is requeued as it is."""
        return DelayedSubmission(self)


def pack(cells: list[Cell], resources: Resources) -> list[list[Cell]]:
    """Give each core of a job a cell, and then more as long as the job stays short."""
    room = 60 * min(resources.pack_minutes, resources.time / 2) * resources.cores
    packs: list[list[Cell]] = []
    load = 0.0
    for cell in cells:
        load += cell.seconds
        if not packs or (len(packs[-1]) >= resources.cores and load > room):
            packs.append([])
            load = cell.seconds
        packs[-1].append(cell)
    return packs


def array_limit() -> int:
    settings = queue.command("scontrol", "show", "config")
    limits = re.findall(r"(?:^MaxArraySize *= *|max_array_tasks=)(\d+)", settings, re.MULTILINE)
    return max(1, min(map(int, limits)))


def paths(store: Store, task: queue.Task) -> JobPaths:
    return JobPaths(queue.folder(store), task.id)


def submit(array: queue.Array, packs: list[Pack], resources: Resources, store: Store) -> None:
    folder = queue.folder(store).absolute()
    if re.search(r"[%\\\n]", str(folder)):
        raise InputError(f"{folder}: SLURM cannot keep logs in a path with %, \\ or a line break")
    executor = submitit.SlurmExecutor(folder, max_num_timeout=resources.requeues)
    snapshot = shlex.quote(packs[0].orders.code)
    executor.update_parameters(
        **resources.model_dump(include={"partition", "account", "qos", "constraint", "time"}),
        job_name=queue.job_name(store),
        comment=array.name,
        mem=resources.memory,
        cpus_per_task=resources.cores,
        gres=f"gpu:{resources.gpus}" if resources.gpus else None,
        array_parallelism=array.concurrency,
        signal_delay_s=60 * WARNING_MINUTES,
        wckey=None,
        stderr_to_stdout=True,
        additional_parameters={"requeue": True},
        srun_args=[f"--cpus-per-task={resources.cores}"],  # since SLURM 22.05 it is not inherited
        setup=[
            "set -e",
            *resources.setup,
            f"export PYTHONPATH={snapshot}${{PYTHONPATH:+:$PYTHONPATH}}",
        ],
    )
    # A launcher's own allocation must not leak into its jobs, but the site's settings must.
    site = {name: os.environ[name] for name in os.environ.keys() & SITE_VARIABLES}
    array.note(store)
    try:
        with submitit.helpers.clean_env():
            os.environ.update(site)
            executor.submit_array(packs)
    except FailedJobError as error:
        raise queue.SlurmError(f"sbatch refused {array.group}: {error}") from None

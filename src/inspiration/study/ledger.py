"""The Sacred record of a run."""

import shutil
from collections.abc import Callable
from typing import Any

import sacred
from sacred.observers import FileStorageObserver

from inspiration.study.code import LIBRARIES, version
from inspiration.study.jobs import Job
from inspiration.study.store import Cell

sacred.SETTINGS.DISCOVER_SOURCES = sacred.SETTINGS.DISCOVER_DEPENDENCIES = "none"
sacred.SETTINGS.CAPTURE_MODE = "no"
sacred.SETTINGS.CONFIG.ENFORCE_KEYS_MONGO_COMPATIBLE = False


def recorded(
    work: Callable[[Job], dict[str, Any]], job: Job, cell: Cell, commit: str
) -> dict[str, Any]:
    """Do `work(job)` as a Sacred run, in `sacred/1` under the cell's directory.

    A resumed run writes its record anew from its checkpointed curve, so a killed attempt
    leaves neither a gap nor a torn file.
    """
    # Sacred's own git record includes the remote's URL, credentials and all.
    experiment = sacred.Experiment("inspiration", save_git_info=False)
    experiment.add_config(job.config)
    for name in ("inspiration", "sacred", *LIBRARIES.values()):
        experiment.add_package_dependency(name, version(name))
    shutil.rmtree(job.out / "sacred", ignore_errors=True)
    experiment.observers.append(FileStorageObserver(job.out / "sacred", copy_sources=False))
    logged = 0

    def watch(steps: int, curve: list[dict[str, float]]) -> None:
        nonlocal logged
        for point in curve[logged:]:
            for name in point.keys() - {"env_steps"}:
                experiment.log_scalar(name, point[name], int(point["env_steps"]))
        logged = len(curve)
        job.watch(steps, curve)

    @experiment.main
    def train() -> dict[str, Any]:
        return work(job._replace(watch=watch))

    about = {"label": cell.label, "key": cell.key, "commit": commit, "code": cell.code}
    return experiment.run(meta_info=about, options={"--loglevel": "WARNING"}).result

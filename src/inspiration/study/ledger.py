"""The Sacred records of runs and of trials."""

import shutil
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from inspiration.files import read_csv, read_json
from inspiration.study.code import LIBRARIES, version
from inspiration.study.jobs import Job
from inspiration.study.store import Cell

with warnings.catch_warnings(action="ignore"):  # that it imports pkg_resources
    import sacred
    from sacred.observers import FileStorageObserver

sacred.SETTINGS.DISCOVER_SOURCES = sacred.SETTINGS.DISCOVER_DEPENDENCIES = "none"
sacred.SETTINGS.CAPTURE_MODE = "no"
sacred.SETTINGS.CONFIG.ENFORCE_KEYS_MONGO_COMPATIBLE = False

Log = Callable[[str, float, int], None]  # a metric's name, value and step


def record(
    work: Callable[[Log], Any], config: dict[str, Any], about: dict[str, Any], place: Path
) -> Any:
    """Do `work` as a Sacred run, in the directory `place`.

    The record is written anew each time, as Sacred can neither resume it nor mend a torn file.
    """
    # Sacred's own git record includes the remote's URL, credentials and all.
    experiment = sacred.Experiment("inspiration", save_git_info=False)
    if config:
        experiment.add_config(config)
    for name in ("inspiration", "sacred", *LIBRARIES.values()):
        experiment.add_package_dependency(name, version(name))
    shutil.rmtree(place, ignore_errors=True)
    experiment.observers.append(FileStorageObserver(place.parent, copy_sources=False))

    @experiment.main
    def train() -> Any:
        return work(experiment.log_scalar)

    run = experiment.run(meta_info=about, options={"--loglevel": "WARNING", "--id": place.name})
    for name in "run.json", "metrics.json":  # Sacred only warns of a write that fails
        read_json(place / name)
    return run.result


def record_cell(
    work: Callable[[Job], dict[str, Any]], job: Job, cell: Cell, commit: str
) -> dict[str, Any]:
    """Do `work(job)`. A resumed run logs its whole curve, so the record has no gap or repeat."""

    def logged_work(log: Log) -> dict[str, Any]:
        logged = 0

        def catch_up(curve: list[dict[str, Any]]) -> None:
            nonlocal logged
            for point in curve[logged:]:
                for name, value in point.items():
                    if name != "env_steps" and value != "":
                        log(name, float(value), int(point["env_steps"]))
            logged = len(curve)

        def watch(steps: int, curve: list[dict[str, float]]) -> None:
            catch_up(curve)
            job.watch(steps, curve)

        result = work(job._replace(watch=watch))
        catch_up(read_csv(job.out / "curve.csv"))  # if an earlier attempt finished the training
        return result

    about = {"label": cell.label, "key": cell.key, "commit": commit, "code": cell.code}
    return record(logged_work, job.config, about, job.out / "sacred" / "1")

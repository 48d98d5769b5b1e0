"""Clearing a run's directory of what a crash of the machine left half written."""

import zipfile
from pathlib import Path

from inspiration.errors import InputError
from inspiration.files import read_csv, read_json
from inspiration.learning.policy import FILE_NAME, load_policy
from inspiration.runs.run import CHECKPOINTS, CURVE, RESULT


def discard_damage(out: Path) -> None:
    """After this the run goes on from its latest whole checkpoint, or has finished whole."""
    for name in CHECKPOINTS:
        if not zipfile.is_zipfile(out / name):  # a zip's index comes last
            (out / name).unlink(missing_ok=True)
    if not _finished(out):
        (out / RESULT).unlink(missing_ok=True)


def _finished(out: Path) -> bool:
    try:
        result = read_json(out / RESULT)
        load_policy(out / FILE_NAME)
        final = f"{result['return_mean']:.6g}"
        return any(
            int(point["env_steps"]) >= result["env_steps"] and point["return_mean"] == final
            for point in read_csv(out / CURVE)[-1:]
        )
    except InputError:
        return False

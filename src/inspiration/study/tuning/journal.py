"""Optuna's storage: one file, with no server. Only a search's launcher writes to it."""

import json
from pathlib import Path
from typing import Any

import optuna
from optuna.storages import JournalStorage
from optuna.storages.journal import JournalFileBackend

from inspiration.errors import InputError, naming
from inspiration.files import atomic, check_version

FORMAT_VERSION = 1
PRUNE_AFTER = 3  # finished trials


class _NoLock:
    """The launcher holds a lock already. Optuna's own outlives a launcher that is killed."""

    def acquire(self) -> bool:
        return True

    def release(self) -> None:
        pass


def open_study(path: Path, name: str) -> tuple[optuna.Study, JournalStorage]:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    with naming(path):
        if path.exists():
            _drop_torn_line(path)
        lock: Any = _NoLock()
        storage = JournalStorage(JournalFileBackend(str(path), lock))
        study = optuna.create_study(
            storage=storage,
            study_name=name,
            direction="maximize",
            pruner=optuna.pruners.MedianPruner(n_startup_trials=PRUNE_AFTER),
            load_if_exists=True,
        )
        if "format_version" not in study.user_attrs:
            study.set_user_attr("format_version", FORMAT_VERSION)
        check_version(study.user_attrs["format_version"], FORMAT_VERSION)
    return study, storage


def _drop_torn_line(path: Path) -> None:
    """Optuna would append to it, and the journal could never be read again."""
    whole, end, torn = path.read_bytes().rpartition(b"\n")
    for number, line in enumerate(whole.splitlines(), 1):
        try:
            json.loads(line)
        except ValueError:
            raise InputError(f"line {number} is damaged; delete it and all below") from None
    if torn:
        with atomic(path) as file:
            file.write(whole + end)

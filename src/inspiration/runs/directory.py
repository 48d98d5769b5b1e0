"""A run's directory: starting, resuming or looking up the run that it holds."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import filelock

from inspiration.demos.distance import Ruler
from inspiration.demos.format import Demonstrations
from inspiration.envs.actions import ActionSet
from inspiration.errors import InputError, naming
from inspiration.files import discard_drafts, read_versioned, write_json
from inspiration.learning import policy
from inspiration.methods import METHODS
from inspiration.runs import run
from inspiration.runs.compose import compose
from inspiration.runs.config import Device, RunConfig
from inspiration.runs.damage import discard_damage
from inspiration.settings import validate

CONFIG = "config.json"


def execute(
    config: RunConfig,
    actions: ActionSet,
    demos: Demonstrations | None,
    out: Path,
    device: Device,
    watch: run.Watcher | None,
    checkpoint_seconds: float | None = None,
    keyed: bool = False,
) -> dict[str, Any]:
    """Start, resume or look up the run in `out`, refusing a directory that holds another.

    `demos` come from `shown_to`. A control is only measured against them, and never sees them.
    A `keyed` directory is this run's by its very name, so what is damaged there is made again.
    """
    taught = demos if METHODS.load(config.method).NEEDS_DEMOS else None
    identity = {
        "format_version": run.FORMAT_VERSION,
        "config": config.model_dump(mode="json"),
        "action_set": actions.to_dict(),
        "demonstrations": None if taught is None else taught.digest(),
    }
    with run.repeatable():
        trainer = compose(config, actions, taught, device)
        ruler = None if demos is None else Ruler(demos, trainer.env, trainer.parts.entries)
        with naming(out):
            out.mkdir(parents=True, exist_ok=True)
        try:
            with filelock.FileLock(out / ".lock", blocking=False):
                if keyed:
                    discard_damage(out)
                    write_json(out / CONFIG, identity)
                else:
                    discard_drafts(out)
                    _claim(out, identity)
                if (out / run.RESULT).exists():
                    return read_versioned(out / run.RESULT, run.FORMAT_VERSION)
                interval = checkpoint_seconds or run.CHECKPOINT_SECONDS
                going = run.Run(config, trainer, out, ruler)
                return going.finish(watch or (lambda *_: None), interval)
        except filelock.Timeout:
            raise InputError(f"{out}: another process is training here") from None


def _claim(out: Path, identity: dict[str, Any]) -> None:
    if not (out / CONFIG).exists():
        for name in run.RESULT, run.CURVE, run.PICTURE, *run.CHECKPOINTS, policy.FILE_NAME:
            if (out / name).exists():
                raise InputError(f"{out}: already holds a {name}; choose another --out")
        write_json(out / CONFIG, identity)
        return
    held = read_versioned(out / CONFIG, run.FORMAT_VERSION)
    # A setting that the file lacks has its default.
    held["config"] = validate(RunConfig, held.get("config"), out / CONFIG).model_dump(mode="json")
    if changes := list(_changes(held, identity)):
        raise InputError(f"{out}: holds another run ({'; '.join(changes)}); choose another --out")


def _changes(old: Mapping[str, Any], new: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key in sorted(old.keys() | new.keys()):
        before, now = old.get(key), new.get(key)
        if before == now or (prefix + key) == "config.actions":  # the set counts, not its name
            continue
        if key in ("action_set", "demonstrations"):
            yield f"other {key.replace('_', ' ')}"
        elif isinstance(before, dict) and isinstance(now, dict):
            yield from _changes(before, now, f"{prefix}{key}.")
        else:
            yield f"{prefix.removeprefix('config.')}{key} was {before}, and is now {now}"

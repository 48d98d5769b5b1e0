"""Training and evaluating, as `inspire train` and `inspire eval` do."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import filelock

from inspiration.demos.format import Demonstrations, load_demos
from inspiration.envs.actions import ActionSet, make_action_set
from inspiration.envs.episodes import play
from inspiration.errors import InputError, naming
from inspiration.files import discard_drafts, read_versioned, write_json
from inspiration.learning import policy
from inspiration.methods import METHODS
from inspiration.runs import run
from inspiration.runs.compose import Stream, compose
from inspiration.runs.config import Device, RunConfig, run_config
from inspiration.runs.damage import discard_damage
from inspiration.settings import validate

CONFIG = "config.json"


def train(
    env: str,
    demos: Demonstrations | Path | str | None = None,
    *,
    out: Path | str,
    device: Device = "auto",
    watch: run.Watcher | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """Train an agent into the directory `out`, and return what its `result.json` holds.

    `settings` are the keys of docs/configuration.md. The same call again resumes the run, or
    returns its result if it has finished.
    """
    return train_config(run_config(settings, {"env": env}), demos, Path(out), device, watch)


def train_config(
    config: RunConfig,
    demos: Demonstrations | Path | str | None,
    out: Path,
    device: Device,
    watch: run.Watcher | None,
) -> dict[str, Any]:
    """Check the demonstrations and the action set against the environment, then `execute`."""
    probe = config.env_spec.make(1, 0)
    name = demos if isinstance(demos, Path | str) else "demos"
    if isinstance(demos, Path | str):
        demos = load_demos(demos)
    actions = make_action_set(config.actions, probe, demos.actions if demos else None)
    config.check_actions(actions)
    if not METHODS.load(config.method).NEEDS_DEMOS:
        return execute(config, actions, None, out, device, watch)
    if demos is None:
        raise InputError(f"method {config.method} needs demonstrations; give them with --demos")
    with naming(name):
        demos = demos.as_seen_in(probe)
        if (config.n_demos or 0) > demos.episodes:
            raise InputError(f"has {demos.episodes} episodes, and n_demos is {config.n_demos}")
    return execute(config, actions, demos, out, device, watch)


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

    A `keyed` directory is this run's by its very name, so what is damaged there is made again.
    """
    if demos is not None:
        demos = demos.states_only(config.n_demos or demos.episodes)
    identity = {
        "format_version": run.FORMAT_VERSION,
        "config": config.model_dump(mode="json"),
        "action_set": actions.to_dict(),
        "demonstrations": None if demos is None else demos.digest(),
    }
    with run.one_thread():
        trainer = compose(config, actions, demos, device)
        with naming(out):
            out.mkdir(parents=True, exist_ok=True)
        try:
            with filelock.FileLock(out / ".lock", blocking=False):
                discard_drafts(out)
                if keyed:
                    discard_damage(out)
                    write_json(out / CONFIG, identity)
                else:
                    _claim(out, identity)
                if (out / run.RESULT).exists():
                    return read_versioned(out / run.RESULT, run.FORMAT_VERSION)
                interval = checkpoint_seconds or run.CHECKPOINT_SECONDS
                return run.Run(config, trainer, out).finish(watch or (lambda *_: None), interval)
        except filelock.Timeout:
            raise InputError(f"{out}: another process is training here") from None


def evaluate(
    path: Path | str, episodes: int = 20, seed: int = 0, env: str | None = None
) -> dict[str, float]:
    """Play a trained policy on fresh episodes. `env` replaces the environment it trained on."""
    if not 0 < episodes <= 100_000 or seed < 0:
        raise InputError("episodes must be from 1 to 100,000, and seed 0 or more")
    agent = policy.load_policy(path)
    spec = agent.env
    if env is None and ":" in spec.id:
        raise InputError(
            f"{path}: its environment imports the module {spec.id.partition(':')[0]!r}; "
            f"if you trust that, name it with --env {spec.id}"
        )
    if env is not None and env != spec.id:
        spec = replace(spec, id=env, kwargs={}, horizon=None)
        if spec.make(1, 0).states.shape[1:] != agent.network.shape:
            raise InputError(f"env {env!r}: its states differ in shape from {agent.env.id}'s")
    with run.one_thread():
        stream = Stream.EVAL.of(seed)
        played = play(spec, agent.seeded(stream), episodes, stream)
    return {**played.summary(), "episodes": episodes}


def _claim(out: Path, identity: dict[str, Any]) -> None:
    if not (out / CONFIG).exists():
        for name in run.RESULT, run.CURVE, *run.CHECKPOINTS, policy.FILE_NAME:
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

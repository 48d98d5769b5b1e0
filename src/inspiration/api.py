"""What `inspire train`, `inspire eval` and `inspire demos record` do, as functions."""

import gc
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from inspiration.demos import record as recording
from inspiration.demos.distance import Ruler
from inspiration.demos.format import Demonstrations
from inspiration.demos.match import compared_entries, match, state_shapes
from inspiration.demos.readers import Source, load_demos, name_of
from inspiration.envs import EnvSpec
from inspiration.envs.actions import make_action_set
from inspiration.envs.base import Actor
from inspiration.envs.episodes import Outsider
from inspiration.errors import InputError, naming
from inspiration.files import read_json
from inspiration.methods import CONTROLS
from inspiration.runs.config import Device, run_config
from inspiration.runs.inputs import shown_to, with_horizon
from inspiration.runs.scoring import score

if TYPE_CHECKING:  # PyTorch is imported once the input has been checked
    from inspiration.learning.policy import Policy
    from inspiration.runs.run import Watcher

RECORDING = 1001  # a spawn key that no run's stream has, so that no run replays these episodes


def train(
    env: str,
    demos: Source | None = None,
    *,
    out: Path | str,
    device: Device = "auto",
    progress: bool = False,
    watch: "Watcher | None" = None,
    **settings: Any,
) -> dict[str, Any]:
    """Train an agent into the directory `out`, and return what its `result.json` holds.

    `demos` is anything that `load_demos` takes, and `settings` are the keys of
    docs/configuration.md. The same call again resumes the run, or returns its result.
    """
    return train_with({**settings, "env": env}, demos, Path(out), device, progress, watch)


def train_with(
    settings: dict[str, Any],
    source: Source | None,
    out: Path,
    device: Device,
    progress: bool,
    watch: "Watcher | None" = None,
) -> dict[str, Any]:
    config = run_config(settings)
    probe = config.env_spec.make(1, 0)
    compared_entries(probe, config.columns)
    demos = None if source is None else load_demos(source, state_shapes(probe))
    actions = make_action_set(config.actions, probe, demos.actions if demos else None)
    config = with_horizon(config, demos, probe)
    config.check_actions(actions)
    if source is None and config.method not in CONTROLS:
        raise InputError(f"method {config.method} needs demonstrations; give them with --demos")
    if source is not None and demos:
        with naming(name_of(source)):
            demos = shown_to(config, demos, probe, actions)

    from inspiration.runs.directory import execute
    from inspiration.runs.display import showing
    from inspiration.runs.run import CURVE, PICTURE

    with showing(config.steps, watch) if progress else nullcontext(watch) as watcher:
        result = execute(config, actions, demos, out, device, watcher)
    gc.collect()  # a run's parts refer to each other, so a loop of runs would pile up their memory
    if not (out / PICTURE).exists():
        from inspiration.report.sketches import draw_curve

        draw_curve(out / CURVE, out / PICTURE, f"{config.method} on {config.env}")
    return result


def evaluate(
    path: Path | str,
    episodes: int = 20,
    seed: int = 0,
    env: str | None = None,
    *,
    demos: Source | None = None,
    video: Path | str | None = None,
) -> dict[str, float]:
    """Play a trained policy on fresh episodes. `env` replaces the environment it trained on.

    With `demos` the scores include `state_distance`. `video` gets a film of one more episode.
    """
    from inspiration.runs.compose import Stream
    from inspiration.runs.run import repeatable

    _check_counts(episodes, seed)
    agent, spec = _stored_policy(Path(path), env)
    ruler = None if demos is None else _ruler(Path(path), spec, demos)
    stream = Stream.EVAL.of(seed)
    with repeatable():
        if video is not None:
            from inspiration.envs.video import film

            film(spec, agent.seeded(stream), stream, Path(video))
        return {**score(spec, agent.seeded(stream), episodes, stream, ruler), "episodes": episodes}


def record(
    policy: Callable[[Any], Any] | Path | str,
    env: str | None = None,
    *,
    episodes: int = 10,
    seed: int = 0,
    env_kwargs: dict[str, Any] | None = None,
    horizon: int | None = None,
) -> Demonstrations:
    """Record a run's policy, or any function from one observation of `env` to its action."""
    _check_counts(episodes, seed)
    stream = np.random.SeedSequence(seed, spawn_key=(RECORDING,))
    act: Actor | Outsider
    if callable(policy) and not hasattr(policy, "seeded"):
        if env is None:
            raise InputError("a function does not say where it plays; give `env`")
        spec, act = EnvSpec(env), Outsider(policy)
    else:
        agent, spec = _stored_policy(policy, env)
        act = agent.seeded(stream)
    spec = EnvSpec(spec.id, {**spec.kwargs, **(env_kwargs or {})}, horizon or spec.horizon)
    return recording.record(spec, act, episodes, stream)


def _check_counts(episodes: int, seed: int) -> None:
    if not 0 < episodes <= 100_000 or seed < 0:
        raise InputError("episodes must be from 1 to 100,000, and seed 0 or more")


def _stored_policy(path: Any, env: str | None) -> tuple["Policy", EnvSpec]:
    """Load a policy, unless it is one already, and say where it is to play."""
    from inspiration.learning.policy import Policy, load_policy

    agent = path if isinstance(path, Policy) else load_policy(path)
    spec = agent.env
    if env is None and ":" in spec.id:
        name = "the policy" if path is agent else path
        raise InputError(
            f"{name}: its environment imports the module {spec.id.partition(':')[0]!r}; "
            f"if you trust that, name it with --env {spec.id}"
        )
    if env is not None and env != spec.id:
        spec = replace(spec, id=env, kwargs={}, horizon=None)
        if spec.make(1, 0).states.shape[1:] != agent.network.shape:
            raise InputError(f"env {env!r}: its states differ in shape from {agent.env.id}'s")
    return agent, spec


def _ruler(run: Path, spec: EnvSpec, source: Source) -> Ruler:
    """It compares the columns that the run did."""
    from inspiration.runs.directory import CONFIG

    stored = (run if run.is_dir() else run.parent) / CONFIG
    config = read_json(stored).get("config", {}) if stored.exists() else {}
    probe, columns = spec.make(1, 0), config.get("columns")
    demos = load_demos(source, state_shapes(probe))
    with naming(name_of(source)):
        demos = match(demos, probe, columns, config.get("demo_columns"))
    return Ruler(demos, probe, compared_entries(probe, columns))

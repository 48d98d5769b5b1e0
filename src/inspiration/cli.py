"""The `inspire` command. Each command imports what it needs, so that `--help` is quick."""

import atexit
import gc
import json
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

from inspiration.errors import InputError

app = App(
    name="inspire",
    help="Imitation learning from states alone, when expert and agent act differently.",
    default_parameter=Parameter(negative=()),
    suppress_keyboard_interrupt=False,
    result_action="return_none",
)
demos_app = app.command(App(name="demos", help="Work with demonstration files."))

Json = Annotated[bool, Parameter(name="--json")]
EnvKwargs = Annotated[list[str] | None, Parameter(name="--env-kwarg")]
ROOT = Path()


@app.command
def train(
    *,
    env: str,
    out: Path,
    demos: Path | None = None,
    actions: str | None = None,
    method: str | None = None,
    reward: str | None = None,
    learner: str | None = None,
    trunk: str | None = None,
    n_demos: int | None = None,
    columns: str | None = None,
    demo_columns: str | None = None,
    env_kwargs: EnvKwargs = None,
    steps: int | None = None,
    seed: int | None = None,
    device: Literal["auto", "cpu", "cuda"] = "auto",
    overrides: Annotated[list[str] | None, Parameter(name="--set")] = None,
) -> None:
    """Train one agent. The same command again resumes it.

    Parameters
    ----------
    env
        A Gymnasium id, such as Hopper-v5, ALE/Breakout-v5 or your own module:Env-v0.
    out
        The directory for the policy, the curve and result.json.
    demos
        The expert's states, as .npz, .npy, .csv, .parquet, or a Minari or Hugging Face directory.
    actions
        native (the default), kmeans:K, grid:K, shifts, skills:NAME, or a JSON file.
    method
        guided (the default); inspiration, the paper's (the default with --reward, --learner or
        --trunk); a baseline: bc, bco, gail or gaifo; or a control: constant or true-reward.
    reward
        basic (the default), preferential or soft-preferential.
    learner
        ppo (the default, but for ALE), a2c or trpo.
    trunk
        separate (the default) or shared. Algorithm 1 is a2c with shared.
    n_demos
        Use only the first N episodes.
    columns
        Compare only these columns of the agent's observation: positions from 0, ranges or a
        dictionary's keys, as in 0:4,7.
    demo_columns
        The columns of the demonstrations that match them, in order: positions, ranges or names.
    env_kwargs
        KEY=VALUE, a keyword argument of the environment. Can be repeated.
    steps
        The most primitive steps to train for (default 600000; small vectors 120000; MinAtar
        1000000; ALE 10000000). Other methods than guided take longer on small vectors and MinAtar.
    seed
        The run's seed (default 0).
    device
        auto takes CUDA only for networks large enough to gain from it.
    overrides
        KEY=VALUE for any other setting, such as ppo.lr=3e-4. Can be repeated.
    """
    from inspiration.api import train_with
    from inspiration.runs.config import parse_overrides
    from inspiration.settings import merge

    flags = {
        "env": env,
        "actions": actions,
        "method": method,
        "reward": reward,
        "learner": learner,
        "trunk": trunk,
        "n_demos": n_demos,
        "columns": columns,
        "demo_columns": demo_columns,
        "env_kwargs": env_kwargs and parse_overrides(env_kwargs, "--env-kwarg"),
        "steps": steps,
        "seed": seed,
    }
    given = {name: value for name, value in flags.items() if value is not None}
    settings = merge(parse_overrides(overrides or [], "--set"), given)
    result = train_with(settings, demos, out, device, progress=True)
    _show(result | {"out": str(out)}, as_json=False)


@app.command(name="eval")
def evaluate(
    directory: Path,
    /,
    *,
    episodes: int = 20,
    seed: int = 0,
    env: str | None = None,
    demos: Path | None = None,
    video: Path | None = None,
    as_json: Json = False,
) -> None:
    """Play a trained policy on fresh episodes.

    Parameters
    ----------
    directory
        What `train` wrote, or its policy.safetensors.
    episodes
        How many to play.
    seed
        Chooses the episodes.
    env
        Play here, in place of the environment that it trained on.
    demos
        Also measure how far the agent's states are from these.
    video
        Film an episode into this .mp4, .webm or .gif.
    as_json
        Print JSON.
    """
    from inspiration import api

    _show(api.evaluate(directory, episodes, seed, env, demos=demos, video=video), as_json)


@demos_app.command
def info(file: Path, /, *, as_json: Json = False) -> None:
    """Check a demonstration file, and say what it holds."""
    from inspiration.demos.readers import load_demos

    _show(load_demos(file).info(), as_json)


@demos_app.command
def record(
    policy: Path,
    /,
    *,
    out: Path,
    episodes: int = 10,
    seed: int = 0,
    env: str | None = None,
    env_kwargs: EnvKwargs = None,
) -> None:
    """Record a trained policy.

    Parameters
    ----------
    policy
        What `train` wrote, or its policy.safetensors.
    out
        A new .npz, .csv or .parquet file, or without a suffix a Minari dataset.
    episodes
        How many to record.
    seed
        Chooses the episodes.
    env
        Play here, in place of the environment that it trained on.
    env_kwargs
        KEY=VALUE, a keyword argument of the environment. Can be repeated.
    """
    from inspiration import api
    from inspiration.demos.writers import check_target, save_demos
    from inspiration.runs.config import parse_overrides

    check_target(out)
    changes = parse_overrides(env_kwargs or [], "--env-kwarg")
    demos = api.record(policy, env, episodes=episodes, seed=seed, env_kwargs=changes)
    _show(save_demos(demos, out).info(), as_json=False)


@demos_app.command
def convert(file: Path, out: Path, /) -> None:
    """Write demonstrations as a new .npz, .csv or .parquet file, or without a suffix as Minari."""
    from inspiration.demos.writers import save_demos

    _show(save_demos(file, out).info(), as_json=False)


@demos_app.command
def plot(file: Path, out: Path, /) -> None:
    """Draw each column against time, or a few frames, into a .png, .pdf or .svg."""
    from inspiration.report.sketches import plot_demos

    plot_demos(file, out)
    print(out)


@app.command
def init(
    directory: Path,
    /,
    *,
    env: str | None = None,
    demos: Path | None = None,
    actions: str | None = None,
    columns: str | None = None,
    demo_columns: str | None = None,
    env_kwargs: EnvKwargs = None,
) -> None:
    """Write a DVC study that compares the methods on your task. Without flags it has an example.

    Parameters
    ----------
    directory
        A new or empty one.
    env
        As for `train`. A module of yours in this directory is copied into the study.
    demos
        As for `train`. They are copied too.
    actions
        As for `train`.
    columns
        As for `train`.
    demo_columns
        As for `train`.
    env_kwargs
        As for `train`.
    """
    from inspiration.runs.config import parse_overrides
    from inspiration.study import new

    flags: dict[str, Any] = {"actions": actions, "columns": columns, "demo_columns": demo_columns}
    flags["env_kwargs"] = parse_overrides(env_kwargs or [], "--env-kwarg")
    new.init(directory, env, demos, **{name: value for name, value in flags.items() if value})
    print(f"wrote {directory}; its README.md says what is there. In it, run `dvc repro`.")


@app.command
def status(scale: str | None = None, /) -> None:
    """Count the cells in each state, name each failure's log, and estimate time and disk.

    Parameters
    ----------
    scale
        By default, the one in params.yaml.
    """
    from inspiration.study.stages import describe

    print(describe(ROOT, scale))


@app.command
def report(*scales: str) -> None:
    """Redraw figures, verdicts and a page from the tables under results/. Nothing is trained.

    Parameters
    ----------
    scales
        By default, all that have tables, and every search.
    """
    from inspiration.report.redraw import redraw

    for told in redraw(ROOT, scales):
        print(told)


@app.command
def tune(search: str, /) -> None:
    """Run or resume a search from experiments/searches/. Its winner goes to experiments/tuned/."""
    from inspiration.report.search import draw_search
    from inspiration.study.tuning import tune

    summary = tune.tune(ROOT, search)
    scores = {name: summary[name] for name in ("winner", "winner_score", "untuned_score", "gain")}
    _show(scores | summary["settings"], as_json=False)
    print(draw_search(ROOT, search), *summary["problems"], sep="\n")


@app.command(show=False)
def stage(name: Literal["plan", "experts", "demos", "runs", "figures"], scale: str, /) -> None:
    """Run one stage of dvc.yaml."""
    from inspiration.study import stages

    if name == "plan":
        stages.plan(ROOT, scale)
    elif name == "figures":
        report(scale)
        stages.conclude(ROOT, scale)
    else:
        stages.work(ROOT, scale, name)


def _show(values: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(values, indent=2))
        return
    for name, value in values.items():
        if name != "format_version" and value is not None:
            print(f"{name}: {value:.5g}" if isinstance(value, float) else f"{name}: {value}")


def main(arguments: list[str] | None = None) -> None:
    sys.path.append(str(Path.cwd()))  # for `--env module:Env-v0`, after all that is installed
    atexit.register(gc.freeze)  # or else Python spends half a second collecting PyTorch's modules
    try:
        app(arguments)
    except (InputError, FloatingPointError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        print("stopped; the same command resumes", file=sys.stderr)
        sys.exit(130)

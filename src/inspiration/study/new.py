"""`inspire init`: a new study, from the files in `template/`."""

import io
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from inspiration.demos.match import compared_entries, state_shapes
from inspiration.demos.readers import load_demos
from inspiration.envs.actions import make_action_set
from inspiration.errors import InputError, naming
from inspiration.files import write_text
from inspiration.runs.config import run_config
from inspiration.runs.inputs import shown_to, with_horizon
from inspiration.study.spec import DECIDED

# Each name ends in .in, or DVC would take a copy for a pipeline. `dot-` stands for a dot.
TEMPLATE = Path(__file__).with_name("template")
METHODS = ("guided", "inspiration", "gaifo", "bco", "gail", "bc")


def init(
    directory: Path | str,
    env: str | None = None,
    demos: Path | str | None = None,
    **settings: Any,
) -> None:
    """Write a study of `env` and its recordings, or else of an example. `dvc repro` runs it.

    `settings` are the keys of docs/configuration.md.
    """
    root = Path(directory)
    with naming(root):
        if root.exists() and any(root.iterdir()):
            raise InputError("is not empty; choose a new directory")
    if (env is None) != (demos is None) or (settings and env is None):
        raise InputError("give both --env and --demos, or no flag at all for an example")
    files, copies = _describe(env, Path(demos), settings) if env and demos else ({}, [])
    for place, _ in copies:
        if root.resolve().is_relative_to(place.resolve()):
            raise InputError(f"{root}: is inside {place}, which is to be copied into it")

    with naming(root):
        for part in ("common",) if env else ("common", "example"):
            _unpack(TEMPLATE / part, root)
        for name, content in files.items():
            text = io.StringIO()
            YAML().dump(content, text)
            write_text(root / "experiments" / name, text.getvalue())
        for source, name in copies:
            (root / name).parent.mkdir(exist_ok=True)
            (shutil.copytree if source.is_dir() else shutil.copyfile)(source, root / name)
        if not env:
            subprocess.run([sys.executable, "record.py"], cwd=root, check=True)
        subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)


def _unpack(folder: Path, root: Path) -> None:
    # If the environment is not activated, DVC still finds this installation's `inspire`.
    command = f'PATH="$PATH":{shlex.quote(str(Path(sys.executable).parent))} inspire'
    for source in folder.rglob("*.in"):
        text = source.read_text().replace('PATH="$PATH:.venv/bin" inspire', json.dumps(command))
        name = source.relative_to(folder).with_suffix("").as_posix().replace("dot-", ".")
        write_text(root / name, text)


def _describe(
    env: str, path: Path, settings: dict[str, Any]
) -> tuple[dict[str, Any], list[tuple[Path, str]]]:
    """Check the task as `train` would. Return its files in `experiments/`, and what to copy."""
    # Not as `guided`, whose own defaults must not pass into the settings that all methods share.
    config = run_config({"method": "inspiration"}, settings, {"env": env})
    probe = config.env_spec.make(1, 0)
    compared_entries(probe, config.columns)
    demos = load_demos(path, state_shapes(probe))
    actions = make_action_set(config.actions, probe, demos.actions)
    with naming(path):
        shown_to(config, demos, probe, actions)

    def suits(method: str) -> bool:
        try:
            (rival := run_config(settings, {"env": env, "method": method})).check_actions(actions)
            shown_to(rival, demos, probe, actions)
        except InputError:
            return False
        return True

    expert = with_horizon(config, demos, probe).model_dump(
        include={"env", "env_kwargs", "horizon"}, exclude_defaults=True
    )
    path = path.expanduser().resolve()
    path = path.parent if path.suffix in (".json", ".hdf5") else path  # a dataset, by its file
    copies = [(path, f"data/{path.name}")]
    task = {"title": env.rpartition(":")[2], "expert": "mine", "figure": 5}
    task["actions"] = config.actions
    if config.actions.lower().endswith(".json"):
        task["actions"] = "data/actions.json"
        copies.append((Path(config.actions), "data/actions.json"))
    own = config.model_dump(mode="json", include=set(settings) - set(DECIDED), exclude_unset=True)
    if module := env.rpartition(":")[0].partition(".")[0]:
        copies += [(p, p.name) for p in (Path(module), Path(f"{module}.py")) if p.exists()]
    grid = {
        "tasks": ["mine"],
        "learners": ["default"],
        "methods": list(filter(suits, METHODS)),
        "n_demos": [config.n_demos or demos.episodes],
        "seeds": [0, 1, 2],
        "true_reward": False,
    }
    files = {
        "experts.yaml": {"mine": expert | {"demos": copies[0][1]}},
        "tasks.yaml": {"mine": task | {"settings": own}},
        "scales/main.yaml": {"grids": [grid]},
    }
    return files, copies

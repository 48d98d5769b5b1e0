"""A scratch copy of the project, and a study small enough to run in seconds."""

import csv
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from inspiration.study.progress import STATES

ROOT = Path(__file__).parents[1]

TINY = """
experts:
  roundabout: {score_episodes: 10}
settings:
  steps: 1024
  eval: {points: 1, episodes: 2, final_episodes: 2}
grids:
  - tasks: [roundabout-shifts]
    learners: [ppo]
    rewards: [basic]
    n_demos: [5]
    seeds: [0]
"""


# A user's environment. It fails as the file `fault` says, and dawdles while there is a file `slow`.
FRAGILE = """
import os, pathlib, resource, signal, time
import gymnasium
from gymnasium.envs.classic_control import CartPoleEnv

class Fragile(CartPoleEnv):
    def step(self, action):
        if os.path.exists("slow"):
            time.sleep(0.002)
        state, *rest = super().step(action)
        if (fault := pathlib.Path("fault")).exists():
            kind = fault.read_text()
            fault.unlink()
            if kind.startswith("SIG"):
                os.kill(os.getpid(), getattr(signal, kind))
            elif kind == "nan":
                state = state * float("nan")
            elif kind == "memory":
                bytearray(2**60)
            elif kind == "disk":  # until this worker ends, no file can grow past 20 kB
                resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
            else:
                raise RuntimeError("the pole snapped")
        return state, *rest

if "Fragile-v0" not in gymnasium.registry:
    gymnasium.register("Fragile-v0", Fragile, max_episode_steps=20)
"""
SCALE = "experiments/scales/tiny.yaml"


def copy_project(target):
    for name in "experiments", "src":
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "dvc.yaml", "params.yaml", ".dvc/config", ".dvcignore", ".gitignore":
        (target / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, target / name)
    (target / "experiments/scales/tiny.yaml").write_text(TINY)
    return target


def make_fragile(root):
    """Make `tiny` a study of the user's environment."""
    (root / "fragile.py").write_text(FRAGILE)
    with (root / "experiments/experts.yaml").open("a") as file:
        file.write("pole: {env: 'fragile:Fragile-v0', threshold: 1, tries: 2, ")
        file.write("training: {steps: 512, eval.points: 1}}\n")
    with (root / "experiments/tasks.yaml").open("a") as file:
        file.write("pole: {title: 'Pole $x_{ | <b>', expert: pole}\n")
    edit(root / SCALE, "[roundabout-shifts]", "[pole]")


def environment(root):
    """That of a user who has activated the virtual environment of the copy `root`."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return os.environ | {"PATH": path, "PYTHONPATH": str(root / "src")}


def run(root, *command, **variables):
    env = environment(root) | variables
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit_all(root):
    run(root, "git", "init")
    run(root, "git", "config", "user.name", "test")
    run(root, "git", "config", "user.email", "test@invalid")
    run(root, "git", "add", ".")
    run(root, "git", "commit", "--allow-empty", "-m", "x")


def wait_for(condition, patience=150):
    deadline = time.monotonic() + patience
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


def counts(status, stage):
    """The states that some of the stage's cells are in."""
    line = next(line for line in status.splitlines() if line.startswith(stage))
    return {state: n for state, n in zip(STATES, map(int, line.split()[1:]), strict=True) if n}


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def rows(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def finished_cells(root):
    """When each cell's record was written: a cell that runs again changes its entry."""
    return {path: path.stat().st_mtime_ns for path in Path(root).glob("store/*/*/*/cell.json")}

"""A scratch copy of the project, and a study small enough to run in seconds."""

import csv
import shutil
from pathlib import Path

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


def copy_project(target):
    for name in "experiments", "src":
        shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "dvc.yaml", "params.yaml", ".dvc/config", ".dvcignore", ".gitignore":
        (target / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, target / name)
    (target / "experiments/scales/tiny.yaml").write_text(TINY)
    return target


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

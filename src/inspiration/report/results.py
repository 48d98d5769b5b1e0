"""One scale's tidy tables, read back."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from inspiration.envs import EnvSpec
from inspiration.errors import naming
from inspiration.files import read_versioned
from inspiration.study import tables
from inspiration.study.code import Sources
from inspiration.study.grid import RunId

NAMES = dict.fromkeys(["task", "learner", "method", "reward", "key", "commit"], str)
SIMULATORS = {"ALE": "Atari 2600 (ALE)", "MinAtar": "MinAtar"}


@dataclass(frozen=True)
class Results:
    """`runs` and `curves` gain the column `arm`: the reward, or the name of the method.

    `runs` also gains its task's `env` and `figure`, and its learner's `algorithm` and `trunk`.
    """

    folder: Path
    manifest: dict[str, Any]
    runs: pd.DataFrame
    curves: pd.DataFrame
    references: pd.DataFrame
    arms: frozenset[str]  # of the whole scale, so that each keeps its colour in every view
    measure: str = "Return"  # what the column `return_mean` holds

    @classmethod
    def read(cls, folder: Path) -> "Results":
        manifest = read_versioned(folder / tables.MANIFEST, tables.FORMAT_VERSION)
        runs, curves, references = (
            _read_csv(folder / name) for name in (tables.RUNS, tables.CURVES, tables.REFERENCES)
        )
        for table in runs, curves:
            table["arm"] = table["reward"].fillna(table["method"])
        plan = manifest["plan"]
        tasks, learners = runs["task"].map(plan["tasks"].get), runs["learner"]
        chosen = [plan["learners"][name]["settings"] for name in learners]
        runs["env"] = [plan["experts"][task["expert"]]["env"] for task in tasks]
        runs["figure"] = [task.get("figure", 2) for task in tasks]
        runs["algorithm"] = [each.get("learner", "default") for each in chosen]
        runs["trunk"] = [each.get("trunk", "separate") for each in chosen]
        return cls(folder, manifest, runs, curves, references, frozenset(runs["arm"]))

    @property
    def name(self) -> str:
        return self.manifest["plan"]["name"]

    def settings(self) -> list[dict[str, Any]]:
        """The `config` of each group of runs, which tables before release 0.7.0 do not hold."""
        if not (path := self.folder / tables.SETTINGS).exists():
            return []
        return [json.loads(line) for line in path.read_bytes().splitlines()]

    def films(self) -> list[tuple[RunId, Path]]:
        runs = (RunId(**run) for run in self.manifest.get("films", ()))
        return [(run, self.folder / tables.FILMS / f"{run.task}.gif") for run in runs]

    def by_distance(self) -> "Results":
        curves = self.curves.assign(return_mean=self.curves.get("state_distance", float("nan")))
        blank = self.references.assign(return_mean=float("nan"))
        return replace(self, curves=curves, references=blank, measure="State distance")

    def swept(self, tasks: list[str]) -> "Results":
        """The runs of these tasks, and of each just the learners that vary N, if any does."""
        runs = self.runs[self.runs["task"].isin(tasks)]
        varied = runs.groupby(["task", "learner"])["n_demos"].transform("nunique") > 1
        return replace(self, runs=runs[varied] if varied.any() else runs)

    def is_adopted(self, task: str) -> bool:
        """Whether its demonstrations are a user's own file."""
        return bool(self._expert(task).get("demos"))

    def _expert(self, task: str) -> dict[str, Any]:
        plan = self.manifest["plan"]
        return plan["experts"][plan["tasks"][task]["expert"]]

    def titles(self, kind: str) -> dict[str, str]:
        """The `tasks` or `learners`, in the plan's order."""
        return {name: entry["title"] for name, entry in self.manifest["plan"][kind].items()}

    def figures(self) -> dict[int, list[str]]:
        """The tasks that each figure shows."""
        figures = defaultdict(list)
        for name, task in self.manifest["plan"]["tasks"].items():
            figures[task.get("figure", 2)].append(name)
        return dict(sorted(figures.items()))

    def simulator(self, task: str) -> str:
        """Read from the environment's id, so that no title can mislabel it."""
        env = EnvSpec(self._expert(task)["env"])
        return SIMULATORS[env.family] if env.family else env.id

    def reference(self, task: str, policy: str) -> float:
        """The mean return of the task's `expert` or `random` policy."""
        rows = self.references[
            self.references["task"].eq(task) & self.references["policy"].eq(policy)
        ]
        return float(rows["return_mean"].mean())

    @cached_property
    def notes(self) -> list[str]:
        """What a reader must know before trusting these results."""
        notes = []
        if not Sources().match(self.manifest["code"]):
            commits = ", ".join(self.runs["commit"].dropna().unique())
            notes.append(f"Older code produced these results (commit {commits}).")
        if missing := int(self.runs["status"].ne("done").sum()):
            notes.append(f"{missing} of {len(self.runs)} planned runs are missing.")
        return notes


def usual_n(runs: pd.DataFrame) -> float:
    """The N with the most runs, and among equals the nearest to 10."""
    counts = runs["n_demos"].value_counts()
    return min(counts.index, key=lambda n: (-counts[n], abs(n - 10)))


def at_n(rows: pd.DataFrame, n: float) -> pd.DataFrame:
    """With the controls."""
    return rows[rows["n_demos"].isna() | (rows["n_demos"] == n)]


def _read_csv(path: Path) -> pd.DataFrame:
    with naming(path):
        return pd.read_csv(path, dtype=NAMES, keep_default_na=False, na_values=[""])

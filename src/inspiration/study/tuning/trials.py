"""Scoring settings. A trial is a few ordinary cells, so it runs wherever the pipeline does."""

import hashlib
import itertools
import json
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from inspiration.errors import InputError
from inspiration.runs.config import RunConfig
from inspiration.study import ledger
from inspiration.study.graph import Graph
from inspiration.study.grid import RunId, configure, imitators
from inspiration.study.launch import run_stage
from inspiration.study.params import Params
from inspiration.study.plan import freeze, frozen_commit
from inspiration.study.spec import Scale, assemble
from inspiration.study.store import Store
from inspiration.study.tables import normalise
from inspiration.study.tuning.search import Point, Search
from inspiration.study.worker import DIVERGED


@dataclass
class Outcome:
    """A row of the search's table for each run of a trial, and why any failed."""

    rows: list[dict[str, Any]]
    problems: list[str]

    @property
    def score(self) -> float:
        return fmean(row["score"] for row in self.rows)


class Trials:
    def __init__(
        self, root: Path, params: Params, store: Store, folder: Path, search: Search, source: Path
    ) -> None:
        self._store, self._folder, self._search, self._source = store, folder, search, source
        self._params = params
        search.check(source)
        scale = Scale(grids=[search.grid({}, source)], settings={}, tuned=False)
        self._plan = freeze(assemble(root, "tuning", scale, source), root, store, folder)

    @property
    def identity(self) -> str:
        """Changes with whatever would make earlier trials incomparable with new ones."""
        search = self._search.model_dump(mode="json", include={"space", "prune_at"})
        keys = [
            node.cell.key
            for node in self._graph({0: {}}, self._search.seeds).runs.values()
            if node.cell
        ]
        return hashlib.sha256(json.dumps([search, keys]).encode()).hexdigest()[:16]

    def prepare(self) -> None:
        """Train the experts and record them."""
        seeds = self._search.seeds
        for stage in "experts", "demos":
            graph = run_stage(stage, lambda: self._graph({0: {}}, seeds), self._params)
        for run, node in graph.runs.items():
            if node.cell is None or normalise(graph, run, 0) is None:
                cause = node.problem or f"{run.task}'s expert has no return, or that of random"
                raise InputError(f"{self._source}: cannot be run: {cause}")

    def run(
        self, points: dict[int, Point], seeds: list[int], until: float = 1
    ) -> dict[int, Outcome]:
        """Run each trial for the share `until` of its steps. A diverged run counts as random."""
        graph = run_stage("runs", lambda: self._graph(points, seeds), self._params, until)
        outcomes = {number: Outcome([], []) for number in points}
        for run, node in graph.runs.items():
            assert node.cell
            number = int(run.learner.rpartition(" ")[2])
            score = normalise(graph, run, self._store.outcome(replace(node.cell, until=until)))
            status = "done" if until == 1 else "pruned"
            if score is None:
                status = "failed"
                if (self._store.failure(node.cell) or {}).get("cause", "").startswith(DIVERGED):
                    status, score = "diverged", 0.0
                else:
                    outcomes[number].problems.append(node.problem or f"{node.label}: not run")
            place = {"trial": number, "task": run.task, "expert": run.expert, "seed": run.seed}
            row = {**place, "status": status, "score": score, "key": node.cell.key}
            outcomes[number].rows.append(row | points[number])
        return outcomes

    def discard_checkpoints(self, outcome: Outcome) -> None:
        for row in outcome.rows:
            for path in (self._store.path / "runs" / row["key"]).glob("checkpoint*.pt"):
                path.unlink()

    def record(
        self, name: str, point: Point, scores: dict[int, float], about: dict[str, Any]
    ) -> None:
        """Write a trial's Sacred run, with its score at each percentage of the steps."""

        def replay(log: ledger.Log) -> float | None:
            for percent, score in scores.items():
                log("score", score, percent)
            return scores.get(100)

        about = {**about, "commit": frozen_commit(self._store)}
        ledger.record(replay, point, about, self._folder / "sacred" / name)

    def _graph(self, points: dict[int, Point], seeds: list[int]) -> Graph:
        search = self._search
        runs: dict[RunId, RunConfig] = {}
        for number, point in points.items():
            grid = search.grid(point, self._source)
            for task, expert, seed in itertools.product(search.tasks, range(search.experts), seeds):
                run = RunId(task, search.learner, *imitators(grid)[0], expert, seed)
                named = run._replace(learner=f"{search.learner} trial {number}")
                runs[named] = configure(self._plan.study, grid, run)
        return Graph(self._plan, self._store, runs)

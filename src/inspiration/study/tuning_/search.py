"""Searching a learner's settings with Optuna. Every trial is a few ordinary cells."""

import io
import itertools
from pathlib import Path
from statistics import fmean
from typing import Any

import optuna
from pydantic import JsonValue, NonNegativeInt, PositiveFloat, PositiveInt, model_validator
from ruamel.yaml import YAML

from inspiration.errors import InputError
from inspiration.files import write_csv, write_text
from inspiration.settings import Settings, merge, read_yaml, validate
from inspiration.study.graph import Graph
from inspiration.study.grid import RunId, configure
from inspiration.study.launch import run_stage
from inspiration.study.plan import freeze
from inspiration.study.spec import (
    Axis,
    DemoCount,
    Grid,
    Name,
    Reward,
    Scale,
    assemble,
    named_file,
    read_params,
)
from inspiration.study.store import STAGES, Store
from inspiration.study.tables import normalise

BATCH = 4  # trials asked for at once; fixed, so that a search does not depend on the cores
RANDOM_TRIALS = 8

Point = dict[str, Any]


class Range(Settings):
    """Sampled on a log scale, and rounded to two figures."""

    low: PositiveFloat
    high: PositiveFloat

    @model_validator(mode="after")
    def _ordered(self) -> "Range":
        if self.low >= self.high:
            raise ValueError("low must be below high")
        return self


class Search(Settings):
    tasks: Axis[Name]
    learner: Name
    reward: Reward = "basic"
    n_demos: DemoCount = 10
    experts: PositiveInt = 1
    seeds: Axis[NonNegativeInt]
    trials: PositiveInt  # the first is the untuned settings
    finalists: PositiveInt = 3
    final_seeds: Axis[NonNegativeInt]
    space: dict[str, Range | list[JsonValue]]


def tune(root: Path, name: str) -> Point:
    """Run the search `name`, write its table and its winner, and return the winner.

    The sampler is seeded and finished cells are kept, so the same call again resumes.
    """
    path = named_file(root / "experiments" / "searches", "search", name)
    search, store = read_yaml(path, Search), Store.of(root, "tuning")
    with store.sole_launcher():
        trials = _Trials(root, store, search, path)
        points, scores = _explore(search, trials)
        finalists = sorted(points, key=lambda number: -scores[number])[: search.finalists]
        rerun = trials.score({n: points[n] for n in finalists}, search.final_seeds)
    best = max(finalists, key=lambda number: rerun[number])
    write_csv(root / "results" / "tuning" / f"{name}.csv", trials.rows)
    text = io.StringIO()
    text.write(f"# Written by `inspire tune {name}`: trial {best}, chosen by the task's return.\n")
    YAML().dump({"tasks": search.tasks, "learner": search.learner, "settings": points[best]}, text)
    write_text(root / "experiments" / "tuned" / f"{name}.yaml", text.getvalue())
    return points[best]


def _explore(search: Search, trials: "_Trials") -> tuple[dict[int, Point], dict[int, float]]:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=0, n_startup_trials=RANDOM_TRIALS)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    points: dict[int, Point] = {}
    scores: dict[int, float] = {}
    for start in range(0, search.trials, BATCH):
        asked = {n: study.ask() for n in range(max(start, 1), min(start + BATCH, search.trials))}
        batch = {n: _suggest(trial, search) for n, trial in asked.items()}
        batch = batch if start else {0: {}, **batch}
        points |= batch
        scores |= trials.score(batch, search.seeds)
        for number, trial in asked.items():
            study.tell(trial, scores[number])
    return points, scores


def _suggest(trial: optuna.Trial, search: Search) -> Point:
    point: Point = {}
    for key, values in search.space.items():
        if isinstance(values, Range):
            point[key] = float(f"{trial.suggest_float(key, values.low, values.high, log=True):.2g}")
        else:
            point[key] = values[trial.suggest_categorical(key, range(len(values)))]
    return point


class _Trials:
    """Scores points by their mean normalised return, and keeps a row for every run."""

    def __init__(self, root: Path, store: Store, search: Search, source: Path) -> None:
        self._store, self._search, self._source = store, search, source
        self._params = read_params(root)
        for key, values in search.space.items():
            for value in (values.low, values.high) if isinstance(values, Range) else values:
                self._grid({key: value})
        study = assemble(
            root, "tuning", Scale(grids=[self._grid({})], settings={}), source, tuned=False
        )
        self._plan = freeze(study, root, store)
        self.rows: list[dict[str, Any]] = []

    def _grid(self, point: Point) -> Grid:
        search = self._search
        axes = {
            "learners": [search.learner],
            "rewards": [search.reward],
            "n_demos": [search.n_demos],
        }
        shared = search.model_dump(include={"tasks", "seeds", "experts"})
        return validate(Grid, {**axes, **shared, "settings": merge(point)}, self._source)

    def score(self, points: dict[int, Point], seeds: list[int]) -> dict[int, float]:
        search, runs, owners = self._search, {}, {}
        axes = points, search.tasks, range(search.experts), seeds
        for number, task, expert, seed in itertools.product(*axes):
            run = RunId(
                task, search.learner, "inspiration", search.reward, search.n_demos, expert, seed
            )
            config = configure(self._plan.study, self._grid(points[number]), run)
            run = run._replace(learner=f"{search.learner} trial {number}")
            runs[run], owners[run] = config, number
        for stage in STAGES:
            graph = run_stage(stage, lambda: Graph(self._plan, self._store, runs), self._params)

        scores: dict[int, list[float]] = {number: [] for number in points}
        for run, node in graph.runs.items():
            if node.cell is None:
                raise InputError(f"{self._source}: cannot be run, because of {node.problem}")
            number, score = owners[run], normalise(graph, run, node.result.get("return_mean"))
            scores[number].append(score or 0.0)  # a run that failed counts as random
            place = {"trial": number, "task": run.task, "expert": run.expert, "seed": run.seed}
            self.rows.append({**place, "status": node.state, "score": score, **points[number]})
        return {number: fmean(values) for number, values in scores.items()}

"""The whole report as one HTML file, which needs no other."""

import base64
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from inspiration.errors import naming
from inspiration.report import sheets
from inspiration.report.results import Results
from inspiration.report.sheets import Sheet
from inspiration.report.summary import number
from inspiration.study.grid import RunId

GROUP = list(RunId._fields[:-2])  # runs that differ only in their expert and seed


def html(results: Results, verdicts: list[Sheet], scores: list[Sheet], figures: list[Path]) -> str:
    loader = jinja2.PackageLoader(__package__)
    pages = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    return pages.get_template("page.html").render(
        name=results.name,
        notes=results.notes,
        sheets=sheets,
        verdicts=verdicts,
        scores=scores,
        figures={path.stem: _embedded(path) for path in figures},
        films=list(_films(results)),
        cells=list(_cells(results)),
    )


def _embedded(path: Path) -> str:
    with naming(path):
        return f"data:image/{path.suffix[1:]};base64,{base64.b64encode(path.read_bytes()).decode()}"


def _films(results: Results) -> Iterator[tuple[str, str, str]]:
    for run, path in results.films():
        learner = results.titles("learners")[run.learner]
        about = f"{learner}, {run.reward or run.method}, N = {run.n_demos}, seed {run.seed}"
        yield results.titles("tasks")[run.task], about, _embedded(path)


def _cells(results: Results) -> Iterator[tuple[Sheet, str]]:
    """Each group's cells, and the configuration that they share, a key a line."""
    configs = {tuple(line[key] for key in GROUP): line["config"] for line in results.settings()}
    for place, runs in results.runs.groupby(GROUP, dropna=False, sort=False):
        key: tuple[Any, ...] = tuple(None if pd.isna(part) else part for part in place)
        task, learner, method, reward, n = key
        title = ", ".join([task, learner, reward or method, *[f"N = {n or 0:.0f}"] * bool(n)])
        columns = {
            name.capitalize(): runs[name].fillna("").astype(str).tolist()
            for name in ("expert", "seed", "status", "key", "commit")
        }
        columns["Score"] = [number(score, 2) for score in runs["score"]]
        lines = (f"{name}: {json.dumps(value)}" for name, value in configs.get(key, {}).items())
        yield Sheet(title, "", columns), "\n".join(lines)

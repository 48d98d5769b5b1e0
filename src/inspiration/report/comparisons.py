"""Final results side by side: the methods, the two trunks, and the rewards' drift."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from inspiration.report.results import Results, at_n, usual_n
from inspiration.report.statistics import estimate, strata
from inspiration.report.style import REFERENCE_DASHES, STYLE, caption, colours_of, save

ACROSS, WIDTH, ROW, MARGIN = 2, 3.5, 0.2, 0.85  # panels, and then inches
KEY = "Each dot is a run. The stroke is their IQM, and the bar its 95% bootstrap interval."
MEASURES = {
    "score": "Score (random 0, expert 1)",
    "return_mean": "Return",
    "reward_drift": "Drift (lower is steadier)",
}


class Panel(NamedTuple):
    title: str
    measure: str
    rows: dict[str, pd.DataFrame]  # by label, the runs of one arm


def draw(results: Results, folder: Path) -> list[Path]:
    """Write each figure that has something to compare as PNG and PDF, and return the PNGs."""
    views = {
        "methods": ("Methods and rewards, at the end of training", _arms(results, drift=False)),
        "trunks": ("A shared trunk and a separate classifier", _trunks(results)),
        "drift": (
            "How far the same steps' rewards move during training",
            _arms(results, drift=True),
        ),
    }
    written = []
    for name, (heading, found) in views.items():
        if panels := list(found):
            with mpl.rc_context(STYLE):
                save(_figure(results, heading, panels), path := folder / f"{name}.png")
            written.append(path)
    return written


def _by_task(results: Results) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each task's title, its measure of success, and its runs at one N."""
    for task, title in results.titles("tasks").items():
        runs = results.runs[results.runs["task"] == task]
        measure = "score" if runs["score"].notna().any() else "return_mean"
        yield f"{title}, N = {(n := usual_n(runs)):.0f}", measure, at_n(runs, n)


def _arms(results: Results, drift: bool) -> Iterator[Panel]:
    for title, success, runs in _by_task(results):
        measure = "reward_drift" if drift else success
        for learner, learner_title in results.titles("learners").items():
            own = runs[runs["learner"] == learner]
            rows = {arm: own[own["arm"] == arm] for arm in colours_of(own["arm"])}
            rows = {arm: each for arm, each in rows.items() if strata(each, measure)}
            if sum(each["n_demos"].notna().any() for each in rows.values()) > 1:
                yield Panel(f"{title}\n{learner_title}", measure, rows)


def _trunks(results: Results) -> Iterator[Panel]:
    for title, measure, runs in _by_task(results):
        runs = runs[runs["arm"].isin(["basic", "constant"])]
        for algorithm, own in runs.groupby("algorithm"):
            if own.loc[own["arm"] == "basic", "trunk"].nunique() > 1:
                rows = {
                    ", ".join(map(str, key)): each for key, each in own.groupby(["arm", "trunk"])
                }
                yield Panel(f"{title}\n{str(algorithm).upper()}", measure, rows)


def _figure(results: Results, heading: str, panels: list[Panel]) -> Figure:
    lines = [panels[i : i + ACROSS] for i in range(0, len(panels), ACROSS)]
    counts = [max(len(panel.rows) for panel in line) for line in lines]
    size = WIDTH * len(lines[0]), 0.9 + sum(MARGIN + ROW * count for count in counts)
    figure = Figure(size, layout="constrained")
    grid = figure.add_gridspec(len(lines), len(lines[0]), height_ratios=counts)
    for i, panel in enumerate(panels):
        _forest(figure.add_subplot(grid[i]), panel, colours_of(results.arms))
    figure.suptitle(heading, wrap=True)
    caption(figure, [KEY, *results.notes])
    return figure


def _forest(axes: Axes, panel: Panel, colours: dict[str, str]) -> None:
    for y, runs in enumerate(panel.rows.values()):
        found, colour = estimate(strata(runs, panel.measure)), colours[runs["arm"].iloc[0]]
        axes.hlines(y, found.low, found.high, colour, lw=7, alpha=0.3)
        axes.vlines(found.value, y - 0.36, y + 0.36, colour, lw=1.6)
        axes.plot(runs[panel.measure], [y] * len(runs), "o", color=colour, ms=3.2, mew=0)
    if panel.measure == "score":
        for at, policy in enumerate(["random", "expert"]):
            axes.axvline(at, color="black", ls=REFERENCE_DASHES[policy], lw=0.9)
    elif panel.measure == "reward_drift":
        axes.set_xlim(0, 1)
    axes.set_yticks(range(len(panel.rows)), list(panel.rows))
    axes.set(ylim=(len(panel.rows) - 0.4, -0.6), xlabel=MEASURES[panel.measure])
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.set_title(panel.title, loc="right")

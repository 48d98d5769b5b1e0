"""The paper's figures: a panel for each learner and task, against steps and against N."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator, NullLocator

from inspiration.report.results import Results, at_n, usual_n
from inspiration.report.statistics import estimate, strata
from inspiration.report.style import REFERENCE_DASHES, STYLE, caption, colours_of, save

PANEL = (2.9, 2.15)  # inches
HEADINGS = {
    1: "Shared actions",
    2: "Continuous → discrete",
    3: "Skills → primitives",
    4: "Primitives → skills",
}
CURVES = "Thick lines are IQMs, bands 95% bootstrap intervals, and thin lines single runs."
FINALS = "Final policies. Each dot is a run, and bars are 95% bootstrap intervals of the IQM."
RUN = ["expert", "seed"]

# Draws the runs and curves of one learner and task, and returns a note on what it drew.
Panel = Callable[[Axes, pd.DataFrame, pd.DataFrame, dict[str, str]], str]


def draw(results: Results, folder: Path) -> list[Path]:
    """Write each figure as PNG and PDF, and return the PNGs."""
    views = {
        "": (_curves, "Environment steps", CURVES),
        "_demos": (_across_n, "Demonstrations N", FINALS),
        "_distance": (_curves, "Environment steps", f"Lower is nearer to the expert. {CURVES}"),
    }
    notes, written = results.notes, []
    with mpl.rc_context(STYLE):
        for number, tasks in results.figures().items():
            for suffix, (panel, x_label, key) in views.items():
                source, shown = results, tasks
                if suffix == "_distance":  # for users' own recordings, whose task may pay nothing
                    source, shown = results.by_distance(), list(filter(results.is_adopted, tasks))
                if suffix == "_demos":
                    source = results.swept(tasks)
                    shown = [task for task in tasks if source.runs["task"].eq(task).any()]
                if not shown:
                    continue
                figure = _figure(source, number, shown, panel, x_label, [key, *notes])
                written.append(path := folder / f"figure{number}{suffix}.png")
                save(figure, path)
    return written


def _figure(
    results: Results, number: int, shown: list[str], panel: Panel, x_label: str, notes: list[str]
) -> Figure:
    runs, curves = (
        t[(t["method"] != "true-reward") & t["task"].isin(shown)]
        for t in (results.runs, results.curves)
    )
    tasks = {name: results.titles("tasks")[name] for name in shown}
    learners = {k: v for k, v in results.titles("learners").items() if k in set(runs["learner"])}
    arms = set(runs["arm"])
    colours = {arm: c for arm, c in colours_of(results.arms).items() if arm in arms}

    size = max(PANEL[0] * len(tasks), 6.5), PANEL[1] * len(learners) + 1.0 + (len(arms) > 4) / 2
    figure = Figure(size, layout="constrained")
    grid = figure.subplots(len(learners), len(tasks), squeeze=False, sharey="col")
    for row, (learner, learner_title) in zip(grid, learners.items(), strict=True):
        row[0].set_ylabel(f"{learner_title}\n{results.measure}")
        for axes, (task, task_title) in zip(row, tasks.items(), strict=True):
            here, lines = (
                t[(t["task"] == task) & (t["learner"] == learner)] for t in (runs, curves)
            )
            if here.empty:
                axes.set_axis_off()
                continue
            for policy, dashes in REFERENCE_DASHES.items():
                axes.axhline(results.reference(task, policy), color="black", ls=dashes, lw=0.9)
            label = axes.get_ylabel()
            note = panel(axes, here, lines, colours)
            axes.set(xlabel=x_label, ylabel=label)
            axes.set_title(f"{task_title}\n{note}")
            _mark_holes(axes, here)
    handles = [Line2D([], [], color=colour, lw=2, label=arm) for arm, colour in colours.items()]
    handles += [
        Line2D([], [], color="black", ls=dashes, lw=0.9, label=policy)
        for policy, dashes in REFERENCE_DASHES.items()
        if any(pd.notna(results.reference(task, policy)) for task in tasks)
    ]
    simulators = ", ".join(dict.fromkeys(map(results.simulator, tasks)))
    heading = f"Figure {number}. {HEADINGS.get(number, 'Imitation')}, on {simulators}"
    figure.legend(
        handles=handles,
        loc="outside upper center",
        ncols=6 if len(tasks) > 2 else 3 + (len(handles) > 6),
        frameon=False,
        title=heading,
    )
    caption(figure, notes)
    return figure


def _curves(axes: Axes, runs: pd.DataFrame, curves: pd.DataFrame, colours: dict[str, str]) -> str:
    curves = at_n(curves, n := usual_n(runs))
    if not curves.empty:
        # Skills differ in length, so runs reach each point after slightly different steps.
        point = curves.groupby(["arm", *RUN]).cumcount()
        steps = curves.groupby(["arm", point])["env_steps"].transform("mean")
        # `bc` takes no steps, so it is drawn level, at its last policy.
        final = curves.groupby(["arm", *RUN])["return_mean"].transform("last")
        values = final.where(curves["arm"] == "bc", curves["return_mean"])
        curves = curves.assign(env_steps=steps, return_mean=values)
        for colour, rows, line in _estimates(curves, "env_steps", colours):
            for _, run in rows.groupby(RUN):
                axes.plot(run["env_steps"], run["return_mean"], color=colour, lw=0.4, alpha=0.6)
            axes.fill_between(line.index, line["low"], line["high"], color=colour, alpha=0.15, lw=0)
            axes.plot(line["value"], color=colour, lw=1.6)
    axes.margins(x=0)
    axes.xaxis.set(major_locator=MaxNLocator(4), major_formatter=EngFormatter(sep=""))
    repeats = len(runs.loc[runs["n_demos"] == n, RUN].drop_duplicates())
    return f"N = {n:.0f}, {repeats} run{'s' * (repeats > 1)} per curve"


def _across_n(axes: Axes, runs: pd.DataFrame, _: pd.DataFrame, colours: dict[str, str]) -> str:
    sizes = sorted(runs["n_demos"].dropna().unique())
    done = runs[runs["status"] == "done"]
    constant = estimate(strata(done[done["arm"] == "constant"], "return_mean"))
    axes.axhline(constant.value, color=colours["constant"], lw=1.5)
    axes.axhspan(constant.low, constant.high, color=colours["constant"], alpha=0.2, lw=0)
    imitators = done.dropna(subset="n_demos")
    if not imitators.empty:
        slot = imitators["arm"].map(list(colours).index) - (len(colours) - 2) / 2
        imitators = imitators.assign(x=imitators["n_demos"] * 1.09**slot)  # side by side
        for colour, rows, line in _estimates(imitators, "x", colours):
            axes.plot(line["value"], color=colour)
            axes.vlines(line.index, line["low"], line["high"], colour, lw=0.8)
            axes.scatter(rows["x"], rows["return_mean"], 12, colour, lw=0, alpha=0.8, zorder=3)
    axes.set(xscale="log", xlim=(sizes[0] / 1.5, sizes[-1] * 1.5))
    axes.set_xticks(sizes, [f"{n:.0f}" for n in sizes])
    axes.xaxis.set_minor_locator(NullLocator())
    return (
        f"after {EngFormatter(places=0, sep='')(done['env_steps'].max())} steps"
        if len(done)
        else ""
    )


def _estimates(
    rows: pd.DataFrame, x: str, colours: dict[str, str]
) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """Each arm's colour, rows, and `Estimate` at each `x`. The first arm comes last, on top."""
    for arm, colour in reversed(colours.items()):
        own = rows[rows["arm"].eq(arm) & rows["return_mean"].notna()]
        if found := {at: estimate(strata(each, "return_mean")) for at, each in own.groupby(x)}:
            yield colour, own, pd.DataFrame(list(found.values()), list(found))


def _mark_holes(axes: Axes, runs: pd.DataFrame) -> None:
    missing = runs[runs["status"] != "done"].groupby("arm").size()
    planned = runs.groupby("arm").size().to_dict()
    text = "\n".join(
        f"{arm}: {count} of {planned[arm]} runs missing" for arm, count in missing.items()
    )
    if text:
        box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8}
        place: dict[str, Any] = {"ha": "center", "va": "center", "transform": axes.transAxes}
        axes.text(0.5, 0.5, text, color="firebrick", fontsize="small", bbox=box, **place)

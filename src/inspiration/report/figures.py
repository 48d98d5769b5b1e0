"""The paper's figures: a panel for each learner and task, against steps and against N."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator, NullLocator

from inspiration.files import atomic
from inspiration.report.results import Results

PANEL = (2.9, 2.15)  # inches
# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = {
    "guided": "#882255",
    "basic": "#0072B2",
    "preferential": "#D55E00",
    "soft-preferential": "#009E73",
    "gaifo": "#CC79A7",
    "bco": "#E69F00",
    "gail": "#56B4E9",
    "bc": "#000000",
    "constant": "#7F7F7F",
}
SPARE_COLOURS = ["#999933", "#332288", "#44AA99"]  # Paul Tol's
REFERENCE_DASHES = {"expert": (0, (5, 2)), "random": (0, (1, 1.5))}
HEADINGS = {
    1: "Shared actions",
    2: "Continuous → discrete",
    3: "Skills → primitives",
    4: "Primitives → skills",
}
RUN = ["expert", "seed"]
STYLE: dict[Any, Any] = {
    "font.size": 9.6,
    "axes.titlesize": "medium",
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 8.8),
    "lines.linewidth": 1.2,
    "font.family": "DejaVu Sans",  # it comes with Matplotlib, so every machine draws alike
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,
}

# Draws the runs and curves of one learner and task, and returns a note on what it drew.
Panel = Callable[[Axes, pd.DataFrame, pd.DataFrame, dict[str, str]], str]


def draw(results: Results, folder: Path) -> list[Path]:
    """Write each figure as PNG and PDF, and return the PNGs."""
    views = {
        "": (_curves, "Environment steps", "Lines are means; bands span every run."),
        "_demos": (_across_n, "Demonstrations N", "Final policies; each dot is a run."),
        "_distance": (_curves, "Environment steps", "Lower is nearer to the demonstrations."),
    }
    notes, written = results.notes(), []
    with mpl.rc_context(STYLE):
        for number, tasks in results.figures().items():
            for suffix, (panel, x_label, caption) in views.items():
                source, shown = results, tasks
                if suffix == "_distance":  # for users' own recordings, whose task may pay nothing
                    source, shown = results.by_distance(), list(filter(results.is_adopted, tasks))
                if not shown:
                    continue
                figure = _figure(source, number, shown, panel, x_label, [caption, *notes])
                written.append(path := folder / f"figure{number}{suffix}.png")
                save(figure, path)
    for path in folder.glob("figure*"):  # of a figure that the scale has dropped
        ours = re.fullmatch(r"figure\d+(_demos|_distance)?\.(png|pdf)", path.name)
        if ours and path.with_suffix(".png") not in written:
            path.unlink()
    return written


def save(figure: Figure, path: Path) -> None:
    """As PNG and PDF, with nothing in them that differs from one drawing to the next."""
    for kind, metadata in ("png", {"Software": None}), ("pdf", {"CreationDate": None}):
        with atomic(path.with_suffix(f".{kind}")) as file:
            figure.savefig(file, format=kind, dpi=170, metadata=metadata)


def _figure(
    results: Results, number: int, shown: list[str], panel: Panel, x_label: str, notes: list[str]
) -> Figure:
    runs, curves = (
        t[(t["method"] != "true-reward") & t["task"].isin(shown)]
        for t in (results.runs, results.curves)
    )
    tasks = {name: results.titles("tasks")[name] for name in shown}
    learners = {k: v for k, v in results.titles("learners").items() if k in set(runs["learner"])}
    arms = list(runs["arm"].unique())
    others = [arm for arm in arms if arm not in COLOURS]
    colours = {arm: colour for arm, colour in COLOURS.items() if arm in arms}
    colours |= {arm: SPARE_COLOURS[i % len(SPARE_COLOURS)] for i, arm in enumerate(others)}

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
    figure.supxlabel(" ".join(notes), fontsize="small", color="0.3", wrap=True)
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # one layout serves both formats
    return figure


def _curves(axes: Axes, runs: pd.DataFrame, curves: pd.DataFrame, colours: dict[str, str]) -> str:
    """Learning curves at the N with the most runs, and among equals the nearest to 10."""
    counts = runs["n_demos"].value_counts()
    n = min(counts.index, key=lambda n: (-counts[n], abs(n - 10)))
    curves = curves[curves["n_demos"].isna() | (curves["n_demos"] == n)]
    if not curves.empty:
        # Skills differ in length, so runs reach each point after slightly different steps.
        point = curves.groupby(["arm", *RUN]).cumcount()
        steps = curves.groupby(["arm", point])["env_steps"].transform("mean")
        # `bc` takes no steps, so it is drawn level, at its last policy.
        final = curves.groupby(["arm", *RUN])["return_mean"].transform("last")
        values = final.where(curves["arm"] == "bc", curves["return_mean"])
        curves = curves.assign(env_steps=steps, return_mean=values)
        _lines(axes, curves, "env_steps", colours, bands=True)
    axes.margins(x=0)
    axes.xaxis.set(major_locator=MaxNLocator(4), major_formatter=EngFormatter(sep=""))
    repeats = len(runs.loc[runs["n_demos"] == n, RUN].drop_duplicates())
    return f"N = {n:.0f}, {repeats} run{'s' * (repeats > 1)} per curve"


def _across_n(axes: Axes, runs: pd.DataFrame, _: pd.DataFrame, colours: dict[str, str]) -> str:
    sizes = sorted(runs["n_demos"].dropna().unique())
    done = runs[runs["status"] == "done"]
    constant = done.loc[done["arm"] == "constant", "return_mean"]
    axes.axhline(constant.mean(), color=colours["constant"], lw=1.5)
    axes.axhspan(constant.min(), constant.max(), color=colours["constant"], alpha=0.2, lw=0)
    imitators = done.dropna(subset="n_demos")
    if not imitators.empty:
        slot = imitators["arm"].map(list(colours).index) - (len(colours) - 2) / 2
        imitators = imitators.assign(x=imitators["n_demos"] * 1.09**slot)  # side by side
        _lines(axes, imitators, "x", colours, bands=False)
        dots = imitators["arm"].map(colours)
        axes.scatter(imitators["x"], imitators["return_mean"], 12, dots, lw=0, alpha=0.8, zorder=3)
    axes.set(xscale="log", xlim=(sizes[0] / 1.5, sizes[-1] * 1.5))
    axes.set_xticks(sizes, [f"{n:.0f}" for n in sizes])
    axes.xaxis.set_minor_locator(NullLocator())
    return (
        f"after {EngFormatter(places=0, sep='')(done['env_steps'].max())} steps"
        if len(done)
        else ""
    )


def _lines(axes: Axes, rows: pd.DataFrame, x: str, colours: dict[str, str], bands: bool) -> None:
    """Each arm's mean against `x`, the first arm on top. A band spans its runs."""
    for arm, colour in reversed(colours.items()):
        values = rows[rows["arm"] == arm].groupby(x)["return_mean"]
        axes.plot(mean := values.mean().dropna(), color=colour)
        if bands:
            low, high = values.min().dropna(), values.max().dropna()
            axes.fill_between(mean.index, low, high, color=colour, alpha=0.2, lw=0)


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

"""A search's history and its settings' importances, from its tables alone."""

from pathlib import Path

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from inspiration.errors import naming
from inspiration.files import read_versioned
from inspiration.report.style import COLOURS, STYLE, save
from inspiration.study.tables import SEARCH_FORMAT_VERSION, searches_folder

BLUE, ORANGE, GREY = COLOURS["basic"], COLOURS["preferential"], COLOURS["constant"]


def searches_with_tables(root: Path) -> list[str]:
    return sorted(path.stem for path in searches_folder(root).glob("*.json"))


def draw_search(root: Path, name: str) -> Path:
    folder = searches_folder(root)
    summary = read_versioned(folder / f"{name}.json", SEARCH_FORMAT_VERSION)
    with naming(path := folder / f"{name}.csv"):
        runs = pd.read_csv(path)
    fresh = runs["seed"].isin(summary["search"]["final_seeds"])
    with mpl.rc_context(STYLE):
        figure = Figure((9.5, 3.1), layout="constrained")
        history, finals, importances = figure.subplots(1, 3, width_ratios=(3, 2, 2))
        finals.sharey(history)
        _history(history, runs[~fresh])
        _finals(finals, runs[fresh], summary["winner"])
        _importances(importances, summary["importances"])
        figure.suptitle(f"Search {name}, scored by the task's return", fontweight="bold")
        save(figure, path := folder / f"{name}.png")
    return path


def _history(axes: Axes, runs: pd.DataFrame) -> None:
    scores = runs.groupby("trial")["score"].mean()
    failed, pruned = (
        runs["status"].eq(s).groupby(runs["trial"]).any() for s in ("failed", "pruned")
    )
    whole = scores[~failed & ~pruned]
    axes.axhline(scores[0], color=GREY, dashes=(5, 2), label="untuned")
    axes.step(whole.index, whole.cummax(), where="post", color=ORANGE, label="best so far")
    axes.plot(whole, "o", color=BLUE, label="finished")
    axes.plot(scores[pruned & ~failed], "x", color=GREY, markeredgewidth=1, label="when pruned")
    title = f"History ({failed.sum()} failed)" if failed.any() else "History"
    axes.set(title=title, xlabel="Trial", ylabel="Normalised score")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(
        frameon=False, fontsize="x-small", ncols=4, loc="upper center", bbox_to_anchor=(0.5, -0.2)
    )


def _finals(axes: Axes, runs: pd.DataFrame, winner: int) -> None:
    labels = []
    for place, (trial, scores) in enumerate(runs.groupby("trial")["score"]):
        colour = ORANGE if trial == winner else BLUE
        axes.plot([place] * len(scores), scores, "o", color=colour, alpha=0.5)
        axes.hlines(scores.mean(), place - 0.3, place + 0.3, colour)
        labels.append((f"trial {trial!s}" if trial else "untuned") + "\nwinner" * (trial == winner))
    axes.set_xticks(range(len(labels)), labels)
    axes.set_title("Fresh seeds: each run, and the mean")


def _importances(axes: Axes, shares: dict[str, float]) -> None:
    axes.barh(list(shares)[::-1], list(shares.values())[::-1], color=BLUE)
    axes.set(title="Importance (fANOVA)", xlabel="Share of variance")
    if not shares:
        axes.set(xticks=[], yticks=[], xlabel="Too few trials differ")

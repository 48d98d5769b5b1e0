"""Each setting's final score: every seed, beside its controls."""

from collections.abc import Callable, Hashable
from typing import Any

import pandas as pd

from inspiration.methods import CONTROLS
from inspiration.report.results import Results
from inspiration.report.statistics import estimate, strata

SETTING = ["task", "learner", "arm", "n_demos"]
PAIRING = ["task", "learner", "expert", "seed"]
EXTRAS = ("_rate", "_agreement", "_distance", "_drift")


def summarise(results: Results) -> pd.DataFrame:
    """One row a setting. `over_constant` compares runs of the same expert and seed."""
    runs = results.runs
    constant = runs[runs["method"] == "constant"].set_index(PAIRING)["score"].rename("constant")
    runs = runs.join(constant, on=PAIRING)
    runs["over_constant"] = (runs["score"] - runs["constant"]).where(runs["method"] != "constant")
    runs["shown"] = [
        number(score, 2) or number(paid, 1) or "missing"
        for score, paid in zip(runs["score"], runs["return_mean"], strict=True)
    ]
    extras = [name for name in runs.columns if name.endswith(EXTRAS)]
    groups = runs.groupby(SETTING, dropna=False, sort=False)
    summary = groups.agg(
        planned=("status", "size"),
        done=("status", lambda states: (states == "done").sum()),
        scores=("shown", " ".join),
        **{name: (name, "mean") for name in ["score", "over_constant", "return_mean", *extras]},
    )
    # Groups are numbered in the order of the summary's rows.
    estimates = [estimate(strata(each, "score")) for _, each in runs.groupby(groups.ngroup())]
    summary[["iqm", "iqm_low", "iqm_high"]] = estimates
    order: dict[Hashable, Callable[[Any], Any]] = {
        "task": list(results.titles("tasks")).index,
        "learner": list(results.titles("learners")).index,
        "arm": _arm_order,
        "n_demos": float,
    }
    return summary.reset_index().sort_values(SETTING, key=lambda c: c.map(order[c.name]))


def metrics(summary: pd.DataFrame) -> dict[str, Any]:
    """For `dvc metrics`: each setting's mean score, or None if any of its runs is missing."""
    found: dict[str, Any] = {"missing_runs": int((summary["planned"] - summary["done"]).sum())}
    for row in summary.to_dict("records"):
        arm = row["arm"] if pd.isna(row["n_demos"]) else f"{row['arm']}-N{row['n_demos']:.0f}"
        whole = row["done"] == row["planned"] and pd.notna(row["score"])
        scores = found.setdefault(row["task"], {}).setdefault(row["learner"], {})
        scores[arm] = round(row["score"], 4) if whole else None
    return found


def number(value: float, decimals: int) -> str:
    return "" if pd.isna(value) else f"{value:z.{decimals}f}"


def _arm_order(arm: str) -> str:
    return f"~{arm}" if arm in CONTROLS else arm

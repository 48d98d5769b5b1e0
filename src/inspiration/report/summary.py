"""The table of final scores: every seed, beside its controls."""

import re
from collections.abc import Callable, Hashable
from typing import Any

import pandas as pd

from inspiration.report.results import Results

SETTING = ["task", "learner", "arm", "n_demos"]
PAIRING = ["task", "learner", "expert", "seed"]
EXTRAS = ("_rate", "_agreement", "_distance")
UNSCORED = " With no expert's return to score against, each run shows its own return."


def summarise(results: Results) -> pd.DataFrame:
    """One row a setting. `over_constant` compares runs of the same expert and seed."""
    runs = results.runs
    constant = runs[runs["method"] == "constant"].set_index(PAIRING)["score"].rename("constant")
    runs = runs.join(constant, on=PAIRING)
    runs["over_constant"] = (runs["score"] - runs["constant"]).where(runs["method"] != "constant")
    runs["shown"] = [
        _number(score, 2) or _number(paid, 1) or "missing"
        for score, paid in zip(runs["score"], runs["return_mean"], strict=True)
    ]
    extras = [name for name in runs.columns if name.endswith(EXTRAS)]
    summary = runs.groupby(SETTING, dropna=False, sort=False).agg(
        planned=("status", "size"),
        done=("status", lambda states: (states == "done").sum()),
        scores=("shown", " ".join),
        **{name: (name, "mean") for name in ["score", "over_constant", "return_mean", *extras]},
    )
    order: dict[Hashable, Callable[[Any], Any]] = {
        "task": list(results.titles("tasks")).index,
        "learner": list(results.titles("learners")).index,
        "arm": _arm_order,
        "n_demos": float,
    }
    return summary.reset_index().sort_values(SETTING, key=lambda c: c.map(order[c.name]))


def metrics(results: Results) -> dict[str, Any]:
    """For `dvc metrics`: each setting's mean score, or None if any of its runs is missing."""
    found: dict[str, Any] = {"missing_runs": int(results.runs["status"].ne("done").sum())}
    for row in summarise(results).to_dict("records"):
        arm = row["arm"] if pd.isna(row["n_demos"]) else f"{row['arm']}-N{row['n_demos']:.0f}"
        whole = row["done"] == row["planned"] and pd.notna(row["score"])
        scores = found.setdefault(row["task"], {}).setdefault(row["learner"], {})
        scores[arm] = round(row["score"], 4) if whole else None
    return found


def markdown(results: Results) -> str:
    summary, learners = summarise(results), results.titles("learners")
    lines = [
        f"# Final scores at the `{results.manifest['plan']['name']}` scale",
        "",
        "Score is (return − random) / (expert − random), averaged over runs. It is evidence of",
        "imitation only where it is 0.3 above `constant`. Rank agreement is the share of pairs of",
        "actions whose predicted scores are in the order of exact look-ahead, and best agreement",
        "the share of states in which the prediction finds a best action. State distance is how",
        "far the agent's states lie from the demonstrations', in their standard deviations.",
        *(f"\n**{note}**" for note in results.notes()),
    ]
    for task, title in results.titles("tasks").items():
        rows = summary[summary["task"] == task]
        unscored = bool(rows["score"].isna().all() and rows["done"].any())
        references = results.references[results.references["task"] == task]
        means = references.groupby("policy").mean(numeric_only=True).rename_axis("arm")
        rows = pd.concat([rows, means.reset_index()], ignore_index=True)
        columns = {
            "Learner": [_escape(learners.get(name, "")) for name in rows["learner"]],
            "Method or reward": list(rows["arm"]),
            "N": [_number(x, 0) for x in rows["n_demos"]],
            "Score": [_number(x, 2) for x in rows["score"]],
            "Each run": list(rows["scores"].fillna("")),
            "Over `constant`": [_number(x, 2) for x in rows["over_constant"]],
            "Return": [_number(x, 1) for x in rows["return_mean"]],
        }
        for name in summary.columns:
            if name.endswith(EXTRAS) and rows[name].notna().any():
                columns[name.replace("_", " ").capitalize()] = [_number(x, 2) for x in rows[name]]
        table = [list(columns), ["---"] * len(columns), *zip(*columns.values(), strict=True)]
        lines += [
            "",
            f"## {_escape(title)}",
            "",
            _about(results, task) + UNSCORED * unscored,
            "",
            *(f"| {' | '.join(row)} |" for row in table),
        ]
    return "\n".join(lines) + "\n"


def _about(results: Results, task: str) -> str:
    (number,) = (number for number, tasks in results.figures().items() if task in tasks)
    return f"Figure {number}, on {_escape(results.simulator(task))}."


def _arm_order(arm: str) -> str:
    return f"~{arm}" if arm in ("constant", "true-reward") else arm


def _number(value: float, decimals: int) -> str:
    return "" if pd.isna(value) else f"{value:z.{decimals}f}"


def _escape(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#])", r"\\\1", " ".join(text.split()))

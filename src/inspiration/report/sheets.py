"""The report's tables as plain text, before any format. `markup` and `page` set them."""

from typing import Any, NamedTuple

import pandas as pd

from inspiration.report.results import Results
from inspiration.report.statistics import Estimate
from inspiration.report.summary import EXTRAS, number
from inspiration.report.verdicts import Finding, Verdict
from inspiration.study.claims import Claim, Rule

SCORES_KEY = (
    "Score is (return − random) / (expert − random). It is evidence of imitation only where it is "
    "0.3 above the control named constant. IQM is the interquartile mean of the runs' scores, with "
    "a 95% stratified bootstrap interval; the other columns are means. Rank agreement is the share "
    "of pairs of actions whose predicted scores are in the order of exact look-ahead, and best "
    "agreement the share of states in which the prediction finds a best action. State distance is "
    "how far the agent's states lie from the demonstrations', in their standard deviations. Reward "
    "drift runs from 0, for a reward that stays still, to 1."
)
VERDICTS_KEY = (
    "Each figure is an interquartile mean, or a difference of two, with its 95% stratified "
    "bootstrap interval. A rule is met if the whole interval is within its margin, and not met if "
    "none of it is. A claim holds if all its rules are met, and does not if any is not."
)
UNSCORED = " With no expert's return to score against, each run shows its own return."


class Sheet(NamedTuple):
    title: str
    about: str
    columns: dict[str, list[str]]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*self.columns.values(), strict=True))


def of_verdicts(results: Results, claims: dict[str, Claim], verdicts: list[Verdict]) -> list[Sheet]:
    sheets, learners = [], results.titles("learners")
    for name, claim in claims.items():
        title, own = f"{name}. {claim.statement}", [v for v in verdicts if v.claim == name]
        if not own[0].findings:
            sheets.append(Sheet(title, f"No runs at this scale, so {own[0].verdict}.", {}))
            continue
        columns = {
            "Simulator": [v.env for v in own],
            "Learner": [learners[v.learner] for v in own],
            "Verdict": [v.verdict for v in own],
        }
        for i, rule in enumerate(claim.rules):
            columns[describe(rule)] = [_finding(v.findings[i]) for v in own]
        about = f"Runs: {_choice(claim.runs.given)}."
        sheets.append(Sheet(title, about, columns))
    return sheets


def describe(rule: Rule) -> str:
    quantity = rule.measure.replace("_", " ").capitalize()
    if rule.minus.given:
        quantity += f", less that of {_choice(rule.minus.given)}"
    limits = {"at least": rule.at_least, "at most": rule.at_most}
    return f"{quantity}: " + ", ".join(f"{k} {v:g}" for k, v in limits.items() if v is not None)


def of_scores(results: Results, summary: pd.DataFrame) -> list[Sheet]:
    sheets, learners = [], results.titles("learners")
    for task, title in results.titles("tasks").items():
        rows = summary[summary["task"] == task]
        unscored = bool(rows["score"].isna().all() and rows["done"].any())
        references = results.references[results.references["task"] == task]
        means = references.groupby("policy").mean(numeric_only=True).rename_axis("arm")
        rows = pd.concat([rows, means.reset_index()], ignore_index=True)
        columns = {
            "Learner": [learners.get(name, "") for name in rows["learner"]],
            "Method or reward": list(rows["arm"]),
            "N": [number(x, 0) for x in rows["n_demos"]],
            "IQM": [_interval(Estimate(*x)) for x in rows[["iqm", "iqm_low", "iqm_high"]].values],
            "Score": [number(x, 2) for x in rows["score"]],
            "Each run": list(rows["scores"].fillna("")),
            "Over constant": [number(x, 2) for x in rows["over_constant"]],
            "Return": [number(x, 1) for x in rows["return_mean"]],
        }
        for name in summary.columns:
            if name.endswith(EXTRAS) and rows[name].notna().any():
                columns[name.replace("_", " ").capitalize()] = [number(x, 2) for x in rows[name]]
        (figure,) = (key for key, tasks in results.figures().items() if task in tasks)
        about = f"Figure {figure}, on {results.simulator(task)}.{UNSCORED * unscored}"
        sheets.append(Sheet(title, about, columns))
    return sheets


def _choice(given: dict[str, Any]) -> str:
    patterns = {"arm": "{}", "n_demos": "N = {}", "trunk": "a {} trunk", "figure": "Figure {}"}
    return ", ".join(patterns.get(key, "{}").format(value) for key, value in given.items())


def _finding(finding: Finding) -> str:
    return ", ".join(filter(None, [_interval(finding.estimate), finding.outcome]))


def _interval(found: Estimate) -> str:
    value, low, high = (number(x, 2) for x in found)
    return f"{value} ({low} to {high})" if low else value

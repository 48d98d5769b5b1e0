"""Which claims hold, for each learner on each simulator. See docs/report.md."""

from typing import Any, NamedTuple

import pandas as pd

from inspiration.report.statistics import STRATUM, Estimate, estimate, strata
from inspiration.study.claims import Claim, Rule

HOLDS, FAILS, UNDECIDED = "holds", "does not hold", "undecided at this budget"
MET, NOT_MET = "met", "not met"
FEWEST_SEEDS = 3


class Finding(NamedTuple):
    rule: Rule
    estimate: Estimate
    outcome: str  # MET, NOT_MET, or why it is neither


class Verdict(NamedTuple):
    claim: str
    learner: str  # empty, like `env`, if the claim has no runs
    env: str
    verdict: str
    findings: list[Finding]


def judge(claims: dict[str, Claim], runs: pd.DataFrame) -> list[Verdict]:
    verdicts = []
    for name, claim in claims.items():
        chosen = _choose(runs, claim.runs.given)
        if chosen.empty:
            verdicts.append(Verdict(name, "", "", UNDECIDED, []))
        for (env, learner), own in chosen.groupby(["env", "learner"], sort=False):
            findings = [_test(rule, own, runs, claim.runs.given) for rule in claim.rules]
            outcomes = {finding.outcome for finding in findings}
            verdict = FAILS if NOT_MET in outcomes else HOLDS if outcomes == {MET} else UNDECIDED
            verdicts.append(Verdict(name, str(learner), str(env), verdict, findings))
    return verdicts


def _test(rule: Rule, own: pd.DataFrame, runs: pd.DataFrame, choice: dict[str, Any]) -> Finding:
    sides = _pair(own, runs, choice, rule.minus.given) if rule.minus.given else [own]
    if any(side.empty for side in sides):
        return Finding(rule, Estimate(), "nothing to compare with")
    if any(side["status"].ne("done").any() for side in sides):  # those left may be the lucky ones
        return Finding(rule, Estimate(), "runs are missing")
    if any(rule.measure not in side or side[rule.measure].isna().any() for side in sides):
        return Finding(rule, Estimate(), "not measured")
    found, (low, high) = estimate(*(strata(side, rule.measure) for side in sides)), rule.bounds
    if any(side.groupby(STRATUM)["seed"].nunique().min() < FEWEST_SEEDS for side in sides):
        return Finding(rule, found, f"under {FEWEST_SEEDS} seeds")
    if low <= found.low and found.high <= high:
        return Finding(rule, found, MET)
    beyond = found.high < low or high < found.low
    return Finding(rule, found, NOT_MET if beyond else "spans the margin")


def _pair(
    own: pd.DataFrame, runs: pd.DataFrame, choice: dict[str, Any], change: dict[str, Any]
) -> list[pd.DataFrame]:
    """The claim's runs, and those that differ from them by `change` and by nothing else."""
    alike = "algorithm" if "trunk" in change else "learner"
    others = _choose(runs, choice | change | {key: own[key].iloc[0] for key in ("env", alike)})
    if "n_demos" not in change:
        others = others[others["n_demos"].isna() | others["n_demos"].isin(own["n_demos"])]
    if change.keys() & {"figure", "task"}:
        return [own, others]
    places = [pd.MultiIndex.from_frame(side[STRATUM]) for side in (own, others)]
    return [own[places[0].isin(places[1])], others[places[1].isin(places[0])]]


def _choose(runs: pd.DataFrame, choice: dict[str, Any]) -> pd.DataFrame:
    for column, value in choice.items():
        runs = runs[runs[column].eq(value) | runs[column].isna()]
    return runs

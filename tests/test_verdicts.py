"""The statistics, and the verdicts that follow from them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import trim_mean

from inspiration.report.statistics import estimate, iqm
from inspiration.report.verdicts import FAILS, HOLDS, UNDECIDED, judge
from inspiration.study.claims import Claim

SCORES = st.lists(st.floats(-2, 2), min_size=2, max_size=9)


@given(SCORES)
def test_the_iqm_is_the_mean_trimmed_by_a_quarter(scores):
    assert iqm(np.array(scores)) == pytest.approx(trim_mean(scores, 0.25))


def test_intervals_have_their_worked_values():
    # Each extreme is all three draws with chance 1/27, which is over 2.5%.
    assert estimate([np.array([0.0, 3, 9])]) == (4, 0, 9)
    # Resampled across the strata, these would range from 0 to 1.
    assert estimate([np.zeros(4), np.ones(4)]) == (0.5, 0.5, 0.5)
    assert estimate([np.array([0.0, 3, 9])], minus=[np.ones(3)]) == (3, -1, 8)
    assert np.isnan(estimate([np.array([1.0])])[1:]).all()


@given(SCORES, SCORES)
def test_an_interval_is_in_range_and_ignores_the_order_of_runs(first, second):
    found = estimate([np.array(first), np.array(second)])
    assert found == estimate([np.array(first[::-1]), np.array(second[::-1])])
    assert min(first + second) - 1e-9 <= found.low <= found.high <= max(first + second) + 1e-9


def runs(scores, **columns):
    usual = {"task": "t", "env": "E", "figure": 1, "expert": 0, "status": "done", "n_demos": 10}
    usual |= {"learner": "ppo", "algorithm": "ppo", "trunk": "separate", "arm": "basic"}
    return pd.DataFrame(usual | {"score": scores, "seed": range(len(scores))} | columns)


def verdicts(rules, *tables, **choice):
    claim = Claim(statement="", runs={"arm": "basic", "n_demos": 10} | choice, rules=rules)
    return judge({"1": claim}, pd.concat(tables, ignore_index=True))


@pytest.mark.parametrize(
    ("table", "verdict", "outcome"),
    [
        (runs([0.8, 0.9, 1]), HOLDS, "met"),
        (runs([0.1, 0.2, 0.7]), FAILS, "not met"),
        (runs([1.3, 1.4, 1.5]), FAILS, "not met"),
        (runs([0.7, 1, 1]), UNDECIDED, "spans the margin"),
        (runs([1, 1]), UNDECIDED, "under 3 seeds"),
        (runs([1, 1, 1, None], status=["done"] * 3 + ["failed"]), UNDECIDED, "runs are missing"),
        (runs([np.nan] * 3), UNDECIDED, "not measured"),
    ],
)
def test_a_verdict_needs_its_whole_interval_and_all_its_runs(table, verdict, outcome):
    (found,) = verdicts([{"at_least": 0.75, "at_most": 1.25}], table)
    assert (found.verdict, found.findings[0].outcome) == (verdict, outcome)


def test_a_high_score_that_the_control_matches_is_no_imitation():
    rules = [{"at_least": 0.75}, {"minus": {"arm": "constant"}, "at_least": 0.3}]
    tables = [runs([1] * 3, env=env) for env in "ABC"]
    tables += [
        runs([x] * 3, env=e, arm="constant", n_demos=np.nan) for e, x in [("A", 0), ("B", 1)]
    ]
    found = {each.env: each.verdict for each in verdicts(rules, *tables)}
    assert found == {"A": HOLDS, "B": FAILS, "C": UNDECIDED}


def test_a_comparison_changes_one_thing():
    shared = {"learner": "ppo-shared", "trunk": "shared"}
    (found,) = verdicts(
        [{"minus": {"trunk": "separate"}, "at_least": 0.05}],
        runs([0.75] * 3, **shared),
        runs([0.5] * 3),
        runs([9] * 3, task="run on one side only", **shared),
        runs([9] * 3, learner="a2c", algorithm="a2c"),
        runs([9] * 3, n_demos=1),
        runs([9] * 3, arm="preferential"),
        trunk="shared",
    )
    assert (found.learner, found.findings[0].estimate) == ("ppo-shared", (0.25, 0.25, 0.25))


def test_figures_are_compared_within_a_game():
    tables = [runs([1] * 3), runs([9] * 3, env="other"), runs([0.75] * 3, task="s", figure=4)]
    (found,) = verdicts([{"minus": {"figure": 1}, "at_most": 0}], *tables, figure=4)
    assert found.findings[0].estimate.value == -0.25
    assert verdicts([{"at_most": 0}], *tables, figure=3)[0].verdict == UNDECIDED

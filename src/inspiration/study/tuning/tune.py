"""`inspire tune`: explore, run the best again on fresh seeds, and write the winner."""

import io
from pathlib import Path
from typing import Any

import optuna
from optuna.trial import TrialState
from ruamel.yaml import YAML

from inspiration.errors import InputError
from inspiration.files import write_csv, write_json, write_text
from inspiration.settings import read_yaml
from inspiration.study.params import read_params
from inspiration.study.scratch import link_to_scratch
from inspiration.study.spec import named_file
from inspiration.study.store import Store
from inspiration.study.tables import SEARCH_FORMAT_VERSION, searches_folder
from inspiration.study.tuning.explore import Explorer
from inspiration.study.tuning.search import Point, Search
from inspiration.study.tuning.trials import Outcome, Trials


def tune(root: Path, name: str) -> dict[str, Any]:
    """Run the search `name`, or resume it. Write its table and winner, and return its summary."""
    source = named_file(root / "experiments" / "searches", "search", name)
    search, store = read_yaml(source, Search), Store.of(root, "tuning")
    folder = store.path / "searches" / name
    params = read_params(root)
    link_to_scratch(store, params)
    with store.sole_launcher(f"search-{name}"):
        trials = Trials(root, params, store, folder, search, source)
        trials.prepare()
        explorer = Explorer(search, trials, folder / "journal.log")
        explorer.explore()
        tried = dict(enumerate(explorer.study.trials[: search.trials - 1], 1))
        complete = [n for n, trial in tried.items() if trial.state == TrialState.COMPLETE]
        best = sorted(complete, key=lambda n: -tried[n].values[0])[: search.finalists]
        points: dict[int, Point] = {0: {}, **{n: search.point(tried[n].params) for n in best}}
        first = trials.run({0: {}}, search.seeds)
        finals = trials.run(points, search.final_seeds)
        if problems := [p for outcome in (first[0], *finals.values()) for p in outcome.problems]:
            raise InputError("\n  ".join(["no winner yet; the same command retries", *problems]))
        trials.record("0", {}, {100: first[0].score}, {"trial": 0, "runs": first[0].rows})
        first |= {n: Outcome(**trial.user_attrs["outcome"]) for n, trial in tried.items()}

        winner = max(finals, key=lambda n: finals[n].score)
        summary = {
            "format_version": SEARCH_FORMAT_VERSION,
            "search": search.model_dump(mode="json"),
            "winner": winner,
            "settings": points[winner],
            "winner_score": finals[winner].score,
            "untuned_score": finals[0].score,
            "gain": finals[winner].score - finals[0].score,
            "importances": _importances(explorer.study),
            "problems": [problem for outcome in first.values() for problem in outcome.problems],
        }
        rows = [row for outcome in (*first.values(), *finals.values()) for row in outcome.rows]
        write_csv(searches_folder(root) / f"{name}.csv", rows)
        write_json(searches_folder(root) / f"{name}.json", summary)
        _write_winner(root, name, search, winner, points[winner])
    return summary


def _importances(study: optuna.Study) -> dict[str, float]:
    """fANOVA, on the trials that were not pruned."""
    scores = {trial.value for trial in study.get_trials(states=[TrialState.COMPLETE])}
    if len(scores) < 2:
        return {}
    evaluator = optuna.importance.FanovaImportanceEvaluator(seed=0)
    found = optuna.importance.get_param_importances(study, evaluator=evaluator)
    return {key: float(share) for key, share in found.items()}


def _write_winner(root: Path, name: str, search: Search, number: int, point: Point) -> None:
    text = io.StringIO()
    text.write(f"# Written by `inspire tune`: trial {number}, chosen by the task's return.\n")
    YAML().dump(
        search.model_dump(include={"tasks", "learner", "method"}) | {"settings": point}, text
    )
    write_text(root / "experiments" / "tuned" / f"{name}.yaml", text.getvalue())

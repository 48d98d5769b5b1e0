"""`inspire tune`, on a search that takes seconds."""

import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from studies import copy_project, edit, environment, finished_cells, rows, run, wait_for

from inspiration.files import read_json
from inspiration.study.stages import survey

SEARCH = """
tasks: [roundabout-shifts]
learner: ppo
settings: {steps: 8192, ppo.rollout: 16, eval: {points: 2, episodes: 30, final_episodes: 30}}
trials: 10
parallel: 5
seeds: [100]
finalists: 2
final_seeds: [101]
space:
  ppo.lr: {low: 1e-4, high: 1e-2}
  network.hidden: [[16], [32, 32]]
"""
FILE, FOLDER = "experiments/searches/tiny.yaml", "store/tuning/searches/tiny"


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    """A search that was killed in its first batch, with the journal's last line torn."""
    root = copy_project(tmp_path_factory.mktemp("search"))
    shutil.rmtree(root / "experiments/tuned")
    edit(root / "experiments/experts.yaml", "score_episodes: 1000", "score_episodes: 50")
    edit(root / "params.yaml", "workers: auto", "workers: 1")
    (root / FILE).write_text(SEARCH)
    with subprocess.Popen(["inspire", "tune", "tiny"], cwd=root, env=environment(root)) as launcher:
        wait_for(lambda: any(root.glob("store/tuning/runs/*/checkpoint.pt")))
        launcher.send_signal(signal.SIGKILL)
    with (root / FOLDER / "journal.log").open("a") as journal:
        journal.write('{"op_code": 5, "worker_')
    run(root, "inspire", "tune", "tiny")
    return root


def table(root, seed):
    found = [row for row in rows(root / "results/tuning/tiny.csv") if row["seed"] == seed]
    return sorted(found, key=lambda row: -float(row["score"]))


def test_a_killed_search_runs_each_trial_once(searched):
    first = table(searched, "100")
    assert sorted(int(row["trial"]) for row in first) == list(range(10))
    started = {path.name for path in searched.glob("store/tuning/runs/*")}
    assert started == {row["key"] for row in first + table(searched, "101")}


def test_trials_under_the_median_stop_halfway(searched):
    def curve(row):
        return rows(searched / "store/tuning/runs" / row["key"] / "curve.csv")

    first = {int(row["trial"]): row for row in table(searched, "100")}
    earlier = sorted(float(curve(first[n])[1]["return_mean"]) for n in range(1, 5))
    for row in (first[n] for n in range(5, 10)):
        lags = float(curve(row)[1]["return_mean"]) < (earlier[1] + earlier[2]) / 2
        expected = ("pruned", "4096") if lags else ("done", "8192")
        assert (row["status"], curve(row)[-1]["env_steps"]) == expected
    assert {row["status"] for row in first.values()} == {"done", "pruned"}


def test_each_trial_is_a_sacred_run(searched):
    for row in table(searched, "100"):
        folder = searched / FOLDER / "sacred" / row["trial"]
        score = read_json(folder / "metrics.json")["score"]["values"][-1]
        assert score == pytest.approx(float(row["score"]), abs=1e-4)
        assert read_json(folder / "run.json")["meta"]["runs"][0]["key"] == row["key"]


def test_the_winner_is_chosen_on_fresh_seeds_and_the_pipeline_uses_it(searched):
    finished = [r for r in table(searched, "100") if r["status"] == "done" and r["trial"] != "0"]
    finals = {row["trial"]: row for row in table(searched, "101")}
    assert finals.keys() == {"0", *(row["trial"] for row in finished[:2])}
    summary = read_json(searched / "results/tuning/tiny.json")
    winner, best = finals[str(summary["winner"])], float(table(searched, "101")[0]["score"])
    assert float(winner["score"]) == best
    assert summary["gain"] == pytest.approx(best - float(finals["0"]["score"]), abs=1e-4)
    assert sum(summary["importances"].values()) == pytest.approx(1)
    assert (searched / "results/tuning/tiny.png").read_bytes().startswith(b"\x89PNG")
    for config in survey(searched, "tiny").plan.runs.values():
        assert config.ppo.lr == float(winner["ppo.lr"] or 1e-3)


def test_a_finished_search_trains_nothing_more(searched):
    cells, before = finished_cells(searched), rows(searched / "results/tuning/tiny.csv")
    run(searched, "inspire", "tune", "tiny")
    assert finished_cells(searched) == cells
    assert rows(searched / "results/tuning/tiny.csv") == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("final_seeds: [101]", "final_seeds: [100]", "must be fresh"),
        ("ppo.lr", "ppo.lrr", "did you mean 'lr'"),
        ("[[16], [32, 32]]", "[]", "at least 1"),
        ("low: 1e-4", "low: 1", "below high"),
    ],
)
def test_a_mistake_in_a_search_is_named(project, inspire, old, new, cause):
    Path(FILE).write_text(SEARCH.replace(old, new))
    with pytest.raises(SystemExit, match=f"(?s)tiny.yaml.*{cause}"):
        inspire("tune", "tiny")

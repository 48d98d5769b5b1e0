"""Failures, status, reports and searches, through the stages themselves."""

import shutil
from pathlib import Path

import pytest
from studies import edit, finished_cells, rows

from inspiration.study.stages import survey
from inspiration.study.store import STAGES, Store

SCALE = "experiments/scales/tiny.yaml"

# An environment that fails in the way that the file `fault` says, but only in a worker's training.
FRAGILE = """
import os, pathlib, signal
import gymnasium
from gymnasium.envs.classic_control import CartPoleEnv

class Fragile(CartPoleEnv):
    def step(self, action):
        fault = pathlib.Path("fault")
        if fault.exists():
            kind = fault.read_text()
            fault.unlink()
            if kind == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise RuntimeError("the pole snapped")
        return super().step(action)

if "Fragile-v0" not in gymnasium.registry:
    gymnasium.register("Fragile-v0", Fragile, max_episode_steps=20)
"""


@pytest.fixture
def pipeline(project, inspire):
    def run(*stages):
        for stage in stages or ("plan", *STAGES, "figures"):
            inspire("stage", stage, "tiny")

    edit("params.yaml", "workers: auto", "workers: 1")
    return run


@pytest.fixture
def fragile(project, monkeypatch):
    """Make `tiny` a study of a user's own environment."""
    monkeypatch.syspath_prepend(project)
    Path("fragile.py").write_text(FRAGILE)
    with Path("experiments/experts.yaml").open("a") as file:
        file.write("pole: {env: 'fragile:Fragile-v0', threshold: 1, tries: 2, ")
        file.write("training: {steps: 512, eval.points: 1}}\n")
    with Path("experiments/tasks.yaml").open("a") as file:
        file.write("pole: {title: 'Pole $x_{ | <b>', expert: pole}\n")
    edit(SCALE, "[roundabout-shifts]", "[pole]")


def counts(status, stage):
    """done, running, failed, blocked, to do"""
    line = next(line for line in status.splitlines() if line.startswith(stage))
    return [int(count) for count in line.split()[1:]]


@pytest.mark.parametrize(("fault", "cause"), [("raise", "pole snapped"), ("kill", "worker died")])
def test_a_failed_run_leaves_a_hole_that_the_next_pipeline_fills(
    project, fragile, pipeline, inspire, fault, cause
):
    assert counts(inspire("status", "tiny"), "runs") == [0, 0, 0, 0, 3]
    pipeline("plan", "experts", "demos")
    Path("fault").write_text(fault)
    with pytest.raises(SystemExit, match=f"pole ppo basic N=5 expert 0 seed 0: .*{cause}"):
        pipeline("runs", "figures")
    states = [row["status"] for row in rows("results/tiny/tables/runs.csv")]
    assert states == ["failed", "done", "done"]
    summary = Path("results/tiny/figures/summary.md").read_text()
    assert "1 of 3 planned runs are missing" in summary
    assert r"Pole $x\_{ \| \<b\>" in summary
    status = inspire("status", "tiny")
    assert counts(status, "runs") == [2, 0, 1, 0, 0]
    assert cause in status

    cells = finished_cells(project)
    pipeline()
    assert cells.items() < finished_cells(project).items()
    assert "missing" not in Path("results/tiny/figures/summary.md").read_text()


def test_an_expert_under_its_threshold_blocks_only_its_own_task(project, fragile, pipeline):
    edit("experiments/experts.yaml", "threshold: 1,", "threshold: 1000,")
    edit(SCALE, "[pole]", "[pole, roundabout-shifts]")
    with pytest.raises(SystemExit, match="pole expert: 0 of 2 seeds reached the threshold of 1000"):
        pipeline()
    states = {(r["task"], r["method"]): r["status"] for r in rows("results/tiny/tables/runs.csv")}
    assert states["pole", "inspiration"] == "blocked"
    assert states["roundabout-shifts", "inspiration"] == "done"
    assert len(list(project.glob("store/tiny/demos/*/demos.npz"))) == 1
    assert Path("results/tiny/figures/figure2.png").exists()


def test_a_report_needs_just_the_tables_and_marks_those_of_older_code(project, pipeline, inspire):
    pipeline()
    folder = Path("results/tiny/figures")
    drawn = {path: path.read_bytes() for path in folder.iterdir()}
    shutil.rmtree("store")
    shutil.rmtree(folder)
    assert "Older code" not in inspire("report")
    assert {path: path.read_bytes() for path in folder.iterdir()} == drawn

    edit("results/tiny/tables/manifest.json", 'rewards.basic": "', 'rewards.basic": "0')
    assert "Older code" in inspire("report")
    assert "Older code" in (folder / "summary.md").read_text()


def test_a_report_without_tables_says_what_to_do(project, inspire):
    with pytest.raises(SystemExit, match="run `dvc repro` first"):
        inspire("report")


def test_a_second_launcher_is_refused(project, pipeline):
    with Store.of(project, "tiny").sole_launcher(), pytest.raises(SystemExit, match="another"):
        pipeline("plan")


def test_a_search_picks_its_winner_on_fresh_seeds_and_the_pipeline_uses_it(project, inspire):
    shutil.rmtree("experiments/tuned", ignore_errors=True)
    edit("experiments/tasks.yaml", "steps: 600_000", "steps: 2048")
    edit("experiments/tasks.yaml", "points: 20", "points: 1")
    Path("experiments/searches/tiny.yaml").write_text(
        "{tasks: [roundabout-shifts], learner: ppo, trials: 4, seeds: [100], finalists: 2,"
        " final_seeds: [101], space: {ppo.lr: {low: 1e-4, high: 1e-2}, ppo.epochs: [1, 2]}}"
    )
    inspire("tune", "tiny")
    table = sorted(rows("results/tuning/tiny.csv"), key=lambda row: -float(row["score"]))
    first, second = ([row for row in table if row["seed"] == seed] for seed in ("100", "101"))
    assert len(first) == 4
    assert {row["trial"] for row in second} == {row["trial"] for row in first[:2]}
    for config in survey(project, "tiny").plan.runs.values():
        assert config.ppo.lr == float(second[0]["ppo.lr"] or 1e-3)

    cells = finished_cells(project)
    inspire("tune", "tiny")
    assert finished_cells(project) == cells

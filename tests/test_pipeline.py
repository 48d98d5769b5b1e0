"""`dvc repro` as a user runs it, on a scratch copy of the project."""

import json

import numpy as np
import pytest
from studies import commit_all, copy_project, edit, finished_cells, rows, run

from inspiration import load_demos

SECRET = "not-a-real-token"


def repro(root, scale, *stages):
    (root / "params.yaml").write_text(f"scale: {scale}\nsettings: {{}}\nworkers: 2\n")
    return run(root, "dvc", "repro", *stages, API_TOKEN=SECRET)


@pytest.fixture(scope="module")
def smoke(tmp_path_factory):
    root = copy_project(tmp_path_factory.mktemp("a study's $HOME"))
    commit_all(root)
    run(root, "git", "remote", "add", "origin", f"https://user:{SECRET}@example.invalid/x.git")
    repro(root, "smoke")
    return root


@pytest.fixture(scope="module")
def tiny(smoke):
    """The same project, which each test leaves up to date at this scale."""
    repro(smoke, "tiny")
    return smoke


def test_every_planned_run_is_tabulated_and_drawn(smoke):
    runs = rows(smoke / "results/smoke/tables/runs.csv")
    assert len(runs) == 3 * 2 * (3 * 2 + 2) + 3 * 2 * (3 + 2) + 3 * (1 + 2)
    assert {row["status"] for row in runs} == {"done"}
    for row in runs:
        assert bool(row["rank_agreement"]) == row["reward"].endswith("preferential")
        assert bool(row["merge_rate"]) == row["task"].startswith("roundabout")
    for name in (f"figure{number}{view}" for number in "1234" for view in ("", "_demos")):
        assert (smoke / f"results/smoke/figures/{name}.png").read_bytes().startswith(b"\x89PNG")
        assert (smoke / f"results/smoke/figures/{name}.pdf").read_bytes().startswith(b"%PDF")


def test_scores_are_normalised_between_random_and_expert(smoke):
    references = rows(smoke / "results/smoke/tables/references.csv")
    ends = {(row["task"], row["policy"]): float(row["return_mean"]) for row in references}
    for row in rows(smoke / "results/smoke/tables/runs.csv"):
        low, high = ends[row["task"], "random"], ends[row["task"], "expert"]
        if low == high:  # a smoke expert can be no better than random
            assert not row["score"]
            continue
        score = (float(row["return_mean"]) - low) / (high - low)
        assert float(row["score"]) == pytest.approx(score, rel=1e-3, abs=1e-3)


def test_recordings_are_distinct_episodes(smoke):
    files = list(smoke.glob("store/smoke/demos/*/demos.npz"))
    assert len(files) == 6
    for demos in map(load_demos, files):
        episodes = np.split(demos.observations, demos.last_rows[:-1] + 1)
        assert len({episode.tobytes() for episode in episodes}) == 20


def test_each_run_is_a_sacred_run_without_credentials(smoke):
    for row in rows(smoke / "results/smoke/tables/runs.csv"):
        cell = smoke / "store/smoke/runs" / row["key"]
        record, config, metrics = (
            json.loads((cell / f"sacred/1/{name}.json").read_text())
            for name in ("run", "config", "metrics")
        )
        assert record["status"] == "COMPLETED"
        assert run(smoke, "git", "rev-parse", "HEAD").startswith(record["meta"]["commit"])
        assert any(name.startswith("torch==") for name in record["experiment"]["dependencies"])
        assert (config["seed"], config["method"]) == (0, row["method"])
        steps = [int(point["env_steps"]) for point in rows(cell / "curve.csv")]
        assert metrics["return_mean"]["steps"] == steps
    for path in [*smoke.glob("store/**/*"), *smoke.glob("results/**/*")]:
        assert path.is_dir() or SECRET.encode() not in path.read_bytes()


def test_a_second_repro_runs_no_stage_but_the_plan(smoke):
    assert repro(smoke, "smoke").count("Running stage") == 1


def test_changing_scale_and_back_retrains_nothing(smoke):
    repro(smoke, "tiny", "runs")
    cells = finished_cells(smoke)
    repro(smoke, "smoke", "runs")
    assert finished_cells(smoke) == cells


def test_editing_the_figure_code_redraws_and_retrains_nothing(tiny):
    figure = tiny / "results/tiny/figures/figure2.png"
    cells, drawn = finished_cells(tiny), figure.read_bytes()
    edit(tiny / "src/inspiration/report/style.py", "#0072B2", "#000080")
    repro(tiny, "tiny")
    assert figure.read_bytes() != drawn
    assert finished_cells(tiny) == cells


def test_adding_a_seed_runs_that_seed_alone(tiny):
    cells = finished_cells(tiny)
    edit(tiny / "experiments/scales/tiny.yaml", "seeds: [0]", "seeds: [0, 7]")
    repro(tiny, "tiny")
    now = finished_cells(tiny)
    assert cells.items() <= now.items()
    assert [json.loads(p.read_text())["config"]["seed"] for p in now.keys() - cells] == [7] * 3


def test_results_travel_through_a_remote_and_retrain_nothing(tiny, tmp_path):
    run(tiny, "dvc", "remote", "add", "--default", "shelf", str(tmp_path / "remote"))
    run(tiny, "dvc", "push")
    commit_all(tiny)
    run(tiny, "git", "clone", ".", str(laptop := tmp_path / "laptop"))
    run(laptop, "dvc", "pull")
    cells = finished_cells(laptop)
    assert run(laptop, "dvc", "repro").count("Running stage") == 1
    assert cells
    assert finished_cells(laptop) == cells


def test_an_experiment_overrides_a_setting_and_shows_its_results(tiny):
    commit_all(tiny)
    run(tiny, "dvc", "exp", "run", "-S", "+settings.ppo.lr=0.0005")
    runs = rows(tiny / "results/tiny/tables/runs.csv")
    cell = json.loads((tiny / "store/tiny/runs" / runs[0]["key"] / "cell.json").read_text())
    assert cell["config"]["ppo"]["lr"] == 0.0005
    shown = json.loads(run(tiny, "dvc", "metrics", "show", "--json"))[""]["data"]
    scores = shown["results/tiny/metrics.json"]["data"]["roundabout-shifts"]["ppo"]
    basic = [float(row["score"]) for row in runs if row["reward"]]
    assert scores["basic-N5"] == pytest.approx(np.mean(basic), abs=1e-4)
    assert "figure2.png" in run(tiny, "dvc", "plots", "show", "--json")

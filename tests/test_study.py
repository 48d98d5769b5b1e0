"""Failures, status and reports, through the stages themselves."""

import shutil
from pathlib import Path

import pytest
from studies import SCALE, counts, edit, finished_cells, make_fragile, rows

from inspiration.files import read_json
from inspiration.study.store import STAGES, Store


@pytest.fixture
def pipeline(project, inspire):
    def run(*stages):
        for stage in stages or ("plan", *STAGES, "figures"):
            inspire("stage", stage, "tiny")

    edit("params.yaml", "workers: auto", "workers: 1")
    return run


@pytest.fixture
def fragile(project, monkeypatch):
    monkeypatch.syspath_prepend(project)
    make_fragile(project)


@pytest.fixture
def taught(fragile, pipeline, tmp_path_factory):
    """With its expert trained and recorded, which is done once for all tests."""
    if not (kept := tmp_path_factory.getbasetemp() / "taught").exists():
        pipeline("plan", "experts", "demos")
        shutil.copytree("store", kept)
    shutil.copytree(kept, "store", dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("raise", "the pole snapped"),
        ("nan", "it diverged"),
        ("memory", "out of memory"),
        ("disk", "File too large"),
        ("SIGKILL", "worker died"),
        ("SIGTERM", "cancelled"),
    ],
)
def test_a_failed_run_leaves_a_hole_that_the_next_pipeline_fills(
    project, taught, pipeline, inspire, fault, cause
):
    assert counts(inspire("status", "tiny"), "runs") == {"to do": 3}
    Path("fault").write_text(fault)
    with pytest.raises(SystemExit, match=f"pole ppo basic N=5 expert 0 seed 0: .*{cause}"):
        pipeline("runs", "figures")
    states = [row["status"] for row in rows("results/tiny/tables/runs.csv")]
    assert states == ["failed", "done", "done"]
    summary = Path("results/tiny/figures/summary.md").read_text()
    assert "1 of 3 planned runs are missing" in summary
    assert r"Pole $x\_{ \| \<b\>" in summary
    status = inspire("status", "tiny")
    assert counts(status, "runs") == {"done": 2, "failed": 1}
    assert cause in status

    assert read_json(Path("results/tiny/metrics.json"))["pole"]["ppo"]["basic-N5"] is None
    if fault != "raise":  # once is enough for the retry
        return
    assert "Traceback" in Path(status.rpartition("(log: ")[2].strip(")\n")).read_text()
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
    edit(SCALE, "grids:", "films: true\ngrids:")
    pipeline()
    folder = Path("results/tiny/figures")
    assert "data:image/gif" in (page := folder.with_name("report.html").read_text())
    drawn = {path: path.read_bytes() for path in folder.iterdir()}
    shutil.rmtree("store")
    shutil.rmtree(folder)
    folder.with_name("report.html").unlink()
    folder.mkdir()
    (folder / "figure7.png").touch()  # from when the scale had other tasks
    assert "Older code" not in inspire("report")
    assert {path: path.read_bytes() for path in folder.iterdir()} == drawn
    assert folder.with_name("report.html").read_text() == page

    edit("results/tiny/tables/manifest.json", 'rewards.basic": "', 'rewards.basic": "0')
    assert "Older code" in inspire("report")
    assert "Older code" in (folder / "summary.md").read_text()


def test_a_report_without_tables_says_what_to_do(project, inspire):
    with pytest.raises(SystemExit, match="run `dvc repro` first"):
        inspire("report")


def test_a_second_launcher_is_refused(project, pipeline):
    with Store.of(project, "tiny").sole_launcher(), pytest.raises(SystemExit, match="another"):
        pipeline("plan")

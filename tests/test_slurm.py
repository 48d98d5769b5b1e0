"""The pipeline and a search through `sbatch`, on a real SLURM."""

import os
import re
from pathlib import Path

import pytest
from cluster import ARRAY_LIMIT, cluster, obstacle, slurm
from studies import (
    SCALE,
    commit_all,
    copy_project,
    counts,
    edit,
    finished_cells,
    make_fragile,
    rows,
    run,
    wait_for,
)

from inspiration.files import read_json, write_json

pytestmark = pytest.mark.skipif(bool(obstacle()), reason=str(obstacle()))

PARAMS = """
scale: tiny
executor: slurm
slurm:
  default: {time: 30, setup: ['echo "$SLURM_JOB_PARTITION" >> partitions']}
  runs: {partition: other, pack_minutes: 0, concurrency: 3, account: "it's \\"$(touch ran)\\" #1"}
"""


@pytest.fixture(scope="module", autouse=True)
def running():
    with pytest.MonkeyPatch.context() as monkeypatch, cluster(monkeypatch):
        yield


@pytest.fixture
def root(tmp_path):
    """A project in an awkward place, with its store on another."""
    root = copy_project(tmp_path / """a study's "$(touch ran)" #1""")
    (scratch := tmp_path / "scratch space").mkdir()
    (root / "params.yaml").write_text(f"{PARAMS}  scratch: {scratch}")
    return root


def sbatch(root, script, *arguments):
    return run(root, "sbatch", "--parsable", f"experiments/slurm/{script}", *arguments).strip()


def jobs(*filters, show="%i"):
    return slurm("squeue", "--noheader", "--array", f"--format={show}", *filters).splitlines()


def final_state(job):
    wait_for(lambda: not jobs(f"--jobs={job}"))
    return jobs(f"--jobs={job}", "--states=all", show="%T")[0]


def restarts(job):
    return int(re.search(r"Restarts=(\d+)", slurm("scontrol", "show", "job", job))[1])


def logged(root, words):
    logs = "".join(path.read_text() for path in root.glob("store/tiny/live/logs/*.log"))
    return [int(step) for step in re.findall(rf"{words} step (\d+)", logs)]


def test_the_pipeline_outlasts_requeues_and_reports_a_cancelled_job(root):
    make_fragile(root)
    edit(root / SCALE, "steps: 1024", "steps: 49_152")
    edit(root / SCALE, "seeds: [0]", "seeds: [0, 1]\n    true_reward: false")
    commit_all(root)
    (root / "slow").touch()
    launcher, runs = sbatch(root, "repro.sbatch"), "--partition=other"

    # Four runs need two arrays, which share the three places.
    wait_for(lambda: len(logged(root, "training from")) == 1 + 3 or not jobs())
    submitted = jobs(runs)
    assert len({job.partition("_")[0] for job in submitted}) == -(-4 // ARRAY_LIMIT)
    assert counts(run(root, "inspire", "status"), "runs") == {"running": 3, "queued": 1}
    assert set(jobs(runs, show="%a")) == {"""it's "$(touch ran)" #1"""}
    preempted, cancelled, _ = jobs(runs, "--states=running")

    # The launcher nears its time limit after the code was edited, and a job nears its own.
    edit(root / "src/inspiration/learning/rewards/basic.py", "return scores", "return 0 * scores")
    slurm("scancel", "--batch", "--signal=USR1", launcher)
    slurm("scancel", "--signal=USR2", preempted)
    log = root / f"inspire-repro-{launcher}.log"
    wait_for(lambda: "0 cells submitted, 4 found in live jobs" in log.read_text())
    (stopped,) = logged(root, "stopping at")
    slurm("scancel", cancelled)
    wait_for(lambda: len(logged(root, "stopping at")) == 2)
    (root / "slow").unlink()

    assert final_state(launcher) == "FAILED"
    assert restarts(launcher) == restarts(preempted) == 1
    assert sorted(jobs(runs, "--states=all")) == sorted(submitted)
    assert stopped in logged(root, "training from")
    assert f"its job {cancelled} ended as CANCELLED" in log.read_text()
    assert "Traceback" not in log.read_text()
    assert "1 of 4 planned runs" in (root / "results/tiny/figures/summary.md").read_text()

    # The next pipeline, with other resources, finishes that one run from where it stopped.
    run(root, "git", "checkout", "src")
    edit(root / "params.yaml", "time: 30", "time: 1-0, memory: 3G")
    cells = finished_cells(root)
    assert final_state(sbatch(root, "repro.sbatch")) == "COMPLETED"
    assert len(finished_cells(root).items() - cells.items()) == 1
    assert set(logged(root, "stopping at")) <= set(logged(root, "training from"))
    for row in rows(root / "results/tiny/tables/runs.csv"):
        metrics = read_json(root / "store/tiny/runs" / row["key"] / "sacred/1/metrics.json")
        assert metrics["return_mean"]["steps"] == [0, 49_152]
    assert set((root / "partitions").read_text().split()) == {"main", "other"}
    assert not list(root.parent.rglob("ran"))
    assert len(list(root.parent.glob("scratch space/tiny/runs/*/cell.json"))) == 4


def test_runs_outlast_preemption_and_the_failure_of_their_node(root):
    make_fragile(root)
    edit(root / SCALE, "steps: 1024", "steps: 49_152")
    edit(root / SCALE, "seeds: [0]", "seeds: [0]\n    true_reward: false")
    edit(root / "params.yaml", "scale: tiny", "scale: tiny\ncheckpoint_seconds: 0.1")
    commit_all(root)
    (root / "slow").touch()
    launcher = sbatch(root, "repro.sbatch")
    wait_for(lambda: len(logged(root, "training from")) == 1 + 2 or not jobs())
    submitted = sorted(jobs("--partition=other"))

    # A job of higher priority takes the whole node, the launcher's core too.
    slurm("sbatch", "--partition=urgent", "--exclusive", "--output=/dev/null", "--wrap=true")
    wait_for(lambda: len(logged(root, "training from")) == 1 + 4 or not jobs())
    wait_for(lambda: len(list(root.glob("store/tiny/runs/*/checkpoint-earlier.pt"))) == 2)
    node = f"NodeName={jobs(f'--jobs={submitted[0]}', show='%N')[0]}"
    slurm("scontrol", "update", node, "State=DOWN", "Reason=test")
    wait_for(lambda: not jobs("--states=running,completing"))
    (root / "slow").unlink()
    # On the launcher's next node, another process has the ID of the DVC that was killed.
    held = {"store/tiny/runs": {"pid": os.getpid(), "cmd": "dvc repro"}}
    write_json(root / ".dvc/tmp/rwlock", {"write": held})
    slurm("scontrol", "update", node, "State=RESUME")

    assert final_state(launcher) == "COMPLETED", (
        root / f"inspire-repro-{launcher}.log"
    ).read_text()
    assert [restarts(job) for job in (launcher, *submitted)] == [2, 2, 2]
    assert sorted(logged(root, "training from"))[-2] > 0
    assert [row["status"] for row in rows(root / "results/tiny/tables/runs.csv")] == ["done"] * 2


def test_a_search_runs_its_trials_as_jobs(root):
    name = "it's $a search"
    (root / f"experiments/searches/{name}.yaml").write_text(
        "{tasks: [roundabout-shifts], learner: ppo, trials: 3, seeds: [1], final_seeds: [2],"
        " prune_at: [], settings: {steps: 1024, eval: {points: 1, final_episodes: 9}},"
        " space: {ppo.lr: {low: 1e-4, high: 1e-2}}}"
    )
    edit(root / "params.yaml", "partition: other, pack_minutes: 0", "cores: 2")
    assert final_state(sbatch(root, "tune.sbatch", name)) == "COMPLETED"
    assert [row["status"] for row in rows(root / f"results/tuning/{name}.csv")] == ["done"] * 6
    assert (root / f"experiments/tuned/{name}.yaml").exists()
    assert "2" in jobs("--name=inspire-tuning", "--states=all", show="%C")


def test_a_job_that_cannot_run_says_why(project, inspire):
    Path("params.yaml").write_text(PARAMS.replace("time: 30", "partition: nowhere"))
    inspire("stage", "plan", "tiny")
    with pytest.raises(SystemExit, match=r"(?s)sbatch refused vector demos.*partition"):
        inspire("stage", "demos", "tiny")

    Path("params.yaml").write_text(PARAMS.replace("echo ", "no-such-module "))
    inspire("stage", "demos", "tiny")
    log = re.search(r"ended as FAILED \(log: (.*)\)", inspire("status"))[1]
    assert "no-such-module: command not found" in Path(log).read_text()

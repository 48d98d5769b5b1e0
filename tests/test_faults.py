"""Killing launchers and workers, and tearing their files. `make faults` kills 50 times."""

import os
import random
import re
import signal
import subprocess
import sys
import time
import zipfile
from contextlib import suppress

import psutil
import pytest
import torch
from studies import SCALE, copy_project, edit, environment, make_fragile, rows, run, wait_for

from inspiration.files import digest, read_json
from inspiration.runs.run import CHECKPOINTS

KILLS = int(os.environ.get("FAULT_KILLS", 6))
INTERVAL = 0.5
PIPELINE = [
    sys.executable,
    "-c",
    "from inspiration.cli import main\n"
    "for stage in 'plan', 'experts', 'demos', 'runs': main(['stage', stage, 'tiny'])",
]
RUN_FILES = "checkpoint.pt", "curve.csv", "config.json", "result.json", "policy.*", "cell.json"
KINDS = [
    *(f"store/tiny/runs/*/{name}" for name in RUN_FILES),
    *(f"store/tiny/runs/*/sacred/1/{name}.json" for name in ("run", "metrics", "config")),
    *(f"store/tiny/demos/*/{name}" for name in ("demos.npz", "actions.json", "*.npy")),
    *(f"store/tiny/live/{name}" for name in ("*.progress.json", "*.failed.json", "commit")),
    "store/tiny/plan.json",
    "store/.code/*/inspiration/study/worker.py",
    "results/tiny/tables/runs.csv",
]


def study(root, seeds):
    make_fragile(copy_project(root))
    (root / "params.yaml").write_text(f"scale: tiny\nworkers: 2\ncheckpoint_seconds: {INTERVAL}")
    edit(root / SCALE, "steps: 1024", "steps: 2048\n  ppo: {envs: 4, rollout: 16, epochs: 1}")
    edit(root / SCALE, "points: 1", "points: 8")
    edit(root / SCALE, "seeds: [0]", f"seeds: {list(range(seeds))}")
    return root


def launch(root, command=PIPELINE, **more):
    return subprocess.Popen(command, cwd=root, env=environment(root), process_group=0, **more)


def workers(root):
    """Those of this test's own store, whether or not their launcher lives."""
    commands = ((p, " ".join(p.info["cmdline"] or ())) for p in psutil.process_iter(["cmdline"]))
    return [p for p, text in commands if "inspiration.study.worker" in text and str(root) in text]


def starts(root):
    """For each cell, the step at which each attempt began."""
    logs = root.glob("store/tiny/live/logs/*.log")
    return {p.stem: re.findall(r"training from step (\d+)", p.read_text()) for p in logs}


def attempts(root):
    return sum(map(len, starts(root).values()))


def saved_steps(folder):
    whole = [folder / name for name in CHECKPOINTS if zipfile.is_zipfile(folder / name)]
    return torch.load(whole[0])["state"]["trainer"]["steps"] if whole else 0


class Saboteur:
    def __init__(self, root):
        self.root, self.rng = root, random.Random(0)
        self.untorn, self.touched = list(KINDS), set()
        self.resumes, self.finished = {}, {}

    def strike(self, launcher):
        """Kill a worker, the launcher, or everything, as when a node dies."""
        root, rng, before = self.root, self.rng, attempts(self.root)
        if rng.random() < 0.75:  # or else it may well come during a start-up
            wait_for(lambda: attempts(root) > before or launcher.poll() is not None)
        time.sleep(rng.uniform(0, 2))
        victim = rng.choice(["worker", "launcher", "node"])
        if launcher.poll() is not None:
            return False
        if victim == "worker" and (alive := workers(root)):
            with suppress(psutil.NoSuchProcess):
                rng.choice(alive).kill()
            return True
        launcher.kill()
        launcher.wait()
        if victim == "node":
            for worker in workers(root):
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
            wait_for(lambda: not workers(root))
            self.tear(self.untorn[:] if KILLS < 20 else rng.sample(KINDS, 3))
        return True

    def tear(self, kinds):
        """Cut short the last file written of each kind, and note what must survive."""
        for path in self.root.glob("store/tiny/*/*/cell.json"):
            self.finished.setdefault(path, path.stat().st_mtime_ns)
        for kind in kinds:
            if path := max(self.root.glob(kind), key=lambda p: p.stat().st_mtime_ns, default=None):
                os.truncate(path, int(self.rng.uniform(0, 0.9) * path.stat().st_size))
                self.touched.update(path.parents)
                self.untorn = [other for other in self.untorn if other != kind]
        begun = starts(self.root)
        for folder in self.root.glob("store/tiny/runs/*"):
            self.resumes[folder.name, len(begun[folder.name])] = saved_steps(folder)


def test_random_kills_and_torn_files_change_no_result(tmp_path):
    seeds = 1 + KILLS // 5
    clean, root = study(tmp_path / "clean", seeds), study(tmp_path / "struck", seeds)
    run(clean, *PIPELINE)
    (root / "slow").touch()
    saboteur, kills, launcher = Saboteur(root), 0, launch(root)
    while kills < KILLS:
        if launcher.poll() is not None:
            assert launcher.returncode in (0, -signal.SIGKILL)
            if launcher.returncode == 0:
                states = {row["status"] for row in rows(root / "results/tiny/tables/runs.csv")}
                assert states != {"done"}, "the study is too short for this many kills"
            launcher = launch(root)
        kills += saboteur.strike(launcher)
    (root / "slow").unlink()
    launcher.wait()
    wait_for(lambda: not workers(root))
    for _ in range(2):  # some kinds of file exist only once a pipeline has ended
        saboteur.tear(saboteur.untorn[:])
        run(root, *PIPELINE)
    print(f"{kills} kills, {attempts(root)} attempts at {3 * seeds + 1} runs")
    assert KILLS < 20 or not saboteur.untorn

    for name in "runs.csv", "curves.csv":
        ours, theirs = (rows(place / "results/tiny/tables" / name) for place in (root, clean))
        assert [r | {"wall_seconds": 0} for r in ours] == [r | {"wall_seconds": 0} for r in theirs]
    for path in root.glob("store/tiny/*/*/cell.json"):
        folder, twin = path.parent, clean / path.parent.relative_to(root)
        for name, content in read_json(path)["files"].items():
            assert digest(folder / name) == content
            assert name == "result.json" or digest(twin / name) == content
        if path in saboteur.finished and folder not in saboteur.touched:
            assert path.stat().st_mtime_ns == saboteur.finished[path]  # done just once
        if (folder / "sacred").exists():
            records = {p.stem: read_json(p) for p in folder.glob("sacred/*/*.json")}
            assert records["run"]["status"] == "COMPLETED"
            steps = [int(point["env_steps"]) for point in rows(folder / "curve.csv")]
            assert records["metrics"]["return_mean"]["steps"] == steps
    begun = starts(root)
    for (key, attempt), saved in saboteur.resumes.items():
        assert all(int(step) >= saved for step in begun[key][attempt : attempt + 1])
    assert not list(root.glob("store/tiny/[edr]*/*/.*.tmp"))


@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_a_stopped_launcher_leaves_checkpoints_and_no_worker(tmp_path, how):
    root = study(tmp_path, 1)
    edit(root / "params.yaml", f"checkpoint_seconds: {INTERVAL}", "checkpoint_seconds: 1000")
    edit(root / SCALE, "steps: 2048", "steps: 1_000_000")
    with launch(root, stderr=subprocess.PIPE, text=True) as launcher:
        wait_for(lambda: attempts(root) == 1 + 2)
        if how == "ctrl-c":
            os.killpg(launcher.pid, signal.SIGINT)
            assert launcher.wait() == 130
            assert not workers(root)
        else:
            launcher.kill()
            wait_for(lambda: not workers(root))
        assert "Traceback" not in launcher.stderr.read()
    assert len(list(root.glob("store/tiny/runs/*/checkpoint.pt"))) == 2
    assert not list(root.glob("store/tiny/live/*.failed.json"))

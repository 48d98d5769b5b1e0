"""How long the commands take when there is nothing to train, on small and large inputs."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from inspiration.files import write_csv, write_json
from inspiration.study import stages

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
REPEATS = 3


def run(command, cwd):
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    subprocess.run(command.split(), cwd=cwd, env=env, check=True, capture_output=True)


def measure(name, command, cwd):
    """`{}` in the command stands for the repeat's number."""
    times = []
    for repeat in range(REPEATS):
        began = time.perf_counter()
        run(command.format(repeat), cwd)
        times.append(round(time.perf_counter() - began, 2))
    row = {"command": name, "median_seconds": median(times), "min": min(times), "max": max(times)}
    print(row, flush=True)
    return row


def mock_study(root):
    """The `paper` scale with more seeds, and made-up records for most of its cells."""
    (root / "params.yaml").write_text("scale: paper")
    scale = root / "experiments/scales/paper.yaml"
    scale.write_text(scale.read_text().replace("[0, 1, 2, 3, 4]", "[0, 1, 2, 3, 4, 5]"))
    stages.plan(root, "paper")
    names = "policy.safetensors", "demos.npz", "held_out_actions.npy", "actions.json", "curve.csv"
    while True:
        graph = stages.survey(root, "paper")
        ready = [node.cell for node in graph.nodes if node.cell and not node.record]
        if not (ready := [cell for cell in ready if cell.config.get("seed") != 5]):
            return len(graph.nodes)
        for cell in ready:
            (folder := graph.store.directory(cell)).mkdir(parents=True)
            for name in names:
                (folder / name).write_text(cell.key)
            graph.store.complete(cell, {"return_mean": 1e6}, "none", cell.seconds)


def pipeline(root):
    """A finished study of three brief runs, and the committed tables of `quick`."""
    shutil.copytree(ROOT / "experiments", root / "experiments")
    shutil.copytree(ROOT / "results/quick/tables", root / "results/quick/tables")
    shutil.copy(ROOT / "dvc.yaml", root)
    axes = {"tasks": ["roundabout-shifts"], "learners": ["ppo"], "rewards": ["basic"]}
    axes |= {"n_demos": [10], "seeds": [0], "settings": {"steps": 2048}}
    write_json(root / "experiments/scales/brief.yaml", {"grids": [axes]})
    write_json(root / "params.yaml", {"scale": "brief"})
    run("dvc init --no-scm", root)
    run("dvc repro", root)
    for command in "inspire --help", "inspire status", "dvc repro", "inspire report quick":
        yield measure(command, command, root)
    yield measure(f"inspire status, {mock_study(root):,} cells", "inspire status", root)


def episodes(root):
    """HalfCheetah's are 1,000 steps long, whatever the policy."""
    run("inspire train --env HalfCheetah-v5 --method constant --steps 32 --out policy", root)
    for count in 1, 100:
        size = f"--episodes {count}"
        yield measure(f"inspire eval {size}", f"inspire eval policy {size}", root)
        command = f"inspire demos record policy {size} --out {count}-{{}}.npz"
        yield measure(f"inspire demos record {size}", command, root)
    for count in 10, 10_000:
        states = np.random.default_rng(0).random((1000 * count, 11), np.float32)
        np.savez(root / "demos.npz", observations=states, episode_lengths=[1000] * count)
        name = f"inspire demos info, {len(states):,} states"
        yield measure(name, "inspire demos info demos.npz", root)


def main():
    with tempfile.TemporaryDirectory() as folder:
        rows = [*pipeline(Path(folder)), *episodes(Path(folder))]
    write_csv(ROOT / "results/benchmarks/commands.csv", rows)


if __name__ == "__main__":
    main()

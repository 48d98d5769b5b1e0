"""How long the commands take when there is nothing to train. Run it after `make repro`."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from inspiration.files import write_csv
from inspiration.study import stages

ROOT = Path(__file__).parents[1]
REPEATS = 5


def measure(name, program, *arguments, cwd=ROOT):
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        command = [Path(sys.executable).with_name(program), *arguments]
        subprocess.run(command, cwd=cwd, check=True, capture_output=True)
        times.append(round(time.perf_counter() - began, 2))
    row = {"command": name, "median_seconds": median(times), "min": min(times), "max": max(times)}
    print(row, flush=True)
    return row


def mock_study(root):
    """The `paper` scale with more seeds, and made-up records for most of its cells."""
    shutil.copytree(ROOT / "experiments", root / "experiments")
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


def main():
    commands = "inspire --help", "inspire status", "inspire report quick", "dvc repro"
    rows = [measure(command, *command.split()) for command in commands]
    with tempfile.TemporaryDirectory() as folder:
        name = f"inspire status, {mock_study(Path(folder)):,} cells"
        rows.append(measure(name, "inspire", "status", cwd=folder))
        path = Path(folder, "demos.npz")
        for episodes in 10, 10_000:
            states = np.random.default_rng(0).random((1000 * episodes, 11), np.float32)
            np.savez(path, observations=states, episode_lengths=[1000] * episodes)
            name = f"inspire demos info, {len(states):,} states"
            rows.append(measure(name, "inspire", "demos", "info", path))
    write_csv(ROOT / "results/benchmarks/commands.csv", rows)


if __name__ == "__main__":
    main()

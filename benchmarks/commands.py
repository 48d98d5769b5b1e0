"""How long the commands take when there is nothing to train. Run it after `make repro`."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from inspiration.files import write_csv

ROOT = Path(__file__).parents[1]
REPEATS = 5


def measure(name, program, *arguments):
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        command = [Path(sys.executable).with_name(program), *arguments]
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
        times.append(round(time.perf_counter() - began, 2))
    row = {"command": name, "median_seconds": median(times), "min": min(times), "max": max(times)}
    print(row, flush=True)
    return row


def main():
    commands = "inspire --help", "inspire status", "inspire report quick", "dvc repro"
    rows = [measure(command, *command.split()) for command in commands]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "demos.npz")
        for episodes in 10, 10_000:
            states = np.random.default_rng(0).random((1000 * episodes, 11), np.float32)
            np.savez(path, observations=states, episode_lengths=[1000] * episodes)
            name = f"inspire demos info, {len(states):,} states"
            rows.append(measure(name, "inspire", "demos", "info", path))
    write_csv(ROOT / "results/benchmarks/commands.csv", rows)


if __name__ == "__main__":
    main()

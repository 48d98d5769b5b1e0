"""`inspire demos info` on one and on ten million transitions, in each format, on one core."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from peak import peak_mb

from inspiration import Demonstrations, save_demos
from inspiration.files import write_csv

ROOT = Path(__file__).parents[1]
INSPIRE = Path(sys.executable).with_name("inspire")
STEPS, WIDTH, REPEATS = 1000, 11, 3  # an episode of Hopper's size


def write(path, episodes):
    states = np.random.default_rng(0).standard_normal((episodes * (STEPS + 1), WIDTH), np.float32)
    save_demos(Demonstrations(states, np.full(episodes, STEPS + 1)), path)


def measure(name, episodes):
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, or the reader would be charged with the writer's memory.
        path, times = Path(folder, name), []
        subprocess.run([sys.executable, __file__, path, str(episodes)], check=True)
        for _ in range(REPEATS):
            began = time.perf_counter()
            peak = peak_mb([INSPIRE, "demos", "info", path])
            times.append(time.perf_counter() - began)
    row = {"format": name.rpartition(".")[2], "transitions": episodes * STEPS}
    print(row := row | {"seconds": round(median(times), 2), "peak_mb": peak}, flush=True)
    return row


if __name__ == "__main__" and sys.argv[1:]:
    write(sys.argv[1], int(sys.argv[2]))
elif __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    names = "d.npz", "d.parquet", "d.csv", "minari"
    rows = [measure(name, episodes) for name in names for episodes in (1, 1000, 10_000)]
    write_csv(ROOT / "results/benchmarks/reading.csv", rows)

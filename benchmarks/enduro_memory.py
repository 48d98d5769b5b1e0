"""Peak memory of a run on 20 Enduro episodes, each as long as the time limit allows. Linux only.

No policy at hand lasts 27,000 steps, so each episode repeats a random policy's frames up to that
length. What the frames show does not change the memory. The file takes 3.8 GB of temporary disk.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from peak import peak_mb

from inspiration import Demonstrations
from inspiration.envs import EnvSpec
from inspiration.envs.atari import HORIZON
from inspiration.envs.episodes import play
from inspiration.files import write_csv

ROOT = Path(__file__).parents[1]
INSPIRE = Path(sys.executable).with_name("inspire")
EPISODES = 20
STEPS = 6144  # enough to fill the classifier's memory
RUNS = {
    "a2c shared basic": ["--learner=a2c", "--trunk=shared", "--reward=basic"],
    "ppo separate preferential": ["--learner=ppo", "--trunk=separate", "--reward=preferential"],
}


def write_demos(path):
    spec, rng = EnvSpec("ALE/Enduro-v5", horizon=2000), np.random.default_rng(0)
    seed = np.random.SeedSequence(0)
    (frames,) = play(spec, lambda s: rng.integers(9, size=len(s)), 1, seed, ["states"]).states
    lengths = [HORIZON + 1] * EPISODES
    Demonstrations(frames[np.arange(sum(lengths)) % len(frames)], lengths).save(path)


def measure(name, demos):
    settings = "horizon=200", "eval={points: 1, episodes: 1, final_episodes: 1}"
    command = [INSPIRE, "train", "--env=ALE/Enduro-v5", f"--demos={demos}", f"--steps={STEPS}"]
    command += [f"--out={demos.with_name(name)}", *RUNS[name], *(f"--set={s}" for s in settings)]
    row = {
        "run": name,
        "file_mb": round(demos.stat().st_size / 1e6),
        "peak_mb": peak_mb(command),
    }
    print(row, flush=True)
    return row


def main():
    with tempfile.TemporaryDirectory() as folder:
        demos = Path(folder, "demos.npz")
        # In a process of its own, since a child's peak counts its parent's.
        subprocess.run([sys.executable, __file__, demos], check=True)
        rows = [measure(name, demos) for name in RUNS]
    write_csv(ROOT / "results/benchmarks/enduro_memory.csv", rows)


if __name__ == "__main__":
    write_demos(sys.argv[1]) if sys.argv[1:] else main()

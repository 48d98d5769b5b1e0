"""A2C on Atari Breakout with the paper's network: Inspiration beside Stable-Baselines3, on Linux.

    python benchmarks/breakout_speed.py [cuda]

The two take turns on one core, with the same environments, rollout and network. Each is timed
after a warm-up, without start-up or evaluation. The peer is installed in `.venv-peer`, on first
use, with the same PyTorch and ALE.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np
import torch
from peers import peer_python

from inspiration.envs.actions import make_action_set
from inspiration.files import write_csv
from inspiration.learning.vision import bf16_pays
from inspiration.runs.compose import compose
from inspiration.runs.config import run_config
from inspiration.runs.run import repeatable

ROOT = Path(__file__).parents[1]
ENVS, ROLLOUT = 16, 5  # as RL Baselines3 Zoo has them
DEVICE = "cuda" if sys.argv[1:] == ["cuda"] else "cpu"
WARM_UP, STEPS, REPEATS = 240, 2400, 3
BRICKS = slice(22, 38)
BREAKOUT = {"env": "ALE/Breakout-v5", "env_kwargs": {"repeat_action_probability": 0}}


def theirs():
    python = peer_python("sb3", "stable-baselines3==2.9.2", "ale-py", "opencv-python-headless")
    script, sizes = Path(__file__).with_name("sb3_breakout.py"), (ENVS, ROLLOUT, WARM_UP, STEPS)
    command = [python, script, DEVICE, *map(str, sizes)]
    return float(subprocess.run(command, check=True, capture_output=True).stdout.split()[-1])


def ours(precision, changed=slice(0)):
    """`changed` rows of the screen count as unlike the opening one, so they cannot be skipped."""
    a2c = {"envs": ENVS, "rollout": ROLLOUT}
    config = run_config(
        BREAKOUT, {"method": "true-reward", "a2c": a2c, "network.precision": precision}
    )
    actions = make_action_set("native", config.env_spec.make(1, 0))
    trainer = compose(config, actions, None, DEVICE)
    trainer.network.trunk.pixels.background[..., changed, :] += 1

    def run(steps):
        began = time.perf_counter()
        for _ in range(steps // (ENVS * ROLLOUT)):
            trainer.iterate()
        return steps / (time.perf_counter() - began)

    with repeatable():
        run(WARM_UP)
        return run(STEPS)


def simulator():
    env, rng = run_config(BREAKOUT).env_spec.make(ENVS, 0), np.random.default_rng(0)
    began = time.perf_counter()
    for actions in rng.integers(4, size=(STEPS // ENVS, ENVS)):
        env.step(actions)
    return STEPS / (time.perf_counter() - began)


def main():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    contenders = {
        "Stable-Baselines3": theirs,
        "Inspiration fp32": lambda: ours("fp32"),
    }
    if DEVICE == "cpu":
        contenders["Inspiration fp32, every brick changed"] = lambda: ours("fp32", BRICKS)
        contenders["Inspiration fp32, every pixel changed"] = lambda: ours("fp32", slice(None))
    if DEVICE == "cuda" or bf16_pays(torch.device(DEVICE)):
        contenders["Inspiration bf16"] = lambda: ours("bf16")
    contenders["The simulator alone"] = simulator
    turns = [{name: measure() for name, measure in contenders.items()} for _ in range(REPEATS)]
    peer, rows = median(turn["Stable-Baselines3"] for turn in turns), []
    for name in contenders:
        speeds = [turn[name] for turn in turns]
        spread = {"steps_per_second": median(speeds), "min": min(speeds), "max": max(speeds)}
        row = {"run": name, **{key: round(value) for key, value in spread.items()}}
        rows.append(row | {"times_the_peer": round(median(speeds) / peer, 2)})
        print(rows[-1], flush=True)
    suffix = "_cuda" * (DEVICE == "cuda")
    write_csv(ROOT / f"results/benchmarks/breakout_speed{suffix}.csv", rows)


if __name__ == "__main__":
    main()

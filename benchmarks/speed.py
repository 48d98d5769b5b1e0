"""Inspiration beside its peers, in turns on the same cores. For Linux.

    python benchmarks/speed.py FOLDER [WORK…] [--turns 3] [--device cuda]

FOLDER holds hopper_states.npz and hopper_codebook.json (docs/performance.md says what they are).
Each contender is a process of its own, and each peer is installed under .venv-peer on first use.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from peak import watched
from peers import ROOT, imitation_python, sb3_python
from referee import mean_return

from inspiration.files import read_json, write_csv, write_json
from inspiration.runs.config import run_config
from inspiration.settings import merge
from inspiration.study.grid import expand
from inspiration.study.spec import read_study

HERE, BIN = Path(__file__).parent, Path(sys.executable).parent
CORES = sorted(os.sched_getaffinity(0))
SIDES = {
    "our_side": lambda: sys.executable,
    "sb3_hopper": sb3_python,
    "sb3_breakout": sb3_python,
    "imitation_hopper": imitation_python,
}
STEPS = {"warm_up": 4096, "steps": 20_480}
# What `imitation` 1.0.1 ships for PPO and for GAIL's classifier on seals' Hopper. The learning
# rate of its GAIL, a ninth of this, is for 10M steps.
ITS_OWN = {
    "ppo": {"envs": 8, "rollout": 256, "batch": 512, "epochs": 20, "lr": 3.9e-4, "entropy": 1e-3}
    | {"gamma": 0.995, "gae_lambda": 0.98},
    "network.hidden": [64, 64],
    "classifier": {"hidden": [32, 32], "batch": 128, "every": 256, "memory": 4096},
}
ITS_OWN_TOO = {"clip_range": 0.1, "max_grad_norm": 0.9, "vf_coef": 0.2}


def play(side, job):
    python = SIDES[side]()
    job = json.dumps(job | {"launched": time.time()})
    printed, peak = watched([python, HERE / f"{side}.py", job])
    return json.loads(printed.splitlines()[-1]) | {"peak_mb": peak}


def hopper(*layers):
    place = {"env": "Hopper-v5", "actions": str(ARGS.folder / "hopper_codebook.json"), "n_demos": 5}
    config = run_config(place, *layers)
    settings = merge(config.model_dump(mode="json"), {"network.activation": config.activation})
    return {"settings": settings, "demos": str(ARGS.folder / "hopper_states.npz")}


def race(turn):
    """Seconds to a score of 0.8. The peer has five times as long as we took."""
    table, rng = np.array(read_json(ARGS.folder / "hopper_codebook.json")), np.random.default_rng(0)
    random = mean_return("Hopper-v5", lambda _: rng.choice(table))
    span = np.load(ARGS.folder / "hopper_states.npz")["returns"].mean() - random
    goal, run = random + 0.8 * span, {"seed": turn, "steps": 300_000}
    ours = play("our_side", hopper(run) | {"goal": goal, "seconds": 1e9, "steps": run["steps"]})
    limits = {"goal": goal, "seconds": 5 * ours["seconds"], "steps": 1e9}
    its_own = hopper(run, ITS_OWN) | {"peer_only": ITS_OWN_TOO}
    found = {
        "Inspiration": ours,
        "imitation, our settings": play("imitation_hopper", hopper(run) | limits),
        "imitation, its own": play("imitation_hopper", its_own | limits),
    }
    for row in found.values():
        row["best_score"] = (row.pop("best_return") - random) / span
    return found


def imitation(_):
    job = hopper({"method": "gaifo"}) | STEPS
    ranked = hopper({"method": "inspiration", "reward": "preferential"}) | STEPS
    return {
        "imitation": play("imitation_hopper", job),
        "Inspiration gaifo": play("our_side", job),
        "Inspiration basic": play("our_side", hopper({"method": "inspiration"}) | STEPS),
        "Inspiration preferential": play("our_side", ranked),
        "Inspiration guided": play("our_side", hopper() | STEPS),
        "The simulator alone": play("our_side", job | {"bare": True}),
    }


def ppo(_):
    job = {"settings": hopper({"method": "true-reward", "actions": "native"})["settings"]} | STEPS
    return {
        "Stable-Baselines3": play("sb3_hopper", job),
        "Inspiration": play("our_side", job),
        "The simulator alone": play("our_side", job | {"bare": True}),
    }


def breakout(_):
    settings = {"env": "ALE/Breakout-v5", "env_kwargs": {"repeat_action_probability": 0}}
    settings |= {"method": "true-reward", "a2c": {"envs": 16, "rollout": 5}}  # as in SB3's Zoo

    def job(precision="fp32", **more):
        chosen = settings | {"network.precision": precision}
        return {"settings": chosen, "device": ARGS.device, "warm_up": 240, "steps": 2400, **more}

    jobs = {"Inspiration fp32": job()}
    if ARGS.device == "cuda" or "bf16" in Path("/proc/cpuinfo").read_text():
        jobs["Inspiration bf16"] = job("bf16")
    if ARGS.device == "cpu":
        jobs["Inspiration fp32, every brick changed"] = job(changed=[22, 38])
        jobs["Inspiration fp32, every pixel changed"] = job(changed=[None])
    jobs["The simulator alone"] = job(bare=True)
    found = {"Stable-Baselines3": play("sb3_breakout", job())}
    return found | {name: play("our_side", each) for name, each in jobs.items()}


def timed(commands, cores, root):
    os.sched_setaffinity(0, CORES[:cores])
    began, path = time.perf_counter(), os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"}
    with ThreadPoolExecutor(cores) as pool:
        peaks = [peak for _, peak in pool.map(partial(watched, cwd=root, env=path), commands)]
    return {"seconds": time.perf_counter() - began, "peak_mb": max(peaks)}


def grid(_):
    """From an empty store to the figures, and the same runs as `inspire train` commands."""
    found = {}
    for cores in 2, 1:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "experiments", (root := Path(folder)) / "experiments")
            shutil.copy(ROOT / "dvc.yaml", root)
            axes = {"tasks": ["roundabout-shifts"], "learners": ["ppo"], "n_demos": [10]}
            axes |= {"seeds": [0, 1], "true_reward": False, "settings": {"steps": 400_000}}
            write_json(root / "experiments/scales/timed.yaml", {"grids": [axes]})
            write_json(root / "params.yaml", {"scale": "timed"})
            watched([BIN / "dvc", "init", "--no-scm"], cwd=root)
            found[f"dvc repro on {cores}"] = timed([[BIN / "dvc", "repro"]], cores, root)
            if cores == 2:
                found["inspire train on 2"] = timed(list(direct(root)), cores, root)
    return found


def direct(root):
    demos = next(root.glob("store/timed/demos/*/demos.npz"))
    for i, config in enumerate(expand(read_study(root, "timed")).values()):
        settings = config.model_dump(mode="json", exclude={"env"})
        flags = [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
        flags += [f"--demos={demos}"] * bool(config.n_demos)
        yield [BIN / "inspire", "train", f"--env={config.env}", f"--out=direct/{i}", *flags]


def main():
    for work in ARGS.work or WORK:
        os.sched_setaffinity(0, CORES[:1])
        turns, rows = [WORK[work](turn) for turn in range(ARGS.turns)], []
        for name, measures in turns[0].items():
            for measure in measures:
                values = [turn[name][measure] for turn in turns]
                spread = {"median": median(values), "min": min(values), "max": max(values)}
                rows.append({"run": name, "measure": measure, "turns": len(values)} | spread)
                print(work, name, measure, *(f"{value:.5g}" for value in values), flush=True)
        suffix = "_cuda" * (ARGS.device == "cuda")
        write_csv(ROOT / f"results/benchmarks/speed_{work}{suffix}.csv", rows)


WORK = {work.__name__: work for work in (race, imitation, ppo, breakout, grid)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=lambda text: Path(text).absolute())
parser.add_argument("work", nargs="*", help=f"any of {', '.join(WORK)}")
parser.add_argument("--turns", type=int, default=3)
parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="for breakout")

if __name__ == "__main__":
    ARGS = parser.parse_args()
    main()

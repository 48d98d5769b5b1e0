"""`inspire train` with its defaults on users' tasks, and our baselines beside `imitation`'s.

    python benchmarks/own_tasks.py FOLDER [WORD…]

FOLDER holds cartpole_imitation.npz and pendulum_imitation.npz, which are `final.npz` under
tests/testdata/expert_models/{cartpole_0,pendulum_0}/rollouts in `imitation`'s repository. With
WORDs, only the runs whose names hold them all are made. Finished runs are kept in
runs/own_tasks, so the same command resumes. A run is timed as a whole command, on one core.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import gymnasium
import numpy as np
from peers import ROOT, imitation_python
from referee import mean_return

import inspiration
from inspiration.files import read_json, write_csv, write_json

FOLDER, WORK = Path(sys.argv[1]).absolute(), ROOT / "runs/own_tasks"
INSPIRE = Path(sys.executable).with_name("inspire")
SEEDS, FRESH = (0, 1, 2), (3, 4, 5)  # the small tasks' defaults were chosen after seeing 0 to 2
BASELINE_STEPS = 300_000  # for ours and the peer's alike


def swing(observation):
    """Acrobot's expert pushes the elbow the way that it is turning."""
    return 2 * int(observation[5] > 0)


@cache
def cheetah():
    """HalfCheetah's expert: PPO on the task's reward, until it first reaches 4,000."""
    settings = {"method": "true-reward", "steps": 3_000_000, "stop_at": 4000, "eval.points": 30}
    settings |= {"ppo.gamma": 0.99, "ppo.epochs": 4}
    inspiration.train("HalfCheetah-v5", out=WORK / "cheetah-expert", **settings)
    return inspiration.load_policy(WORK / "cheetah-expert")


def recorded(name, env, expert):
    """Ten episodes of states alone, with no actions, rewards or endings."""
    if not (path := WORK / name).exists():
        demos = inspiration.record(expert(), env)
        inspiration.save_demos(demos.by_episode(demos.observations), path)
    return path


EXPERTS = {"Acrobot-v1": lambda: swing, "HalfCheetah-v5": cheetah}
FILES = {
    "CartPole-v1": "cartpole_imitation.npz",
    "Pendulum-v1": "pendulum_imitation.npz",
    "Acrobot-v1": "acrobot.csv",
    "HalfCheetah-v5": "cheetah-minari",
}
OURS = ("guided", "constant")
BASELINES = ("bc", "gail", "peer-bc", "peer-gail")
PLAN = [  # environment, actions, steps (None: the default), methods and seeds
    ("CartPole-v1", "native", None, OURS, FRESH),
    ("Pendulum-v1", "grid:3", None, OURS, FRESH),
    ("Acrobot-v1", "native", None, OURS, FRESH),
    ("HalfCheetah-v5", "native", None, OURS, SEEDS),
    # Near the ceiling of 500, three seeds cannot rank them.
    ("CartPole-v1", "native", BASELINE_STEPS, ("bc", "peer-bc"), range(30)),
    ("CartPole-v1", "native", BASELINE_STEPS, ("gail", "peer-gail"), range(10)),
    ("Pendulum-v1", "native", BASELINE_STEPS, BASELINES, SEEDS),
    ("Pendulum-v1", "native", None, ("bco", "gaifo", "constant"), SEEDS),
]


def demos_of(env):
    return recorded(FILES[env], env, EXPERTS[env]) if env in EXPERTS else FOLDER / FILES[env]


def kept(name, measure, *arguments):
    if not (path := WORK / f"{name}.json").exists():
        write_json(path, found := measure(*arguments))
        print(name, found, flush=True)
    return read_json(path)


def references(env):
    (space := gymnasium.make(env).action_space).seed(0)
    if env in EXPERTS:
        expert = mean_return(env, EXPERTS[env]())
    else:
        expert = inspiration.load_demos(demos_of(env)).returns.mean()
    return {"expert": expert, "random": mean_return(env, lambda _: space.sample())}


def ours(env, actions, steps, method, seed):
    shutil.rmtree(out := WORK / f"{env} {actions} {method} {seed}", ignore_errors=True)
    flags = {"env": env, "demos": demos_of(env), "out": out, "actions": actions, "method": method}
    flags |= {"seed": seed} | ({"steps": steps} if steps else {})
    began = time.perf_counter()
    command = [INSPIRE, "train", *(f"--{name}={value}" for name, value in flags.items())]
    subprocess.run(command, check=True, capture_output=True, cwd=WORK)
    seconds, result = time.perf_counter() - began, json.loads((out / "result.json").read_text())
    policy = replace(inspiration.load_policy(out), rng=np.random.default_rng(seed))
    if method in BASELINES:  # as the peer's are scored
        policy = replace(policy, greedy=True)
    return {
        "return": mean_return(env, policy),
        "state_distance": result["state_distance"],
        "env_steps": result["env_steps"],
        "seconds": round(seconds, 1),
    }


def theirs(env, _, steps, method, seed):
    script, method = Path(__file__).with_name("imitation_peer.py"), method.removeprefix("peer-")
    command = [imitation_python(), script, method, env, demos_of(env), str(seed), str(steps)]
    printed = subprocess.run(command, check=True, capture_output=True).stdout
    return {"return": float(printed.split()[-1]), "env_steps": steps * (method == "gail")}


def main():
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    WORK.mkdir(parents=True, exist_ok=True)
    rows = []
    for env, actions, steps, methods, seeds in PLAN:
        for method, seed in product(methods, seeds):
            name = f"{env} {actions} {method} {seed}"
            if all(word in name.split() for word in sys.argv[2:]):
                measure = theirs if method.startswith("peer") else ours
                row = kept(name, measure, env, actions, steps, method, seed)
                ends = kept(env, references, env)
                score = (row["return"] - ends["random"]) / (ends["expert"] - ends["random"])
                place = {"env": env, "actions": actions, "method": method, "seed": seed}
                rows.append(place | {"score": score} | row | ends)
    if not sys.argv[2:]:
        write_csv(ROOT / "results/benchmarks/own_tasks.csv", rows)


if __name__ == "__main__":
    main()

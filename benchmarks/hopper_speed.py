"""Hopper imitation against the bare simulator, on one core. Run it after `make repro`, on Linux.

An imitator is timed as a whole `inspire train` command: start-up, learning and evaluation count
as time, and only training steps count as steps.
"""

import json
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import mujoco
import numpy as np
from peak import peak_mb

from inspiration import load_policy
from inspiration.envs import EnvSpec
from inspiration.envs.hopper import WHOLE_STATE
from inspiration.files import write_csv
from inspiration.study.grid import expand
from inspiration.study.spec import read_study
from inspiration.study.stages import survey

ROOT = Path(__file__).parents[1]
INSPIRE = Path(sys.executable).with_name("inspire")
REWARDS = ("basic", "preferential")  # soft-preferential does the same work as preferential


def bare_speed(act, episodes):
    """Steps a second of nothing but `mj_step`, replaying episodes of the policy `act`."""
    env = EnvSpec("Hopper-v5").make(episodes, 0)
    starts, taken, live = env.physics, [[] for _ in range(episodes)], np.ones(episodes, bool)
    while live.any():
        actions = act(env.states)
        for i in np.flatnonzero(live):
            taken[i].append(actions[i])
        live &= ~env.step(actions).ended

    model, world, skip, times = env.model, env.worlds[0], env.frame_skip, []
    control = world.ctrl
    for _ in range(3):
        began = time.perf_counter()
        for start, actions in zip(starts, taken, strict=True):
            mujoco.mj_setState(model, world, start, WHOLE_STATE)
            for action in actions:
                control[:] = action
                mujoco.mj_step(model, world, skip)
        times.append(time.perf_counter() - began)
    return sum(map(len, taken)) / median(times)


def measure(name, inputs, settings):
    with tempfile.TemporaryDirectory() as out:
        flags = [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
        command = [INSPIRE, "train", "--env", "Hopper-v5", "--out", out, *inputs, *flags]
        began = time.perf_counter()
        peak = peak_mb(command)
        seconds = time.perf_counter() - began
        steps = json.loads(Path(out, "result.json").read_text())["env_steps"]
        policy, rng = load_policy(out), np.random.default_rng(0)
    # The simulator's cost depends on the contacts, so it is held to its faster speed.
    bare = max(bare_speed(policy, 20), bare_speed(lambda s: policy.actions.random(s, rng), 200))
    row = {
        "run": name,
        "seconds": round(seconds, 1),
        "steps_per_second": round(steps / seconds),
        "bare_steps_per_second": round(bare),
        "share_of_bare": round(steps / seconds / bare, 2),
        "peak_mb": peak,
    }
    print(row, flush=True)
    return row


def main():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    runs = survey(ROOT, "quick").runs
    if not (cell := next(n for r, n in runs.items() if r.task == "hopper" and r.reward).cell):
        sys.exit("the quick scale has no demonstrations yet; run `make repro` first")
    inputs = [f"--{name}={path}" for name, (path, _) in cell.inputs.items()] + ["--n-demos=10"]
    rows = [measure("defaults", inputs, {})]
    for run, config in expand(read_study(ROOT, "acceptance")).items():
        if run.task == "hopper" and run.reward in REWARDS and run.seed == 0:
            settings = config.model_dump(mode="json", exclude={"env", "actions"})
            rows.append(measure(f"tuned {run.learner} {run.reward}", inputs, settings))
    write_csv(ROOT / "results/benchmarks/hopper_speed.csv", rows)


if __name__ == "__main__":
    main()

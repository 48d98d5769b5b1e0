"""Imitation with each kind of default network, on one core alone and on one core with a GPU.

It shows where `device: auto` should take the GPU. The demonstrations are a random policy's, and
each timing is a few seconds of training after a warm-up, without start-up or evaluation.
"""

import os
import time

import numpy as np
from peers import ROOT

from inspiration.demos.record import record
from inspiration.envs.actions import make_action_set
from inspiration.files import write_csv
from inspiration.runs.compose import choose_device, compose
from inspiration.runs.config import run_config
from inspiration.runs.inputs import shown_to
from inspiration.runs.run import repeatable

WARM_UP, SECONDS = 3, 5  # updates, and then time
WORK = [
    ("CartPole-v1", "ppo", "basic"),
    ("MinAtar/Seaquest-v1", "ppo", "basic"),
    ("MinAtar/Seaquest-v1", "a2c", "preferential"),
    ("ALE/Enduro-v5", "a2c", "basic"),
    ("ALE/Enduro-v5", "ppo", "preferential"),
]
PLACES = [("cpu", "fp32"), ("cpu", "bf16"), ("cuda", "fp32"), ("cuda", "bf16")]


def trainer_for(env, learner, reward, device, precision):
    settings = {"env": env, "learner": learner, "reward": reward, "network.precision": precision}
    config = run_config(settings, {"horizon": 500, "stagger": 0})
    actions = make_action_set("native", probe := config.env_spec.make(1, 0))
    rng, seed = np.random.default_rng(0), np.random.SeedSequence(0)
    demos = record(config.env_spec, lambda states: actions.random(states, rng), 2, seed)
    return compose(config, actions, shown_to(config, demos, probe, actions), device)


def speed(trainer):
    for _ in range(WARM_UP):
        trainer.iterate()
    began, before = time.perf_counter(), trainer.steps
    while time.perf_counter() - began < SECONDS:
        trainer.iterate()
    return round((trainer.steps - before) / (time.perf_counter() - began))


def main():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    rows = []
    for work in WORK:
        row = dict(zip(("env", "learner", "reward"), work, strict=True))
        for place in PLACES:
            row["_".join(place)] = speed(trainer := trainer_for(*work, *place))
        rows.append(row | {"auto_takes": choose_device("auto", trainer.network).type})
        print(rows[-1], flush=True)
    write_csv(ROOT / "results/benchmarks/devices.csv", rows)


if __name__ == "__main__":
    with repeatable():
        main()

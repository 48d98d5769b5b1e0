"""Inspiration's side of `speed.py`, which hands it a job as JSON."""

import json
import sys

import numpy as np
import referee

from inspiration import load_demos
from inspiration.envs.actions import make_action_set
from inspiration.runs.compose import compose
from inspiration.runs.config import run_config
from inspiration.runs.inputs import shown_to
from inspiration.runs.run import repeatable

job = json.loads(sys.argv[1])
config = run_config(job["settings"])
actions = make_action_set(config.actions, probe := config.env_spec.make(1, 0))
demos = shown_to(config, load_demos(job["demos"]), probe, actions) if "demos" in job else None
trainer = compose(config, actions, demos, job.get("device", "cpu"))
env, rng = trainer.env, np.random.default_rng(0)
if "changed" in job:  # these rows count as unlike the opening screen, so they cannot be skipped
    trainer.network.trunk.pixels.background[..., slice(*job["changed"]), :] += 1


def train(steps):
    goal = trainer.steps + steps
    while trainer.steps < goal and not trainer.finished:
        trainer.iterate()


def simulate(steps):
    for _ in range(steps // env.size):
        env.step(actions.random(env.states, rng))


with repeatable():
    if "goal" in job:
        referee.race(train, trainer.policy, config.env, **job)
    else:
        referee.speed(simulate if job.get("bare") else train, **job)

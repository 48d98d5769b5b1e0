"""A run's parts, put together and not yet trained."""

import numpy as np

from inspiration.demos.record import record
from inspiration.envs.actions import make_action_set
from inspiration.runs.compose import compose
from inspiration.runs.config import run_config
from inspiration.runs.inputs import shown_to


def trainer_for(env, demos=None, **settings):
    config = run_config({"env": env, "method": "inspiration" if demos else "constant"}, settings)
    actions = make_action_set(config.actions, probe := config.env_spec.make(1, 0))
    demos = demos and shown_to(config, demos, probe, actions)
    return compose(config, actions, demos, "cpu")


def random_demos(spec, count=2):
    actions, rng = make_action_set("native", spec.make(1, 0)), np.random.default_rng(0)
    return record(spec, lambda s: actions.random(s, rng), count, np.random.SeedSequence(0))

"""Build a task's action set, and score the random policy on it."""

from typing import Any

import numpy as np

from inspiration.envs import EnvSpec
from inspiration.envs.actions import ActionSet, make_action_set
from inspiration.envs.episodes import play
from inspiration.files import write_json
from inspiration.study.jobs import Job


def work(job: Job) -> dict[str, Any]:
    spec, given = EnvSpec(**job.config["env"]), job.config["actions"]
    if isinstance(given, str):
        held_out = np.load(job.inputs["actions"]) if job.inputs else None
        actions = make_action_set(given, spec.make(1, 0), held_out)
    else:
        actions = ActionSet.from_dict(given)
    write_json(job.out / "actions.json", actions.to_dict())
    episodes, choices = np.random.SeedSequence(0).spawn(2)
    rng = np.random.default_rng(choices)
    count = job.config["score_episodes"]
    return play(spec, lambda states: actions.random(states, rng), count, episodes).summary()

"""Film an expert and its imitator side by side, from the same start."""

from typing import Any

import numpy as np

from inspiration.envs import EnvSpec
from inspiration.envs.video import side_by_side
from inspiration.learning.policy import load_policy
from inspiration.study.jobs import Job
from inspiration.study.jobs.record import expert_of


def work(job: Job) -> dict[str, Any]:
    spec = EnvSpec(**job.config["env"])
    seed = np.random.SeedSequence(0, spawn_key=(1002,))  # no run has played this episode
    actors = {"agent": load_policy(job.inputs["agent"]).seeded(seed)}
    if not job.config["recorded"]:  # recordings may hold too little to draw
        actors = {"expert": expert_of(job, spec, seed), **actors}
    side_by_side(spec, actors, seed, job.out / "film.gif")
    return {}

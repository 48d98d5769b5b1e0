"""Take a user's own recordings into the store."""

from typing import Any

import numpy as np

from inspiration.demos.match import state_shapes
from inspiration.demos.readers import load_demos
from inspiration.envs import EnvSpec
from inspiration.errors import InputError
from inspiration.files import atomic
from inspiration.study.jobs import Job


def work(job: Job) -> dict[str, Any]:
    path, known = job.config["demos"], job.config["expert_return"]
    demos = load_demos(path, state_shapes(EnvSpec(**job.config["env"]).make(1, 0)))
    if demos.digest() != job.config["digest"]:
        raise InputError(f"{path} has changed since this run was planned")
    demos.save(job.out / "demos.npz")
    if demos.actions is not None:  # there are no other episodes to fit k-means on
        with atomic(job.out / "held_out_actions.npy") as file:
            np.save(file, demos.actions, allow_pickle=False)
    if known is None and demos.returns is not None:
        known = float(demos.returns.mean())
    return {} if known is None else {"return_mean": known}

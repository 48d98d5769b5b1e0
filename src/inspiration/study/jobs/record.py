"""Record an expert, keep other episodes' actions for k-means, and score it."""

import pkgutil
from typing import Any

import numpy as np

from inspiration.demos.record import count_distinct, record
from inspiration.envs import RULE_EXPERTS, EnvSpec
from inspiration.envs.base import Actor
from inspiration.envs.episodes import play
from inspiration.errors import InputError
from inspiration.files import atomic
from inspiration.learning.policy import load_policy
from inspiration.study.jobs import Job


def expert_of(job: Job, spec: EnvSpec, seed: np.random.SeedSequence) -> Actor:
    if "policy" in job.inputs:
        return load_policy(job.inputs["policy"]).seeded(seed)
    return pkgutil.resolve_name(RULE_EXPERTS[spec.id])


def work(job: Job) -> dict[str, Any]:
    spec = EnvSpec(**job.config["env"])
    # A spawn key that no run's stream has, so that no run replays these episodes.
    shown, unseen = np.random.SeedSequence(0, spawn_key=(1000,)).spawn(2)
    expert = expert_of(job, spec, shown)
    demos = record(spec, expert, job.config["episodes"], shown)
    if (distinct := count_distinct(demos)) < demos.episodes:
        raise InputError(
            f"only {distinct} of the expert's {demos.episodes} episodes on {spec.id} are distinct; "
            "the environment's start or the expert needs some randomness"
        )
    demos.save(job.out / "demos.npz")
    played = play(spec, expert, job.config["score_episodes"], unseen, keep=["actions"])
    with atomic(job.out / "held_out_actions.npy") as file:
        np.save(file, np.concatenate(played.actions), allow_pickle=False)
    return played.summary()

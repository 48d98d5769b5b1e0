"""Train an expert, an imitator or a control."""

from typing import Any

from inspiration.demos.format import load_demos
from inspiration.envs.actions import ActionSet, make_action_set
from inspiration.files import read_json
from inspiration.runs.api import execute
from inspiration.runs.config import RunConfig
from inspiration.study.jobs import Job


def work(job: Job) -> dict[str, Any]:
    config = RunConfig.model_validate(job.config)
    if "actions" in job.inputs:
        actions = ActionSet.from_dict(read_json(job.inputs["actions"]))
    else:
        actions = make_action_set(config.actions, config.env_spec.make(1, 0))
    demos = load_demos(job.inputs["demos"]) if "demos" in job.inputs else None
    return execute(
        config, actions, demos, job.out, job.device, job.watch, job.checkpoint_seconds, keyed=True
    )

"""Train an expert, an imitator or a control."""

from typing import Any

from inspiration.demos.readers.npz import read_npz
from inspiration.envs.actions import ActionSet, make_action_set
from inspiration.files import read_json
from inspiration.runs.config import RunConfig
from inspiration.runs.directory import execute
from inspiration.runs.inputs import shown_to
from inspiration.study.jobs import Job


def work(job: Job) -> dict[str, Any]:
    config = RunConfig.model_validate(job.config)
    probe = config.env_spec.make(1, 0)
    if "actions" in job.inputs:
        actions = ActionSet.from_dict(read_json(job.inputs["actions"]))
    else:
        actions = make_action_set(config.actions, probe)
    demos = None
    if "demos" in job.inputs:
        demos = shown_to(config, read_npz(job.inputs["demos"], ()), probe, actions)
    return execute(
        config, actions, demos, job.out, job.device, job.watch, job.checkpoint_seconds, keyed=True
    )

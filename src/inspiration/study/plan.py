"""The plan: a checked study, tied to the code that will run it."""

import json
import os
import subprocess
from collections import defaultdict
from dataclasses import asdict
from functools import cache, cached_property
from pathlib import Path

from pydantic import Field

from inspiration.demos.format import Demonstrations
from inspiration.demos.match import compared_entries, state_shapes
from inspiration.demos.readers import load_demos
from inspiration.envs import RULE_EXPERTS, EnvSpec
from inspiration.envs.actions import ActionSet, check_action_spec, is_listed, make_action_set
from inspiration.envs.base import BatchEnv
from inspiration.errors import InputError, naming
from inspiration.files import read_json, write_json, write_text
from inspiration.learning.learners import LEARNERS
from inspiration.learning.rewards import REWARDS
from inspiration.methods import METHODS, NEED_ACTIONS, PAID_BY_REWARD
from inspiration.runs.config import RunConfig, needs_actions
from inspiration.runs.inputs import shown_to, with_horizon
from inspiration.settings import Settings, validate
from inspiration.study.code import Sources, snapshot, snapshot_name
from inspiration.study.estimate import Sizes
from inspiration.study.grid import RunId, expand, expert_config
from inspiration.study.spec import Expert, Study
from inspiration.study.store import Store, read_note

JOBS = "inspiration.study.jobs"
PLAN = "plan.json"


class Plan(Settings):
    """The later stages read this alone, so edits during a long run cannot reach them."""

    study: Study
    code: dict[str, str]  # the fingerprint of each module that a cell starts from
    listings: dict[str, dict[str, dict]]  # by env, the content of each listed action set
    sizes: dict[str, Sizes]  # of each expert's environment
    recordings: dict[str, str] = Field(default_factory=dict)  # the digests of experts' `demos`
    snapshot: str = ""
    attempt: int = 0  # counts pipelines that ended with holes, so that DVC runs the next one

    @cached_property
    def runs(self) -> dict[RunId, RunConfig]:
        return expand(self.study)

    def holds_for(self, study: Study, sources: Sources) -> bool:
        """Whether planning again would give the same cells."""
        specs = [e.actions for e in study.experts.values()] + [
            t.actions for t in study.tasks.values()
        ]
        return (
            study == self.study
            and self.snapshot == snapshot_name()
            and not self.recordings
            and not any(is_listed(spec) and not spec.startswith("skills:") for spec in specs)
            and sources.match(self.code)
        )

    def fingerprints(self, modules: list[str]) -> dict[str, str]:
        return {module: self.code[module] for module in modules}


def env_modules(spec: EnvSpec) -> list[str]:
    """The environment's implementation, and the user's module if its id names one."""
    return [name.partition(":")[0] for name in (spec.implementation, spec.id) if ":" in name]


def training_modules(config: RunConfig) -> list[str]:
    reward = [REWARDS.module(config.reward)] if config.method in PAID_BY_REWARD else []
    chosen = [LEARNERS.module(config.learner), METHODS.module(config.method), *reward]
    return [f"{JOBS}.train", *chosen, *env_modules(config.env_spec)]


def recording_modules(expert: Expert) -> list[str]:
    if expert.demos:
        return [f"{JOBS}.adopt", *env_modules(expert.env_spec)]
    rule = [] if expert.trained else [RULE_EXPERTS[expert.env].partition(":")[0]]
    return [f"{JOBS}.record", *rule, *env_modules(expert.env_spec)]


def action_modules(expert: Expert) -> list[str]:
    return [f"{JOBS}.actions", *env_modules(expert.env_spec)]


def film_modules(expert: Expert) -> list[str]:
    return [f"{JOBS}.film", *recording_modules(expert)]


def make_plan(study: Study, root: Path, sources: Sources) -> Plan:
    """Check all that can be checked before any work starts."""
    make = cache(lambda text: EnvSpec(**json.loads(text)).make(1, 0))
    envs, modules, sizes, recordings = {}, set(), {}, {}
    for name, expert in study.experts.items():
        with naming(f"{root / 'experiments/experts.yaml'}: {name}"):
            envs[name] = make(json.dumps(asdict(expert.env_spec)))
    runs = expand(study)
    listings: dict[str, dict[str, dict]] = defaultdict(dict)

    def check(spec: str, env: BatchEnv, demos: Demonstrations | None = None) -> ActionSet:
        actions = (
            make_action_set(spec, env, demos.actions) if demos else check_action_spec(spec, env)
        )
        if is_listed(spec):
            listings[env.id][spec] = actions.to_dict()
        return actions

    for config in runs.values():
        modules.update(training_modules(config))
    for name, expert in study.experts.items():
        modules.update(recording_modules(expert), action_modules(expert))
        if study.scale.films:
            modules.update(film_modules(expert))
        if expert.trained:
            modules.update(training_modules(expert_config(expert, 0)))
        with naming(f"{root / 'experiments/experts.yaml'}: {name}"):
            check(expert.actions, env := envs[name])
            demos = load_demos(expert.demos, state_shapes(env)) if expert.demos else None
        if demos:
            recordings[name] = demos.digest()
        planes = env.screen.planes if env.screen else env.frame_shape
        sizes[name] = Sizes(planes, env.frames(env.states).nbytes, env.horizon)
        for title, task in study.tasks.items():
            if task.expert != name:
                continue
            with naming(f"{root / 'experiments/tasks.yaml'}: {title}"):
                own = {run: config for run, config in runs.items() if run.task == title}
                _check_runs(own, expert, env, check(task.actions, env, demos), demos)
    code = {module: sources.fingerprint(module) for module in sorted(modules)}
    return Plan(study=study, code=code, listings=listings, sizes=sizes, recordings=recordings)


def _check_runs(
    runs: dict[RunId, RunConfig],
    expert: Expert,
    env: BatchEnv,
    actions: ActionSet,
    demos: Demonstrations | None,
) -> None:
    most = expert.tries if expert.trained else 1
    if max(run.expert for run in runs) >= most:
        raise InputError(f"a grid asks for more `experts` than the {most} that it can have")
    for config in {run._replace(expert=0, seed=0): config for run, config in runs.items()}.values():
        config.check_actions(actions)
        compared_entries(env, config.columns)
        if demos:
            with naming(expert.demos):
                shown_to(config, demos, env, actions)
                if (horizon := with_horizon(config, demos, env).horizon) != config.horizon:
                    raise InputError(f"outlasts the default time limit; set `horizon: {horizon}`")
        elif config.method in NEED_ACTIONS and config.actions not in ("native", expert.actions):
            raise needs_actions(config.method, f"its own are {config.actions}")


def freeze(study: Study, root: Path, store: Store, folder: Path) -> Plan:
    """Plan the study on a snapshot of the code, and store the plan in `folder`.

    A launcher that SLURM has requeued keeps its plan, whatever has been edited meanwhile.
    """
    job, path, author = os.environ.get("SLURM_JOB_ID"), folder / PLAN, folder / "live" / "job.json"
    requeued = int(os.environ.get("SLURM_RESTART_COUNT", 0)) and read_note(author) == job
    if requeued and read_note(path):
        return frozen_plan(folder)
    package = snapshot(snapshots(store))
    attempt = read_note(store.live / "attempts.json") or 0
    plan = make_plan(study, root, Sources(package))
    plan = plan.model_copy(update={"snapshot": package.parent.name, "attempt": attempt})
    write_text(store.live / "commit", _commit(root))
    write_json(path, plan.model_dump(mode="json"))
    write_json(author, job)
    return plan


def frozen_plan(folder: Path) -> Plan:
    return validate(Plan, read_json(folder / PLAN), folder / PLAN)


def frozen_commit(store: Store) -> str:
    return (store.live / "commit").read_text()


def ask_for_retry(store: Store) -> None:
    write_json(store.live / "attempts.json", frozen_plan(store.path).attempt + 1)


def snapshots(store: Store) -> Path:
    return store.path.parent / ".code"


def _commit(root: Path) -> str:
    """The commit alone: a remote's URL can hold credentials."""

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True).stdout

    commit = git("rev-parse", "--short=12", "--verify", "--quiet", "HEAD").strip() or "none"
    return commit + "-dirty" * bool(git("status", "--porcelain", "--", "src", "experiments"))

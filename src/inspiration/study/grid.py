"""Expanding a study's grids into runs, each with its whole configuration."""

import itertools
from typing import NamedTuple

from inspiration.errors import InputError
from inspiration.runs.config import RunConfig, run_config
from inspiration.study.spec import Expert, Grid, Study


class RunId(NamedTuple):
    """A run's place in the grid, and the first columns of the tables."""

    task: str
    learner: str
    method: str
    reward: str | None  # for `inspiration` alone
    n_demos: int | None  # None for the controls
    expert: int  # 0 is the first seed to reach the threshold
    seed: int

    def __str__(self) -> str:
        what = f"{self.reward or self.method} N={self.n_demos}" if self.n_demos else self.method
        return f"{self.task} {self.learner} {what} expert {self.expert} seed {self.seed}"


def imitators(grid: Grid) -> list[tuple[str, str | None, int | None]]:
    """Each one's method, reward and N."""
    return [
        (method, reward or None, n_demos)
        for method in grid.methods
        for reward in (grid.rewards if method == "inspiration" else [""])
        for n_demos in grid.n_demos
    ]


def expand(study: Study) -> dict[RunId, RunConfig]:
    runs: dict[RunId, RunConfig] = {}
    for grid in study.scale.grids:
        arms = imitators(grid)
        controls = ["constant", "true-reward"] if grid.true_reward else ["constant"]
        arms += [(control, None, None) for control in controls]
        for task, learner, arm in itertools.product(grid.tasks, grid.learners, arms):
            shared = configure(study, grid, RunId(task, learner, *arm, 0, grid.seeds[0]))
            for expert, seed in itertools.product(range(grid.experts), grid.seeds):
                run = RunId(task, learner, *arm, expert, seed)
                config = shared.model_copy(update={"seed": seed})
                if (earlier := runs.setdefault(run, config)) is not config and earlier != config:
                    raise InputError(f"scale {study.name}: two grids give {run} different settings")
    return runs


def configure(study: Study, grid: Grid, run: RunId) -> RunConfig:
    """Later layers win: learner, task, tuned files, scale, grid."""
    task = study.tasks[run.task]
    chosen = {"method": run.method, "n_demos": run.n_demos, "seed": run.seed}
    tuned_for = run.learner, run.method if run.n_demos else "inspiration"
    return run_config(
        study.experts[task.expert].env_settings,
        study.learners[run.learner].settings,
        task.settings,
        *(
            t.settings
            for t in study.tuned
            if (t.learner, t.method) == tuned_for and run.task in t.tasks
        ),
        study.scale.settings,
        grid.settings,
        {"actions": task.actions, **chosen},
        {"reward": run.reward} if run.reward else {},
        source=run,
    )


def expert_config(expert: Expert, seed: int) -> RunConfig:
    chosen = {"method": "true-reward", "seed": seed, "stop_at": expert.threshold}
    layers = expert.training, expert.env_settings, {"actions": expert.actions, **chosen}
    return run_config(*layers, source=expert.env)

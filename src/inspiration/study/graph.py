"""Where a plan stands: every cell, what it waits for, and whether it is done."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from inspiration.runs.config import RunConfig
from inspiration.study.grid import RunId, expert_config
from inspiration.study.plan import Plan, action_modules, recording_modules, training_modules
from inspiration.study.spec import RECORDED_EPISODES, Expert
from inspiration.study.store import Cell, Store

SMALL_JOB_SECONDS = 3.0
# Experts stop at their threshold, typically this far into their budget.
EXPERT_BUDGET_SHARE = 0.25


@dataclass
class Node:
    """A cell has no key, and so no `cell`, until its inputs exist."""

    stage: str
    label: str
    seconds: float
    cell: Cell | None = None
    record: dict[str, Any] | None = None
    problem: str | None = None  # why it failed, or the failure that blocks it

    @property
    def state(self) -> str:
        if self.record:
            return "done"
        if self.problem:
            return "failed" if self.cell else "blocked"
        return "to do"

    @property
    def result(self) -> dict[str, Any]:
        return self.record["result"] if self.record else {}


class Graph:
    """Built from the plan, never from a listing of the store, so old cells cannot creep in."""

    def __init__(
        self, plan: Plan, store: Store, runs: dict[RunId, RunConfig] | None = None
    ) -> None:
        self.plan, self.store = plan, store
        self.nodes: list[Node] = []
        self.experts: dict[tuple[str, int], Node] = {}
        self.demos: dict[tuple[str, int], Node] = {}
        self.actions: dict[tuple[str, int], Node] = {}
        self.runs: dict[RunId, Node] = {}
        runs = plan.runs if runs is None else runs
        wanted = dict.fromkeys((run.task, run.expert) for run in runs)
        for name, expert in plan.study.experts.items():
            ranks = [rank for task, rank in wanted if plan.study.tasks[task].expert == name]
            self._add_expert(name, expert, max(ranks, default=-1) + 1)
        for task, rank in wanted:
            self._add_actions(task, rank)
        for run, config in runs.items():
            self._add_run(run, config)

    def _add_expert(self, name: str, expert: Expert, count: int) -> None:
        if expert.trained:
            for rank, node in enumerate(self._first_to_qualify(name, expert, count)):
                self.experts[name, rank] = node
        for rank in range(count):
            config = {
                "env": asdict(expert.env_spec),
                "episodes": RECORDED_EPISODES,
                "score_episodes": expert.score_episodes,
            }
            needs = (
                {"policy": (self.experts[name, rank], "policy.safetensors")}
                if expert.trained
                else {}
            )
            label = f"{name} demonstrations, expert {rank}"
            self.demos[name, rank] = self._add(
                "demos", "record", label, config, recording_modules(expert), needs
            )

    def _first_to_qualify(self, name: str, expert: Expert, count: int) -> list[Node]:
        """Try seeds in order. An unfinished seed holds its place, since it may yet qualify."""
        found: list[Node] = []
        for seed in range(expert.tries):
            if len(found) == count:
                break
            config = expert_config(expert, seed)
            label = f"{name} expert, seed {seed}"
            seconds = EXPERT_BUDGET_SHARE * config.steps / expert.steps_per_second
            settings, modules = config.model_dump(mode="json"), training_modules(config)
            node = self._add("experts", "train", label, settings, modules, {}, seconds)
            if node.record and node.result["return_mean"] < expert.threshold:
                continue
            unsettled = next((earlier for earlier in found if not earlier.record), None)
            found.append(unsettled or node)
        problem = (
            f"{name} expert: {len(found)} of {expert.tries} seeds reached the threshold of "
            f"{expert.threshold:g}, and {count} must"
        )
        return found + [Node("experts", name, 0, problem=problem)] * (count - len(found))

    def _add_actions(self, name: str, rank: int) -> None:
        task = self.plan.study.tasks[name]
        expert = self.plan.study.experts[task.expert]
        config = {
            "env": asdict(expert.env_spec),
            "actions": self.plan.tables.get(task.actions, task.actions),
            "score_episodes": expert.score_episodes,
        }
        fitted = task.actions.startswith("kmeans:")
        needs = (
            {"actions": (self.demos[task.expert, rank], "held_out_actions.npy")} if fitted else {}
        )
        label = f"{name} actions, expert {rank}"
        self.actions[name, rank] = self._add(
            "demos", "actions", label, config, action_modules(expert), needs
        )

    def _add_run(self, run: RunId, config: RunConfig) -> None:
        name = self.plan.study.tasks[run.task].expert
        needs = {"actions": (self.actions[run.task, run.expert], "actions.json")}
        if run.n_demos:
            needs["demos"] = self.demos[name, run.expert], "demos.npz"
        seconds = config.steps / self.plan.study.experts[name].steps_per_second
        settings, modules = config.model_dump(mode="json"), training_modules(config)
        self.runs[run] = self._add("runs", "train", str(run), settings, modules, needs, seconds)

    def _add(
        self,
        stage: str,
        job: str,
        label: str,
        config: dict[str, Any],
        modules: list[str],
        needs: dict[str, tuple[Node, str]],
        seconds: float = SMALL_JOB_SECONDS,
    ) -> Node:
        node = Node(stage, label, seconds)
        self.nodes.append(node)
        inputs: dict[str, tuple[Path, str]] = {}
        for name, (source, file) in needs.items():
            node.problem = node.problem or source.problem
            if source.cell and source.record:
                inputs[name] = (
                    self.store.directory(source.cell) / file,
                    source.record["files"][file],
                )
        if len(inputs) == len(needs):
            code = self.plan.fingerprints(modules)
            node.cell = Cell(stage, job, label, config, code, inputs, seconds)
            node.record = self.store.record(node.cell)
            if not node.record and (failure := self.store.failure(node.cell)):
                node.problem = f"{label}: {failure['cause']} (log: {failure['log']})"
        return node

    def problems(self) -> list[str]:
        return list(dict.fromkeys(node.problem for node in self.nodes if node.problem))

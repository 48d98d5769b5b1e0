"""Where a plan stands: every cell, what it waits for, and whether it is done."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from inspiration.runs.config import RunConfig
from inspiration.study import estimate
from inspiration.study.estimate import Cost
from inspiration.study.grid import RunId, expert_config
from inspiration.study.plan import (
    Plan,
    action_modules,
    film_modules,
    recording_modules,
    training_modules,
)
from inspiration.study.spec import RECORDED_EPISODES, Expert
from inspiration.study.store import Cell, Store


@dataclass
class Node:
    """A cell has no key, and so no `cell`, until its inputs exist."""

    stage: str
    label: str
    cost: Cost
    kind: str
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
        self._nodes: dict[str, Node] = {}
        self.experts: dict[tuple[str, int], Node] = {}
        self.demos: dict[tuple[str, int], Node] = {}
        self.actions: dict[tuple[str, int], Node] = {}
        self.runs: dict[RunId, Node] = {}
        self.films: dict[RunId, Node] = {}
        runs = plan.runs if runs is None else runs
        wanted = dict.fromkeys((run.task, run.expert) for run in runs)
        for name, expert in plan.study.experts.items():
            ranks = [rank for task, rank in wanted if plan.study.tasks[task].expert == name]
            self._add_expert(name, expert, max(ranks, default=-1) + 1)
        for task, rank in wanted:
            self._add_actions(task, rank)
        for run, config in runs.items():
            self._add_run(run, config)
        for task in plan.study.tasks if plan.study.scale.films else ():
            # By its place in the plan, and never by its score.
            self._add_film(next(run for run in runs if run.task == task))

    @property
    def nodes(self) -> list[Node]:
        """Each piece of work once, though several tasks may share it, as they do controls."""
        return list(self._nodes.values())

    def _add_expert(self, name: str, expert: Expert, count: int) -> None:
        if expert.demos:
            config = {
                **expert.model_dump(include={"demos", "expert_return"}),
                "env": asdict(expert.env_spec),
                "digest": self.plan.recordings[name],
            }
            label, modules = f"{name} demonstrations", recording_modules(expert)
            node = self._add("demos", expert, "adopt", label, config, modules, {}, Cost())
            self.demos[name, 0] = node
            return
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
            cost = estimate.recording(expert, self.plan.sizes[name])
            self.demos[name, rank] = self._add(
                "demos", expert, "record", label, config, recording_modules(expert), needs, cost
            )

    def _first_to_qualify(self, name: str, expert: Expert, count: int) -> list[Node]:
        """Try seeds in order. An unfinished seed holds its place, since it may yet qualify."""
        found: list[Node] = []
        needs = {}
        if count and expert.actions != "native":
            actions = self._action_set("experts", f"{name} actions", expert, expert.actions, {})
            needs["actions"] = actions, "actions.json"
        for seed in range(expert.tries):
            if len(found) == count:
                break
            config = expert_config(expert, seed)
            label = f"{name} expert, seed {seed}"
            cost = estimate.training(config, self.plan.sizes[name], expert.steps_per_second)
            settings, modules = config.model_dump(mode="json"), training_modules(config)
            node = self._add("experts", expert, "train", label, settings, modules, needs, cost)
            if node.record and node.result["return_mean"] < expert.threshold:
                continue
            unsettled = next((earlier for earlier in found if not earlier.record), None)
            found.append(unsettled or node)
        problem = (
            f"{name} expert: {len(found)} of {expert.tries} seeds reached the threshold of "
            f"{expert.threshold:g}, and {count} must"
        )
        return found + [Node("experts", name, Cost(), expert.kind, problem=problem)] * (
            count - len(found)
        )

    def _add_actions(self, name: str, rank: int) -> None:
        task = self.plan.study.tasks[name]
        expert = self.plan.study.experts[task.expert]
        fitted = task.actions.startswith("kmeans:")
        needs = (
            {"actions": (self.demos[task.expert, rank], "held_out_actions.npy")} if fitted else {}
        )
        label = f"{name} actions, expert {rank}"
        self.actions[name, rank] = self._action_set("demos", label, expert, task.actions, needs)

    def _action_set(
        self, stage: str, label: str, expert: Expert, spec: str, needs: dict[str, tuple[Node, str]]
    ) -> Node:
        config = {
            "env": asdict(expert.env_spec),
            "actions": self.plan.listings.get(expert.env, {}).get(spec, spec),
            "score_episodes": expert.score_episodes,
        }
        return self._add(
            stage, expert, "actions", label, config, action_modules(expert), needs, Cost()
        )

    def _add_run(self, run: RunId, config: RunConfig) -> None:
        task = self.plan.study.tasks[run.task]
        name = task.expert
        needs = {"actions": (self.actions[run.task, run.expert], "actions.json")}
        expert = self.plan.study.experts[name]
        if run.n_demos or expert.demos:  # such a task may have no reward to judge the controls by
            needs["demos"] = self.demos[name, run.expert], "demos.npz"
        rate = task.steps_per_second.get(run.learner, expert.steps_per_second)
        cost = estimate.training(config, self.plan.sizes[name], rate)
        settings, modules = config.model_dump(mode="json"), training_modules(config)
        self.runs[run] = self._add(
            "runs", expert, "train", str(run), settings, modules, needs, cost
        )

    def _add_film(self, run: RunId) -> None:
        name = self.plan.study.tasks[run.task].expert
        expert = self.plan.study.experts[name]
        needs = {"agent": (self.runs[run], "policy.safetensors")}
        if expert.trained:
            needs["policy"] = self.experts[name, run.expert], "policy.safetensors"
        config = {"env": asdict(expert.env_spec), "recorded": bool(expert.demos)}
        self.films[run] = self._add(
            "runs", expert, "film", f"film of {run}", config, film_modules(expert), needs, Cost()
        )

    def _add(
        self,
        stage: str,
        expert: Expert,
        job: str,
        label: str,
        config: dict[str, Any],
        modules: list[str],
        needs: dict[str, tuple[Node, str]],
        cost: Cost,
    ) -> Node:
        # Experts that are not yet settled look alike, so their recordings go by their labels.
        sources = [id(source) for source, _ in needs.values()]
        work = json.dumps([stage, job, config, label if job == "record" else sources])
        if work in self._nodes:
            return self._nodes[work]
        node = self._nodes[work] = Node(stage, label, cost, expert.kind)
        inputs: dict[str, tuple[str, str]] = {}
        for name, (source, file) in needs.items():
            node.problem = node.problem or source.problem
            if source.cell and source.record:
                place = f"{source.stage}/{source.cell.key}/{file}"
                inputs[name] = place, source.record["files"][file]
        if len(inputs) == len(needs):
            code = self.plan.fingerprints(modules)
            node.cell = Cell(stage, job, label, config, code, inputs, cost.seconds, expert.kind)
            node.record = self.store.record(node.cell)
            if node.record:  # the cell has it too, and thousands of them slow the collector down
                del node.record["config"]
            node.problem = None if node.record else self.store.explain(node.cell)
        return node

    def problems(self) -> list[str]:
        return list(dict.fromkeys(node.problem for node in self.nodes if node.problem))

"""How far the work has got, and how long the rest will take."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from inspiration.study.graph import Graph
from inspiration.study.params import Params
from inspiration.study.slurm import queue
from inspiration.study.store import STAGES

STATES = ("done", "running", "queued", "failed", "blocked", "to do")


class Remainder(NamedTuple):
    """What is left of one cell."""

    kind: str
    stage: str
    seconds: float  # a guess


@dataclass
class Pace:
    """Corrects the guessed durations by how long finished cells really took."""

    guessed: float = 5.0
    taken: float = 5.0

    def learn(self, guessed: float, taken: float) -> None:
        self.guessed += guessed
        self.taken += taken

    def core_hours(self, left: Iterable[Remainder]) -> float:
        return sum(cell.seconds for cell in left) * self.taken / self.guessed / 3600

    def time_left(self, left: Iterable[Remainder], params: Params) -> timedelta:
        """Stages follow each other. On SLURM each kind of task has cores of its own."""
        groups, spans = defaultdict(list), dict.fromkeys(STAGES, 0.0)
        for cell in left:
            groups[cell.kind if params.executor == "slurm" else "", cell.stage].append(cell.seconds)
        for (kind, stage), guesses in groups.items():
            spans[stage] = max(spans[stage], sum(guesses) / params.slots(kind, stage), *guesses)
        return timedelta(seconds=round(sum(spans.values()) * self.taken / self.guessed))


@dataclass
class Tally:
    counts: dict[str, Counter[str]]  # each stage's cells, by state
    time_left: timedelta
    core_hours_left: float
    bytes: int  # of the whole store, once it is complete


def tally(graph: Graph, params: Params) -> Tally:
    counts: dict[str, Counter[str]] = {stage: Counter() for stage in STAGES}
    store, pace, left = graph.store, Pace(), []
    in_jobs = queue.queued(store) if params.executor == "slurm" else set()
    in_pool = params.executor == "local" and store.is_locked("launcher")
    for node in graph.nodes:
        state, cell = node.state, node.cell
        if node.record:
            pace.learn(node.cost.seconds, node.record["seconds"])
        elif state == "to do":
            progress = store.progress(cell) if cell else None
            left.append(Remainder(node.kind, node.stage, node.cost.seconds * (1 - (progress or 0))))
            if cell and progress is not None and store.is_locked(cell.key):
                state = "running"
            elif cell and (in_pool or cell.errand in in_jobs):
                state = "queued"
        counts[node.stage][state] += 1
    disk = sum(node.cost.bytes for node in graph.nodes)
    return Tally(counts, pace.time_left(left, params), pace.core_hours(left), disk)

"""How far the work has got, and how long the rest will take."""

import os
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from inspiration.study.graph import Graph
from inspiration.study.spec import Params
from inspiration.study.store import STAGES, Cell, Store

STATES = ("done", "running", "failed", "blocked", "to do")


def worker_count(params: Params) -> int:
    if params.workers != "auto":
        return params.workers
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Pace:
    """Corrects the guessed durations by how long finished cells really took."""

    guessed: float = 5.0
    taken: float = 5.0

    def learn(self, guessed: float, taken: float) -> None:
        self.guessed += guessed
        self.taken += taken

    def time_left(self, guesses: list[float], workers: int) -> timedelta:
        seconds = max([sum(guesses) / workers, *guesses]) * self.taken / self.guessed
        return timedelta(seconds=round(seconds))


@dataclass
class Tally:
    counts: dict[str, Counter[str]]  # each stage's cells, by state
    time_left: timedelta
    core_hours_left: float
    bytes: int  # of the whole store, once it is complete


def tally(graph: Graph, workers: int) -> Tally:
    counts: dict[str, Counter[str]] = {stage: Counter() for stage in STAGES}
    pace, left = Pace(), []
    for node in graph.nodes:
        state = node.state
        if node.record:
            pace.learn(node.cost.seconds, node.record["seconds"])
        elif state == "to do":
            progress = node.cell and graph.store.progress(node.cell)
            left.append(node.cost.seconds * (1 - (progress["fraction"] if progress else 0)))
            if node.cell and progress and graph.store.is_locked(node.cell.key):
                state = "running"
        counts[node.stage][state] += 1
    hours, disk = pace.time_left(left, 1) / timedelta(hours=1), (n.cost.bytes for n in graph.nodes)
    return Tally(counts, pace.time_left(left, workers), hours, sum(disk))


class Display:
    """A progress bar with the time left, and a line for each cell that ends."""

    def __init__(self, cells: list[Cell], store: Store, workers: int) -> None:
        self._store, self._workers, self._pace = store, workers, Pace()
        self._open, self._count, self.unclaimed = list(cells), len(cells), len(cells)
        self._total = sum(cell.seconds for cell in cells)
        self._bar = Progress(
            TextColumn(cells[0].stage),
            BarColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}"),
            console=Console(stderr=True, markup=False, highlight=False, soft_wrap=True),
            transient=True,
        )
        self._task = self._bar.add_task("", total=self._total)

    def __enter__(self) -> Self:
        if self._bar.console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar.console.is_terminal:
            self._bar.stop()

    def refresh(self) -> int:
        """Look at the store, and return the number of cells that have not ended."""
        left, news, self.unclaimed = [], [], 0
        for cell in list(self._open):
            if record := self._store.record(cell):
                self._pace.learn(cell.seconds, record["seconds"])
                news.append(f"{cell.label}: return {record['result']['return_mean']:.1f}")
            elif failure := self._store.failure(cell):
                news.append(f"{cell.label}: FAILED, {failure['cause']}")
            else:
                progress = self._store.progress(cell)
                self.unclaimed += progress is None
                left.append(cell.seconds * (1 - (progress["fraction"] if progress else 0)))
                continue
            self._open.remove(cell)
        ended = self._count - len(self._open)
        status = f"{ended}/{self._count}, {self._pace.time_left(left, self._workers)} left"
        self._bar.update(self._task, completed=self._total - sum(left), description=status)
        for line in news:
            self._bar.console.print(f"[{status}] {line}")
        return len(self._open)

"""A launch's progress: a bar with the time left, and a line for each cell that ends."""

import math
import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from inspiration.study.params import Params
from inspiration.study.progress import Pace, Remainder
from inspiration.study.store import Cell, Store

SECONDS_PER_CELL = 0.01  # between looks, so that a large grid is no burden on a shared disk


class Display:
    def __init__(self, cells: list[Cell], store: Store, params: Params) -> None:
        self._store, self._params, self._pace = store, params, Pace()
        self._open, self._count, self._due = list(cells), len(cells), 0.0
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
        self._look()
        if self._bar.console.is_terminal:
            self._bar.stop()

    def refresh(self) -> None:
        if time.monotonic() >= self._due:
            self._look()
            self._due = time.monotonic() + SECONDS_PER_CELL * len(self._open)

    def _look(self) -> None:
        store, cells, left, news = self._store, self._open, [], []
        self._open = []
        for cell in cells:
            if (outcome := store.outcome(cell)) is not None:
                if record := store.record(cell):
                    self._pace.learn(cell.seconds, record["seconds"])
                told = "done" if math.isnan(outcome) else f"return {outcome:.1f}"
                news.append(f"{cell.label}: {told}{'' if record else ' so far'}")
            elif failure := store.failure(cell):
                news.append(f"{cell.label}: FAILED, {failure['cause']}")
            else:
                share = max(cell.until - (store.progress(cell) or 0), 0)
                left.append(Remainder(cell.kind, cell.stage, cell.seconds * share))
                self._open.append(cell)
        ended = self._count - len(self._open)
        status = f"{ended}/{self._count}, {self._pace.time_left(left, self._params)} left"
        done = self._total - sum(cell.seconds for cell in left)
        self._bar.update(self._task, completed=done, description=status)
        for line in news:
            self._bar.console.print(f"[{status}] {line}")

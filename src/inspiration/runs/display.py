"""A single run's progress, on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from rich.console import Console
from rich.progress import Progress

from inspiration.runs.run import Watcher
from inspiration.runs.stopping import stop_requests


@contextmanager
def showing(budget: int, also: Watcher | None = None) -> Iterator[Watcher]:
    """A line for each point of the curve, and in a terminal a bar with the time left.

    On a signal, such as Ctrl-C, the run checkpoints and stops.
    """
    console = Console(stderr=True, highlight=False)
    bar = Progress(console=console, transient=True)
    task, shown = bar.add_task("training", total=budget), 0

    def watch(steps: int, curve: list[dict[str, float]]) -> None:
        nonlocal shown
        for point in curve[shown:]:
            line = f"{point['env_steps']:>11,} steps: return {point['return_mean']:.1f}"
            if "state_distance" in point:
                line += f", state distance {point['state_distance']:.3f}"
            console.print(line)
        shown = len(curve)
        bar.update(task, completed=steps)
        if also:
            also(steps, curve)
        stop.check()

    with stop_requests() as stop, bar if console.is_terminal else nullcontext():
        yield watch

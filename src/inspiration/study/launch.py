"""Running a stage's cells, on local workers or on SLURM."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from inspiration.runs.stopping import StopRequest, stop_requests
from inspiration.study.display import Display
from inspiration.study.graph import Graph
from inspiration.study.params import Params
from inspiration.study.plan import frozen_commit, snapshots
from inspiration.study.pool import Pool
from inspiration.study.store import Cell
from inspiration.study.worker import Orders

if TYPE_CHECKING:
    from inspiration.study.slurm.fleet import Fleet


def run_stage(stage: str, survey: Callable[[], Graph], params: Params, until: float = 1) -> Graph:
    """Try each unfinished cell of `stage` once, including those that others' results call for."""
    tried: set[str] = set()
    while True:
        graph = survey()
        (graph.store.path / stage).mkdir(parents=True, exist_ok=True)
        ready = {
            node.cell.key: replace(node.cell, until=until)
            for node in graph.nodes
            if node.stage == stage and node.cell and not node.record and node.cell.key not in tried
        }
        if not ready:
            return graph
        tried.update(ready)
        _launch(sorted(ready.values(), key=lambda cell: -cell.seconds), graph, params)


def _launch(cells: list[Cell], graph: Graph, params: Params) -> None:
    for cell in cells:
        if graph.store.failure(cell):
            graph.store.forget_attempt(cell)
    with (
        stop_requests() as stop,
        Display(cells, graph.store, params) as display,
        _crew(cells, graph, params, stop) as crew,
    ):
        while crew.busy():
            stop.check()
            display.refresh()
        stop.check()


def _crew(cells: list[Cell], graph: Graph, params: Params, stop: StopRequest) -> "Pool | Fleet":
    store = graph.store
    code = snapshots(store).absolute() / graph.plan.snapshot
    about = frozen_commit(store), params.device, params.checkpoint_seconds
    orders = Orders(str(store.path.absolute()), str(code), *about)
    if params.executor == "local":
        return Pool(cells, orders, params.slots(cells[0].kind, cells[0].stage), stop)
    from inspiration.study.slurm.fleet import Fleet  # submitit is slow to import

    return Fleet(cells, orders, params.slurm, store)

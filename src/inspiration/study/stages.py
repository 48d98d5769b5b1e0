"""The stages of `dvc.yaml` that do the work, and the survey behind `inspire status`."""

from pathlib import Path

from inspiration.errors import InputError
from inspiration.files import digest, write_text
from inspiration.study.claims import read_claims
from inspiration.study.code import PACKAGE, Sources
from inspiration.study.graph import Graph
from inspiration.study.params import read_params
from inspiration.study.plan import PLAN, ask_for_retry, freeze, frozen_plan, make_plan
from inspiration.study.scratch import link_to_scratch
from inspiration.study.spec import read_study
from inspiration.study.store import Store, read_note
from inspiration.study.tables import tables_folder, write_tables


def plan(root: Path, scale: str) -> None:
    """Check the configuration, and freeze it with the code."""
    params, store = read_params(root), Store.of(root, scale)
    study = read_study(root, scale, params.settings)
    report = _report_inputs(root)
    link_to_scratch(store, params)
    with store.sole_launcher():
        freeze(study, root, store, store.path)
        write_text(store.path / "report-code.txt", report)


def _report_inputs(root: Path) -> str:
    """DVC redraws the report when this changes."""
    templates = map(digest, sorted(PACKAGE.glob("report/templates/*")))
    claims = (name + claim.model_dump_json() for name, claim in read_claims(root).items())
    return "\n".join([Sources().fingerprint("inspiration.report.write"), *templates, *claims])


def work(root: Path, scale: str, stage: str) -> None:
    """Run the stage's missing cells. Failures are recorded, and the last stage reports them."""
    from inspiration.study.launch import run_stage

    store = Store.of(root, scale)
    with store.sole_launcher():
        frozen = frozen_plan(store.path)
        graph = run_stage(stage, lambda: Graph(frozen, store), read_params(root))
        if stage == "runs":
            write_tables(graph, tables_folder(root, scale))


def conclude(root: Path, scale: str) -> None:
    """Fail if the figures have holes, naming each cause."""
    store = Store.of(root, scale)
    graph = Graph(frozen_plan(store.path), store)
    if unfinished := [node for node in graph.nodes if not node.record]:
        ask_for_retry(store)
        causes = graph.problems() or [f"{node.label}: not run" for node in unfinished]
        raise InputError("\n  ".join(["the figures have holes; `dvc repro` retries them", *causes]))


def describe(root: Path, scale: str | None) -> str:
    from rich.filesize import decimal

    from inspiration.study.progress import STATES, tally

    params = read_params(root)
    graph = survey(root, scale or params.scale)
    found, workers = tally(graph, params), params.slots("vector", "runs")
    where = f"{workers} worker{'s' * (workers > 1)}"
    if params.executor == "slurm":
        where = "SLURM without waiting in its queue"
    rows = [[graph.plan.study.name, *STATES]]
    rows += [[stage, *(str(n[state]) for state in STATES)] for stage, n in found.counts.items()]
    width = max(12, len(rows[0][0]))
    lines = [f"{row[0]:<{width}}" + "".join(f"{cell:>9}" for cell in row[1:]) for row in rows]
    lines += [
        f"time left: about {found.time_left} on {where}, "
        f"or {found.core_hours_left:,.1f} core-hours",
        f"disk when complete: about {decimal(found.bytes)}, and as much again in DVC's cache",
    ]
    return "\n".join([*lines, *graph.problems()])


def survey(root: Path, scale: str) -> Graph:
    """The pipeline that is running, or else the one that `dvc repro` would start."""
    store = Store.of(root, scale)
    frozen = frozen_plan(store.path) if read_note(store.path / PLAN) else None
    if frozen and store.is_locked("launcher"):
        return Graph(frozen, store)
    study, sources = read_study(root, scale, read_params(root).settings), Sources()
    # Checking a plan anew means starting every simulator.
    if frozen and frozen.holds_for(study, sources):
        return Graph(frozen, store)
    return Graph(make_plan(study, root, sources), store)

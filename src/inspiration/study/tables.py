"""The tidy tables that git tracks and that reports are drawn from. See docs/formats.md."""

import json
from pathlib import Path
from typing import Any

from inspiration.files import atomic, write_csv, write_json, write_text
from inspiration.study.graph import Graph, Node
from inspiration.study.grid import RunId

FORMAT_VERSION = SEARCH_FORMAT_VERSION = 1
MANIFEST, RUNS, CURVES, REFERENCES = "manifest.json", "runs.csv", "curves.csv", "references.csv"
SETTINGS, FILMS = "settings.jsonl", "films"
CURVED = ("return_mean", "state_distance", "reward_drift")


def tables_folder(root: Path, scale: str) -> Path:
    return root / "results" / scale / "tables"


def searches_folder(root: Path) -> Path:
    return root / "results" / "tuning"


def normalise(graph: Graph, run: RunId, value: float | None) -> float | None:
    """(return - random) / (expert - random), if all three are known."""
    name = graph.plan.study.tasks[run.task].expert
    ends = graph.demos[name, run.expert], graph.actions[run.task, run.expert]
    expert, random = (node.result.get("return_mean") for node in ends)
    if value is None or expert is None or random is None or expert == random:
        return None
    return (value - random) / (expert - random)


def write_tables(graph: Graph, folder: Path) -> None:
    """Every planned run has a row, whether it finished or not."""
    study, runs, curves, references = graph.plan.study, [], [], []
    for run, node in graph.runs.items():
        score = normalise(graph, run, node.result.get("return_mean"))
        runs.append({**run._asdict(), "status": node.state, "score": score, **_columns(node)})
        if node.cell and node.record:
            for point in graph.store.curve(node.cell):
                values = {k: float(v) for k, v in point.items() if k in CURVED and v}
                curves.append({**run._asdict(), "env_steps": int(point["env_steps"]), **values})
    for (task, rank), random in graph.actions.items():
        expert = study.tasks[task].expert
        training = graph.experts.get((expert, rank))
        origin = {}
        if training and training.cell and training.record:
            origin = {
                "seed": training.cell.config["seed"],
                "env_steps": training.result["env_steps"],
            }
        for name, node, more in (
            ("expert", graph.demos[expert, rank], origin),
            ("random", random, {}),
        ):
            references.append(
                {"task": task, "expert": rank, "policy": name, **more, **_columns(node)}
            )

    write_csv(folder / RUNS, runs, [*RunId._fields, "status", "score", "return_mean"])
    write_csv(folder / CURVES, curves, [*RunId._fields, "env_steps", "return_mean"])
    write_csv(folder / REFERENCES, references, ["task", "expert", "policy", "return_mean"])
    write_text(folder / SETTINGS, _settings(graph))
    manifest = {
        "format_version": FORMAT_VERSION,
        "plan": study.model_dump(mode="json"),
        "code": graph.plan.code,
        "problems": graph.problems(),
        "films": _copy_films(graph, folder / FILMS),
    }
    write_json(folder / MANIFEST, manifest)


def _settings(graph: Graph) -> str:
    """A line for each group of runs that differ only in their expert and seed."""
    groups: dict[tuple, list[RunId]] = {}
    for run in graph.runs:
        groups.setdefault(run[:-2], []).append(run)
    lines = []
    for place, (first, *_) in groups.items():
        config = graph.plan.runs[first].model_dump(mode="json", exclude={"seed"})
        lines.append(dict(zip(RunId._fields, place, strict=False)) | {"config": config})
    return "".join(json.dumps(line) + "\n" for line in lines)


def _copy_films(graph: Graph, folder: Path) -> list[dict[str, Any]]:
    """Return the runs that they show."""
    shown = []
    for run, node in graph.films.items():
        if node.cell and node.record:
            with atomic(folder / f"{run.task}.gif") as file:
                file.write((graph.store.directory(node.cell) / "film.gif").read_bytes())
            shown.append(run._asdict())
    return shown


def _columns(node: Node) -> dict[str, Any]:
    result = {name: value for name, value in node.result.items() if name != "format_version"}
    return {
        "key": node.cell.key if node.cell else None,
        "commit": node.record["commit"] if node.record else None,
        **result,
    }

"""Everything that `inspire report` writes."""

from pathlib import Path

from inspiration.errors import InputError, unknown
from inspiration.files import write_json, write_text
from inspiration.report import figures, summary
from inspiration.report.results import Results
from inspiration.study.tables import MANIFEST, tables_folder


def scales_with_tables(root: Path) -> list[str]:
    found = sorted(path.parents[1].name for path in root.glob(f"results/*/tables/{MANIFEST}"))
    if not found:
        raise InputError(f"{root / 'results'}: holds no tables; run `dvc repro` first")
    return found


def write_report(root: Path, scale: str) -> tuple[Results, list[Path]]:
    """Draw one scale's figures and summary from its tables alone."""
    if scale not in (known := scales_with_tables(root)):
        raise InputError(f"{root / 'results'}: {unknown('scale', scale, known)}")
    tables = tables_folder(root, scale)
    results, folder = Results.read(tables), tables.with_name("figures")
    write_text(folder / "summary.md", summary.markdown(results))
    write_json(tables.with_name("metrics.json"), summary.metrics(results))
    return results, [*figures.draw(results, folder), folder / "summary.md"]

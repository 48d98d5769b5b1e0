"""Everything that `inspire report` writes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from inspiration.errors import InputError, unknown
from inspiration.files import write_json, write_text
from inspiration.report import comparisons, figures, markup, page, sheets, summary
from inspiration.report.results import Results
from inspiration.report.verdicts import Verdict, judge
from inspiration.study.claims import read_claims
from inspiration.study.tables import MANIFEST, tables_folder

OPTIONAL = re.compile(
    r"(figure\d+(_demos|_distance)?|methods|trunks|drift)\.(png|pdf)|verdicts\.(md|tex|csv)"
)


def scales_with_tables(root: Path) -> list[str]:
    found = sorted(path.parents[1].name for path in root.glob(f"results/*/tables/{MANIFEST}"))
    if not found:
        raise InputError(f"{root / 'results'}: holds no tables; run `dvc repro` first")
    return found


def write_report(root: Path, scale: str) -> tuple[Results, list[Path]]:
    """Write one scale's report, from its tables and the study's claims alone."""
    if scale not in (known := scales_with_tables(root)):
        raise InputError(f"{root / 'results'}: {unknown('scale', scale, known)}")
    claims, tables = read_claims(root), tables_folder(root, scale)
    results, folder = Results.read(tables), tables.with_name("figures")
    means, verdicts = summary.summarise(results), judge(claims, results.runs)
    write_json(tables.with_name("metrics.json"), summary.metrics(means))
    scored, judged = sheets.of_scores(results, means), sheets.of_verdicts(results, claims, verdicts)
    drawn = [*figures.draw(results, folder), *comparisons.draw(results, folder)]

    def forms(name: str, title: str, key: str, found: list[sheets.Sheet]) -> dict[str, str]:
        text = markup.markdown(f"{title} at the scale {scale}", [key, *results.notes], found)
        return {f"{name}.md": text, f"{name}.tex": markup.latex(results.notes, found)}

    texts = forms("summary", "Final scores", sheets.SCORES_KEY, scored)
    texts["summary.csv"] = _csv(means.drop(columns="scores"))
    if claims:
        texts |= forms("verdicts", "Verdicts", sheets.VERDICTS_KEY, judged)
        texts["verdicts.csv"] = _csv(pd.DataFrame(_findings(verdicts)))
    for name, text in texts.items():
        write_text(folder / name, text)
    # The page holds a copy of every figure and film, so it lies apart from what git tracks.
    write_text(html := tables.with_name("report.html"), page.html(results, judged, scored, drawn))
    written = [*drawn, *(folder / name for name in texts), html]
    for path in folder.iterdir():  # of a figure or claims that the study has dropped
        if OPTIONAL.fullmatch(path.name) and path.stem not in {kept.stem for kept in written}:
            path.unlink()
    return results, written


def _findings(verdicts: list[Verdict]) -> Iterator[dict[str, Any]]:
    for claim, learner, env, verdict, findings in verdicts:
        row = {"claim": claim, "learner": learner, "env": env, "verdict": verdict}
        if not findings:
            yield row
        for rule, found, outcome in findings:
            yield row | {"rule": sheets.describe(rule), **found._asdict(), "outcome": outcome}


def _csv(table: pd.DataFrame) -> str:
    """It holds checked names alone, and no titles, which a spreadsheet might take for formulas."""
    return table.to_csv(index=False, float_format="%.6g", lineterminator="\n")

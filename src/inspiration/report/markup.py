"""Sheets as Markdown and as LaTeX. Users' text stays text in both."""

import re
from collections.abc import Iterable

from inspiration.report.sheets import Sheet

LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # or the line break before them would take them
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "→": r"$\rightarrow$",
    "−": "$-$",
}


def markdown(title: str, notes: list[str], sheets: Iterable[Sheet]) -> str:
    blocks = [f"# {_as_markdown(title)}", *map(_as_markdown, notes)]
    for sheet in sheets:
        blocks += [f"## {_as_markdown(sheet.title)}", _as_markdown(sheet.about)]
        if sheet.columns:
            table = [sheet.columns, ["---"] * len(sheet.columns), *sheet.rows]
            blocks.append("\n".join(f"| {' | '.join(map(_as_markdown, row))} |" for row in table))
    return "\n\n".join(blocks) + "\n"


def latex(notes: list[str], sheets: Iterable[Sheet]) -> str:
    lines = [r"% Needs \usepackage{booktabs, graphicx}."]
    for sheet in filter(lambda sheet: sheet.columns, sheets):
        head, *body = (
            " & ".join(map(_as_latex, row)) + r" \\" for row in [sheet.columns, *sheet.rows]
        )
        about = " ".join([sheet.title.removesuffix(".") + ".", sheet.about, *notes])
        lines += [
            "",
            r"\begin{table*}\centering",
            rf"\caption{{{_as_latex(about)}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * len(sheet.columns)}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}\end{table*}",
        ]
    return "\n".join(lines) + "\n"


def _as_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#])", r"\\\1", " ".join(text.split()))


def _as_latex(text: str) -> str:
    signed = re.sub(r"(?<![\w.])-(?=\d)", "−", " ".join(text.split()))
    return signed.translate(str.maketrans(LATEX))

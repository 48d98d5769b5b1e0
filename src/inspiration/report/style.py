"""How every figure looks, and how it is saved."""

import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from inspiration.files import atomic

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = {
    "guided": "#882255",
    "basic": "#0072B2",
    "preferential": "#D55E00",
    "soft-preferential": "#009E73",
    "gaifo": "#CC79A7",
    "bco": "#E69F00",
    "gail": "#56B4E9",
    "bc": "#000000",
    "constant": "#7F7F7F",
    "true-reward": "#BBBBBB",
}
SPARE_COLOURS = ["#999933", "#332288", "#44AA99"]  # Paul Tol's
REFERENCE_DASHES = {"expert": (0, (5, 2)), "random": (0, (1, 1.5))}
STYLE: dict[Any, Any] = {
    "figure.dpi": 170,
    "font.size": 9.6,
    "axes.titlesize": "medium",
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 8.8),
    "lines.linewidth": 1.2,
    "font.family": "DejaVu Sans",  # it comes with Matplotlib, so every machine draws alike
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,
}


def colours_of(arms: Iterable[str]) -> dict[str, str]:
    """In the order of the legend. A user's own arms take the spare colours."""
    arms = set(arms)
    others = enumerate(sorted(arms - COLOURS.keys()))
    ours = {arm: colour for arm, colour in COLOURS.items() if arm in arms}
    return ours | {arm: SPARE_COLOURS[i % len(SPARE_COLOURS)] for i, arm in others}


def caption(figure: Figure, notes: Iterable[str]) -> None:
    """The last touch: after it, one layout serves both formats."""
    figure.supxlabel(
        textwrap.fill(" ".join(notes), int(15 * figure.get_figwidth())),
        fontsize="small",
        color="0.3",
    )
    ConstrainedLayoutEngine().execute(figure)
    figure.set_layout_engine("none")


def save(figure: Figure, path: Path) -> None:
    """As PNG and PDF, with nothing in them that differs from one drawing to the next."""
    for kind, metadata in ("png", {"Software": None}), ("pdf", {"CreationDate": None}):
        with atomic(path.with_suffix(f".{kind}")) as file:
            figure.savefig(file, format=kind, metadata=metadata)

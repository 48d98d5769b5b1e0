"""`inspire report`: each scale and search, on a core of its own."""

import operator
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from inspiration.report.search import draw_search, searches_with_tables
from inspiration.report.write import scales_with_tables, write_report
from inspiration.study.params import allotted_cores


def redraw(root: Path, scales: Sequence[str]) -> Iterator[object]:
    """Yield what to tell the user. Without `scales`, draw all that have tables."""
    jobs: list[Callable[[], object]] = [
        partial(_scale, root, scale) for scale in dict.fromkeys(scales or scales_with_tables(root))
    ]
    jobs += [partial(draw_search, root, name) for name in searches_with_tables(root) if not scales]
    if len(jobs) == 1:
        yield jobs[0]()
        return
    with ProcessPoolExecutor(min(len(jobs), allotted_cores())) as pool:
        yield from pool.map(operator.call, jobs)


def _scale(root: Path, scale: str) -> str:
    results, paths = write_report(root, scale)
    return "\n".join([*map(str, paths), *(f"{scale}: {note}" for note in results.notes)])

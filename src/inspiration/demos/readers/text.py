"""CSV, as programs and spreadsheets save it."""

import bisect
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from inspiration.demos.format import Demonstrations, check_size
from inspiration.demos.readers.layout import Layout, find_layout
from inspiration.demos.readers.rows import role
from inspiration.demos.readers.table import from_columns, is_read
from inspiration.errors import InputError

BLOCK_BYTES = 2**22
SPELLINGS = {"true": "1", "false": "0", "−": "-"}
THOUSANDS = r"^[-+]?[1-9]\d{0,2}(,\d{3})+$"


def read_text(path: Path) -> Demonstrations:
    check_size(path.stat().st_size)
    return _Table(find_layout(path)).read(path)


class _Table:
    """It is read a block at a time, so the text is never all in memory."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._labels: dict[str | None, float] = {None: np.nan}  # a number for each episode's
        self._marks: dict[str, int] = {}  # a row that has each decimal mark
        self._only_thousands = layout.delimiter == ","
        self._spaces: list[int] = []  # for each line of only spaces, the rows before it
        self._ragged = ""

    def read(self, path: Path) -> Demonstrations:
        names = self._layout.names
        blocks: dict[int, list[np.ndarray]] = {i: [] for i, n in enumerate(names) if is_read(n)}
        filled, count = [], 0
        try:
            for batch in self._open(path):
                cells = [_trimmed(column) for column in batch.columns]
                filled.append(np.any([c.is_valid().to_numpy(False) for c in cells], 0))
                for i, found in blocks.items():
                    found.append(self._numbers(i, cells[i], count))
                count += batch.num_rows
        except pa.ArrowInvalid as error:
            raise InputError(self._ragged or f"cannot be read as CSV ({error})") from error
        self._check_marks()
        kept = np.flatnonzero(np.concatenate(filled))
        self._check_blank_rows(kept)
        columns = []
        for i in list(blocks):
            values = np.concatenate(blocks.pop(i))[kept]
            if names[i] or not np.isnan(values).all():  # a sheet's empty columns are saved too
                columns.append((names[i], values))
        return from_columns(columns, lambda row: self._line(kept[row]))

    def _open(self, path: Path) -> csv.CSVStreamingReader:
        layout = self._layout
        keys = [str(i) for i in range(len(layout.names))]
        size = max(BLOCK_BYTES, 64 * layout.widest_line)
        return csv.open_csv(
            pa.OSFile(str(path)),
            csv.ReadOptions(
                use_threads=False, block_size=size, skip_rows=layout.skipped, column_names=keys
            ),
            csv.ParseOptions(
                delimiter=layout.delimiter,
                ignore_empty_lines=False,
                invalid_row_handler=self._misfit,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
        )

    def _misfit(self, row: csv.InvalidRow) -> str:
        if not row.text.strip(f" \t{self._layout.delimiter}"):
            self._spaces.append(row.number - 1 - self._layout.skipped - len(self._spaces))
            return "skip"
        self._ragged = (
            f"line {row.number} has {row.actual_columns} cells, and the others "
            f"{row.expected_columns}; mend it, or export the file again if it was cut short"
        )
        return "error"

    def _line(self, row: int) -> str:
        return f"line {1 + self._layout.skipped + row + bisect.bisect(self._spaces, row)}"

    def _numbers(self, column: int, cells: pa.Array, before: int) -> np.ndarray:
        name = self._layout.names[column]
        kind = None if name is None else role(name)
        if kind == "episode":
            coded = cells.dictionary_encode("encode")
            labels = (label and label.casefold() for label in coded.dictionary.to_pylist())
            codes = [self._labels.setdefault(label, len(self._labels)) for label in labels]
            return np.array(codes, float)[coded.indices.to_numpy()]
        for mark in ".,":
            if (row := pc.index(pc.match_substring(cells, mark), True).as_py()) >= 0:
                self._marks.setdefault(mark, before + row)
        if "," in self._marks:
            if self._only_thousands:
                commas = cells.filter(pc.match_substring(cells, ","))
                grouped = pc.all(pc.match_substring_regex(commas, THOUSANDS), min_count=0)
                self._only_thousands = grouped.as_py()
            cells = pc.replace_substring(cells, ",", ".")
        if (values := _parse(cells)) is None:
            cells = pc.utf8_lower(cells)
            for word, number in SPELLINGS.items():
                cells = pc.replace_substring(cells, word, number)
            values = _parse(cells)
        if values is not None:
            return values
        if kind == "index":
            return before + np.arange(len(cells), dtype=float)
        self._check_marks()
        row = bisect.bisect(range(len(cells)), False, key=lambda i: _parse(cells[: i + 1]) is None)
        raise InputError(
            f"{self._line(before + row)}, column {name or column + 1!r} is "
            f"{cells[row].as_py()[:40]!r}, not a number; mend it, or delete the column"
        )

    def _check_marks(self) -> None:
        lines = {mark: self._line(row) for mark, row in self._marks.items()}
        if len(lines) > 1:
            raise InputError(
                f"{lines['.']} has a point in a number and {lines[',']} a comma, so either may "
                "group thousands; use one decimal mark, and no grouping"
            )
        if "," in lines and self._only_thousands:
            raise InputError(
                f"{lines[',']}: the comma in a number may be decimal or group thousands; "
                "use decimal points, and no grouping"
            )

    def _check_blank_rows(self, kept: np.ndarray) -> None:
        gaps = np.diff(kept) > 1
        gaps[[i - 1 for i in kept.searchsorted(self._spaces) if 0 < i < len(kept)]] = True
        roles = {role(name) for name in self._layout.names if name is not None}
        told = roles & {"episode", "step", "index", "terminated", "truncated", "done"}
        if gaps.any() and not gaps.all() and not told:
            raise InputError(
                f"the blank line after {self._line(kept[gaps.argmax()])} may or may not end an "
                "episode; add an `episode` column, or delete the blank lines"
            )


def _trimmed(cells: pa.Array) -> pa.Array:
    """With null for a blank."""
    cells = pc.ascii_trim_whitespace(cells)
    return pc.if_else(pc.equal(cells, ""), None, cells)


def _parse(cells: pa.Array) -> np.ndarray | None:
    try:
        return cells.cast(pa.float64()).to_numpy(False)
    except pa.ArrowInvalid:
        return None

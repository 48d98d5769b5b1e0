"""Finding the table in a CSV file: its delimiter, its header, and the lines above them."""

import csv
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from inspiration.demos.readers.rows import role
from inspiration.errors import InputError

SAMPLE_LINES, SAMPLE_CHARACTERS = 200, 2**22
# A comma inside a number is no delimiter where one of the first two divides the numbers.
DELIMITERS = ";\t, "
NUMBER = re.compile(r"[-+−]?([\d.,]*\d[\d.,]*(e[-+]?\d+)?|nan|inf)|true|false", re.IGNORECASE)


class Layout(NamedTuple):
    delimiter: str
    skipped: int  # lines before the first of numbers
    names: list[str | None]  # None: there is no header
    widest_line: int


def find_layout(path: Path) -> Layout:
    lines: list[str] = []
    size = 0
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while len(lines) < SAMPLE_LINES and (line := file.readline(SAMPLE_CHARACTERS)):
            lines.append(line.rstrip("\n"))
            if (size := size + len(line)) > SAMPLE_CHARACTERS and len(lines) > 3:
                break
    if any("\0" in line for line in lines):
        raise InputError("is not UTF-8 text; save it as CSV UTF-8")
    for delimiter in DELIMITERS:
        rows = [_cells(line, delimiter) for line in lines]
        widths = Counter(len(row) for row in rows if _numbers(row))
        if widths and (width := widths.most_common(1)[0][0]) > 1:
            break
    else:
        delimiter, width, rows = ";", 1, [_cells(line, ";") for line in lines]
    typical = Counter(n for row in rows if (n := _numbers(row))).most_common(1)
    if not typical:
        raise InputError("has no rows of numbers; give it one state a row")
    first = next(i for i, row in enumerate(rows) if 2 * _numbers(row) > typical[0][0])
    for i in reversed(range(first)):  # the first state's row may have many blanks
        if _numbers(rows[i]) < sum(map(bool, rows[i])):
            break
        first = i if any(rows[i]) and len(rows[i]) == width else first
    while first < len(rows) and _is_header(rows[first], rows[first + 1 :]):
        first += 1
    if first == len(rows):
        raise InputError("has a header, and no rows of numbers under it")
    names = _names(rows[:first], rows[first:], width, delimiter)
    return Layout(delimiter, first, names, max(map(len, lines)))


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter), [])]
    except csv.Error:  # too long for one cell, so this is not its delimiter
        return []


def _numbers(row: list[str]) -> int:
    return sum(bool(NUMBER.fullmatch(cell)) for cell in row)


def _is_header(row: list[str], later: list[list[str]]) -> bool:
    """pandas names a bare array's columns 0, 1, 2 and so on."""
    numbers = [cell for cell in row if NUMBER.fullmatch(cell)]
    if not any(row) or not numbers or numbers != [str(i) for i in range(len(numbers))]:
        return False
    if any(role(cell) not in (None, "index") for cell in row) or not row[0]:
        return True
    fractions = any("." in cell or "," in cell for other in later for cell in other)
    if len(numbers) < len(row) or len(numbers) == 1:
        return False
    if not fractions and len(numbers) > 2:
        raise InputError(
            f"its first row, {','.join(row)}, may be a header or a state; put names above it"
        )
    return fractions


def _names(
    above: list[list[str]], body: list[list[str]], width: int, delimiter: str
) -> list[str | None]:
    """The header is the line above that names the columns. Titles and units may surround it."""
    filled = Counter(sum(map(bool, row)) for row in body if any(row)).most_common(1)[0][0]
    above = [[row[0].lstrip("# "), *row[1:]] for row in above if any(row)]
    if delimiter == " ":  # np.savetxt puts "# " before it
        above = [row[1:] if len(row) > width and not row[0] else row for row in above]
    headers = [row for row in above if sum(map(bool, row)) >= max(filled - 1, min(filled, 2))]
    if filled == 2:  # an index and one column
        headers += [row for row in above if len(row) == 2 and not row[0]]
    telling = [row for row in headers if any(cell and role(cell) for cell in row)]
    if not headers:
        if above and len(above[-1]) == 1 and width == 2 and delimiter == ",":
            raise InputError(
                f"{above[-1][0]!r} may be a title over two columns, or the name of one with "
                "decimal commas; name each column, or use decimal points"
            )
        return [None] * width
    names: list[str | None] = list((telling or headers)[-1])
    if len(names) == width - 1 == filled - 1:  # R leaves out the index's name
        names.insert(0, "")
    if any(names[width:]):
        raise InputError(f"its header names {len(names)} columns, and its rows have {width}")
    return (names + [""] * width)[:width]

"""Writing files whole or not at all, and reading the project's own JSON."""

import csv
import hashlib
import io
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from inspiration.errors import InputError, naming


@contextmanager
def atomic(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that replaces `path` only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def discard_drafts(folder: Path) -> None:
    """Delete what killed writers left. Nobody else may be writing there."""
    for draft in folder.glob(".*.tmp"):
        draft.unlink()


def write_text(path: Path, text: str) -> None:
    with atomic(path) as file:
        file.write(text.encode())


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2) + "\n")


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]], first: Sequence[str] = ()) -> None:
    """Write the columns `first`, then every other that a row has. Floats keep six figures."""
    text = io.StringIO()
    columns = dict.fromkeys([*first, *(name for row in rows for name in row)])
    writer = csv.DictWriter(text, list(columns), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({k: f"{v:.6g}" if isinstance(v, float) else v for k, v in row.items()})
    write_text(path, text.getvalue())


def read_csv(path: Path) -> list[dict[str, str]]:
    """The rows that were written to their end."""
    with naming(path):
        text = path.read_bytes().rpartition(b"\n")[0].decode()
    return list(csv.DictReader(io.StringIO(text)))


def read_json(path: Path) -> Any:
    with naming(path):
        try:
            return json.loads(path.read_bytes())
        except ValueError as error:
            raise InputError(f"not valid JSON: {error}") from error


def read_versioned(path: Path, supported: int) -> dict[str, Any]:
    """Read a JSON object that carries a `format_version`."""
    content = read_json(path)
    with naming(path):
        check_version(
            content.get("format_version") if isinstance(content, dict) else None, supported
        )
    return content


def check_version(found: object, supported: int) -> None:
    if found is None:
        raise InputError("has no format_version, so Inspiration did not write it")
    if found not in range(1, supported + 1):
        raise InputError(
            f"has format version {found}, and this release reads up to {supported}; "
            "upgrade Inspiration"
        )


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

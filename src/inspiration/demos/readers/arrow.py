"""Parquet files and Hugging Face `datasets` directories, with a state or an episode in each row."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from inspiration.demos.format import Demonstrations, check_size
from inspiration.demos.readers.rows import Rows, role
from inspiration.demos.readers.table import from_columns, is_read
from inspiration.errors import InputError, naming
from inspiration.files import read_json


def read_parquet(paths: list[Path]) -> Demonstrations:
    with _reading():
        files = [pq.ParquetFile(path) for path in paths]
        groups = (f.metadata.row_group(i) for f in files for i in range(f.num_row_groups))
        chunks = (group.column(i) for group in groups for i in range(group.num_columns))
        check_size(sum(4 * chunk.num_values for chunk in chunks))
        wanted = [name for name in files[0].schema_arrow.names if is_read(name)]
        return _from_table(pa.concat_tables(file.read(wanted) for file in files))


def read_dataset(folder: Path) -> Demonstrations:
    """What `save_to_disk` writes, or a copy of a dataset from the Hub."""
    if (folder / "dataset_dict.json").is_file():
        splits = sorted(path.parent.name for path in folder.glob("*/state.json"))
        if len(splits) != 1:
            raise InputError(f"has the splits {', '.join(splits)}; name the directory of one")
        folder /= splits[0]
    if not (folder / "state.json").is_file():
        if shards := sorted(folder.glob("data/*.parquet")):
            if len(splits := sorted({path.name.partition("-")[0] for path in shards})) > 1:
                raise InputError(f"has the splits {', '.join(splits)}; name the file of one")
            return read_parquet(shards)
        raise InputError(
            "is neither a Minari dataset (data/metadata.json) nor a Hugging Face one (state.json); "
            "name one of those, or a file"
        )
    try:
        names = [entry["filename"] for entry in read_json(folder / "state.json")["_data_files"]]
    except (KeyError, TypeError) as error:
        raise InputError("state.json lists no `_data_files`; save the dataset again") from error
    tables = []
    for name in names:
        with naming(name), _reading():
            tables.append(pa.ipc.open_stream(pa.memory_map(str(folder / name))).read_all())
    with _reading():
        table = pa.concat_tables(tables)
        table = table.select([name for name in table.column_names if is_read(name)])
        check_size(table.nbytes)
        return _from_table(table)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        if getattr(error, "errno", None):  # the system's own, such as a missing file
            raise
        raise InputError(f"is damaged or cut short ({error}); copy or export it again") from error


def _from_table(table: pa.Table) -> Demonstrations:
    if not table.num_rows:
        raise InputError("has no rows; record or export it again")
    if {"obs", "acts", "terminal"} <= set(table.column_names) and _is_list(table["acts"].type):
        states, steps = (pc.list_value_length(table[name]).to_numpy() for name in ("obs", "acts"))
        if (states == steps + 1).all():
            return _from_episodes(table, states)
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    columns = []
    for name, values in zip(table.column_names, table.columns, strict=True):
        if role(name) == "index" and not pa.types.is_integer(values.type):
            continue
        if role(name) == "episode":
            values = values.combine_chunks().dictionary_encode().indices
        columns.append((name, _numbers(name, values)))
    return from_columns(columns, "row {}".format)


def _from_episodes(table: pa.Table, lengths: np.ndarray) -> Demonstrations:
    """`imitation`'s layout. Its `terminal` is true at a time limit too."""
    steps = {
        str(role(name)): _numbers(name, pc.list_flatten(table[name]))
        for name in ("acts", "rews")
        if name in table.column_names
    }
    if not (flags := _numbers("terminal", table["terminal"])).any():
        steps["terminated"] = flags
    return Rows(_numbers("obs", pc.list_flatten(table["obs"])), steps).demonstrations(lengths)


def _is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _numbers(name: str, values: pa.ChunkedArray) -> np.ndarray:
    """[rows, ...], with NaN for a null."""
    given, shape = values.is_valid().to_numpy(zero_copy_only=False), list[int]()
    values = values.drop_null() if values.null_count else values
    while _is_list(values.type):
        sizes = pc.unique(pc.list_value_length(values)).to_pylist()
        if len(sizes) > 1:
            raise InputError(f"column {name!r} has lists of the lengths {sizes[:2]}; give it one")
        shape, values = [*shape, *sizes], pc.list_flatten(values)
    if pa.types.is_decimal(values.type) or pa.types.is_null(values.type):
        values = values.cast(pa.float64())
    array = values.to_numpy(zero_copy_only=False)
    if array.dtype.kind not in "biuf":
        raise InputError(f"column {name!r} holds {values.type}, not numbers; drop it")
    if given.all():
        return array.reshape(len(given), *shape)
    whole = np.full((len(given), *shape), np.nan)
    whole[given] = array.reshape(given.sum(), *shape)
    return whole

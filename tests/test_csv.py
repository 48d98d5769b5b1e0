"""A CSV file as people save it reads like a clean one, or is refused with the cause."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from inspiration import InputError, load_demos
from inspiration.demos.readers import text

STATES = [[0.5, -1.0], [1.25, 2e-7], [3.0, 4.5], [0.125, 6.0], [7.5, -8.25]]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("csv") / "d.CSV"

    def load(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_demos(path)

    return load


@settings(max_examples=400)
@given(
    delimiter=st.sampled_from([",", ";", "\t", ", "]),
    ending=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "cp1252"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    index=st.sampled_from([None, "", "Unnamed: 0", "index"]),
    title=st.sampled_from([None, "Runs of 3 März", "sep=;", "# arm 2"]),
    blank=st.sampled_from([None, "empty", "cells", "spaces"]),
    habits=st.sets(st.sampled_from(["commas", "quotes", "spare column", "last ending", "units"])),
)
def test_a_spreadsheets_habits_change_nothing(
    read, delimiter, ending, encoding, case, index, title, blank, habits
):
    rows = [[case(name) for name in ("episode", "x", "höhe")]]
    rows += [[str(1 + (i > 2)), *map(repr, state)] for i, state in enumerate(STATES)]
    if "commas" in habits and delimiter != ", ":
        rows = [[cell.replace(".", ",") for cell in row] for row in rows]
    if index is not None:
        rows = [[str(i - 1) if i else index, *row] for i, row in enumerate(rows)]
    if "units" in habits:
        rows.insert(1, [""] * (len(rows[0]) - 2) + ["m", "m/s"])
    quoted = ("quotes" in habits and delimiter != ", ") or (delimiter == "," and "commas" in habits)
    rows = [
        [f'"{c}"' if quoted else c for c in row] + [""] * ("spare column" in habits) for row in rows
    ]
    lines = [delimiter.join(row) for row in rows]
    gap = {"empty": "", "cells": delimiter * (len(rows[0]) - 1), "spaces": "  "}.get(blank)
    if blank:
        lines = [gap, *lines[:-3], gap, *lines[-3:], gap, gap]
    if title:
        lines.insert(0, title + (gap or ""))
    demos = read((ending.join(lines) + ending * ("last ending" in habits)).encode(encoding))
    assert_array_equal(demos.observations, STATES)
    assert demos.episode_lengths.tolist() == [3, 2]


def test_what_pandas_and_numpy_write(read, tmp_path):
    frame = pd.DataFrame(STATES)
    np.savetxt(tmp_path / "d.txt", STATES, header="x y")
    for content, lengths in [
        (frame.to_csv(), [5]),
        (frame.to_csv(index=False), [5]),
        (frame.to_csv(index=False, header=False), [5]),
        (frame.to_csv(sep=";", decimal=","), [5]),
        (frame.assign(episode=[0, 0, 0, 1, 1]).to_csv(index=False), [3, 2]),
        (frame.set_axis([0, 1, 2, 0, 1]).to_csv(), [3, 2]),
        (frame.assign(done=[False, False, True, False, False]).to_csv(index=False), [3, 2]),
        (frame.assign(Step=[1, 2, 3, 1, 2], timestamp="9:30").to_csv(index=False), [3, 2]),
        ((tmp_path / "d.txt").read_text(), [5]),
    ]:
        demos = read(content)
        assert_array_equal(demos.observations, STATES, content)
        assert demos.episode_lengths.tolist() == lengths


def test_one_column(read):
    for content in "state\n0\n4\n8\n", "0\n4\n8", ",cell\n0,0\n1,4\n2,8\n":
        assert read(content).observations.tolist() == [[0], [4], [8]]


def test_interleaved_episodes_are_put_in_order(read):
    demos = read("ep,t,x\nb,1,11\na,0,20\nb,0,10\na,1,21\nb,2,12\n")
    assert demos.observations.ravel().tolist() == [10, 11, 12, 20, 21]
    assert demos.episode_lengths.tolist() == [3, 2]


@pytest.mark.parametrize(
    "rows",
    [
        "1,0,5,FALSE\n2,1,6,TRUE\n3,,,\n4,1,7,FALSE\n5,,,",  # each step beside the state before
        "1,,,False\n2,0,5,False\n3,1,6,True\n4,,,False\n5,1,7,False",  # or beside the one after
    ],
)
def test_actions_rewards_and_endings(read, rows):
    demos = read(f"x,action,reward,terminated\n{rows}")
    assert demos.observations.ravel().tolist() == [1, 2, 3, 4, 5]
    assert demos.actions.tolist() == [0, 1, 1] and demos.returns.tolist() == [11, 7]
    assert demos.terminated.tolist() == [True, False]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x,y\n1,2\n3,nan\n5,6", "line 3, column 'y' is blank or NaN; fill"),
        ("Title\nep,y\n1,2\n\n \n1,\n1,6", "line 6, column 'y' is blank"),
        ("x,y\n1,2\n3,inf\n5,6", "line 3, column 'y' is infinite"),
        ("x,y\n1,2\n3,4\n5,#DIV/0!", "line 4, column 'y' is '#div/0!', not a number"),
        ("x,y,z\n1,2,oops\n3,4,5\n5,6,7", "line 2, column 'z' is 'oops'"),
        ("x,y\n1,2\n3,4\n5", "line 4 has 1 cells, and the others 2"),
        ("x,y,z\n1,2\n3,4,5\n6,7,8", "line 2 has 2 cells"),
        ("x;y\n1,5;2\n1.234;4", "line 3 has a point in a number and line 2 a comma"),
        ("x;y\n1.234,5;2\n1;4", "has a point in a number"),
        ('x,y\n"1,234",2\n3,4', "may be decimal or group thousands"),
        ("x\n0,5\n1,5\n", "may be a title over two columns"),
        ("x,y\n1,2\n3,4\n\n5,6\n7,8", "blank line after line 3 may or may not end an episode"),
        ("episode,x\n0,1\n0,2\n1,3\n1,4\n0,5\n0,6", "line 6: its episode came earlier too"),
        ("episode,x\n0,1\n,2\n1,3\n1,4", "line 3, column 'episode' is blank"),
        ("episode,x\n0,1\n0,2\n1,3", "line 4 is an episode of one state"),
        ("episode,step,x\n0,0,1\n0,1,2\n0,1,3", "line 4 has the episode and the step of line 3"),
        ("Episode,episode,x\n0,0,1\n0,0,2", "both give its episode"),
        ("x,action\n1,0\n2,\n3,1\n4,1", "line 3 lacks its actions"),
        ("0,1,2\n3,4,5\n6,7,8", "may be a header or a state"),
        ("x,y\n", "no rows of numbers"),
        ("episode,reward\n0,1\n0,2", "no column of states"),
        ("x,y\n1,2\n3,4".encode("utf-16"), "save it as CSV UTF-8"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(read, content, cause):
    with pytest.raises(InputError, match=rf"d\.CSV: .*{cause}"):
        read(content)


def test_a_file_of_many_blocks(read, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_BYTES", 1)
    lines = ["episode;x", *(f"run {i // 700};{i}" for i in range(3000)), "run 4;0,5"]
    demos = read("\n".join(lines))
    assert demos.observations.ravel().tolist() == [*range(3000), 0.5]
    assert demos.episode_lengths.tolist() == [700] * 4 + [201]
    with pytest.raises(InputError, match="line 3003, column 'x' is 'end'"):
        read("\n".join([*lines, "run 4;end"]))

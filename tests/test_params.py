"""A cluster's settings, and how cells are packed into its jobs."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inspiration import InputError
from inspiration.study.params import Resources, allotted_cores, read_params
from inspiration.study.slurm.submit import pack
from inspiration.study.store import Cell


def resources(text, kind="atari", stage="runs"):
    Path("params.yaml").write_text(f"scale: tiny\nslurm: {text}")
    return read_params(Path()).slurm.resources(kind, stage)


@pytest.mark.parametrize(
    ("time", "minutes"),
    [
        ("90", 90),
        ("30:01", 31),
        ("4:00:00", 240),
        ("2-0", 2880),
        ("1-2:30", 1590),
        ("'0-1:0:1'", 61),
    ],
)
def test_a_time_limit_means_what_it_does_to_sbatch(project, time, minutes):
    assert resources(f"{{default: {{time: {time} }}}}").time == minutes


def test_the_kind_of_task_and_then_the_stage_override_the_default(project):
    text = "{default: {qos: low, memory: 2 gb}, atari: {gpus: 1, qos: null}, demos: {gpus: 0}}"
    assert resources(text) == Resources(gpus=1, memory="2G")
    assert resources(text, stage="demos") == Resources(memory="2G")
    assert resources(text, kind="vector") == Resources(qos="low", memory="2G")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{default: {time: 4h}}", "default.time.*not minutes"),
        ("{default: {time: '4:00'}}", "is 4 minutes to SLURM"),
        ("{runs: {memory: 8}}", "runs.memory.*with a unit"),
        ('{atari: {account: "a\\nb"}}', "line break"),
        ("{atary: {}}", "did you mean 'atari'"),
    ],
)
def test_a_mistake_is_named(project, text, cause):
    with pytest.raises(InputError, match=f"params.yaml.*{cause}"):
        resources(text)


def test_workers_are_as_many_as_the_allocation_has_cores(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert allotted_cores() == 1


@given(st.lists(st.integers(1, 3000), max_size=40), st.integers(1, 4))
def test_packs_hold_each_cell_once_fill_their_cores_and_stay_short(seconds, cores):
    cells = [Cell("runs", "train", str(i), {}, {}, seconds=s) for i, s in enumerate(seconds)]
    packs = pack(cells, Resources(cores=cores, pack_minutes=10))
    assert [cell for one in packs for cell in one] == cells
    for one, following in zip(packs, [*packs[1:], None], strict=False):
        load = sum(cell.seconds for cell in one)
        assert len(one) <= cores or load <= 600 * cores
        assert not following or (len(one) >= cores and load + following[0].seconds > 600 * cores)

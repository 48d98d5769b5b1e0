import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from inspiration import Demonstrations, InputError, load_demos, train
from inspiration.demos import format

GOOD = {"observations": np.arange(10.0).reshape(5, 2), "episode_lengths": [2, 3]}
lengths = st.lists(st.integers(2, 9), min_size=1, max_size=6).map(np.array)


def demos_of(lengths):
    states = np.random.default_rng(0).normal(size=(lengths.sum(), 3))
    return Demonstrations(states, lengths, lengths > 4, lengths / 2, states[len(lengths) :])


@given(lengths=lengths)
def test_a_file_gives_back_what_was_saved(tmp_path_factory, lengths):
    path, demos = tmp_path_factory.mktemp("demos") / "d.npz", demos_of(lengths)
    demos.save(path)
    for name, array in vars(load_demos(path)).items():
        assert_array_equal(array, getattr(demos, name), strict=True)


@given(lengths, st.integers(1, 6))
def test_smaller_sets_are_nested_and_hold_states_alone(lengths, count):
    demos = demos_of(lengths)
    fewer = demos.states_only(count)
    assert fewer.actions is None and fewer.returns is None
    assert_array_equal(fewer.episode_lengths, lengths[:count])
    assert_array_equal(fewer.observations, demos.observations[: lengths[:count].sum()])


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_plain_numpy_writes_a_valid_file(tmp_path, save):
    save(tmp_path / "d.npz", **GOOD | {"episode_lengths": [2.0, 3.0], "notes": [{}]})
    assert load_demos(tmp_path / "d.npz").info()["transitions"] == 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"episode_lengths": [2, 2]}, "adds up to 4 states, but `observations` has 5"),
        ({"episode_lengths": [4, 1]}, "episode 1 has fewer than two states"),
        ({"episode_lengths": [2.5, 2.5]}, "whole number"),
        ({"episode_lengths": None, "sizes": [2, 3]}, "has no `episode_lengths`, and sizes may"),
        ({"observations": None}, "has no `observations`"),
        ({"observations": np.zeros((0, 2))}, "holds no states"),
        ({"observations": [[0, 0]] * 4 + [[0, np.nan]]}, r"`observations`\[4, 1\] is nan"),
        ({"observations": [["a"]] * 5}, "not numbers"),
        ({"observations": np.full((5, 2), {})}, "not a plain array"),
        ({"terminated": [True]}, "`terminated` has shape"),
        ({"actions": np.zeros((4, 1))}, "for 3 transitions"),
        ({"format_version": 2}, "format version 2.*upgrade"),
    ],
)
def test_a_bad_file_is_named(tmp_path, change, cause):
    np.savez(tmp_path / "d.npz", **{k: v for k, v in (GOOD | change).items() if v is not None})
    with pytest.raises(InputError, match=rf"d\.npz: .*{cause}"):
        load_demos(tmp_path / "d.npz")


@given(share=st.floats(0.01, 0.99))
def test_a_truncated_file_is_named(tmp_path_factory, share):
    np.savez(path := tmp_path_factory.mktemp("demos") / "d.npz", **GOOD)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=r"d\.npz: not an \.npz file, or a damaged one"):
        load_demos(path)


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(format, "MAX_BYTES", 10**5)
    zeros = {"observations": np.zeros((10**4, 2)), "episode_lengths": [10**4]}
    np.savez_compressed(tmp_path / "d.npz", **zeros)
    with pytest.raises(InputError, match="past the limit"):
        load_demos(tmp_path / "d.npz")


def test_demonstrations_can_be_made_from_lists():
    assert Demonstrations([[0, 1], [1, 2], [2, 3]], [3], terminated=[True]).transitions == 2


def test_third_party_hopper_states_teach_a_discrete_agent(tmp_path, third_party):
    demos = load_demos(third_party / "hopper_states.npz")
    assert (demos.episodes, demos.transitions, demos.actions) == (10, 9990, None)
    actions = str(third_party / "hopper_codebook.json")
    settings = {"actions": actions, "steps": 60_000, "eval": {"points": 1}}
    assert train("Hopper-v5", demos, out=tmp_path, **settings)["return_mean"] > 200  # random: 20

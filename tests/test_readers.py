"""Every format gives the same demonstrations, or a message that names the place and a remedy."""

import json
import pickle

import gymnasium
import minari
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_storage import MinariStorage
from numpy.testing import assert_allclose, assert_array_equal

from inspiration import Demonstrations, InputError, load_demos, save_demos
from inspiration.demos import format

STATES = np.arange(14.0).reshape(7, 2) / 4 - 1
EPISODES = STATES[:3], STATES[3:]
ACTIONS, REWARDS = np.array([0, 1, 1, 0, 2]), np.array([1.0, 2, 3, 4, 5])


def is_ours(demos):
    assert_array_equal(demos.observations, STATES)
    assert demos.episode_lengths.tolist() == [3, 4]
    return demos


def per_state(steps):
    return np.insert(steps, [2, 5], 9)


@pytest.mark.parametrize(
    "arrays",
    [
        {"arr_0": EPISODES[0], "arr_1": EPISODES[1]},
        {"episode_10": EPISODES[1], "episode_9": EPISODES[0]},
        {"states": STATES, "lengths": [3, 4]},
        {"obs": STATES, "episode": [7, 7, 7, 2, 2, 2, 2]},
        {"obs": STATES, "dones": [0, 0, 1, 0, 0, 0, 0]},
        {"observations": STATES, "terminals": np.arange(7) == 2, "timeouts": np.arange(7) == 6},
        {"observations/b": STATES[:, 1], "observations/a": STATES[:, 0], "lengths": [3, 4]},
        {"obs": STATES, "episode_starts": [1, 0, 0, 1, 0, 0, 0]},
        {"observations": STATES, "episode_lengths": [3, 4], "rewards": [1], "done": ["a"]},
    ],
    ids=lambda arrays: "+".join(arrays),
)
def test_the_ways_that_an_npz_marks_its_episodes(tmp_path, arrays):
    np.savez(tmp_path / "d.npz", **arrays)
    is_ours(load_demos(tmp_path / "d.npz"))


def test_imitations_npz_is_read_without_its_pickled_infos(tmp_path):
    steps = {"acts": ACTIONS, "rews": REWARDS, "infos": [{}] * 5}
    np.savez(tmp_path / "d.npz", obs=STATES, indices=[2], terminal=[True, True], **steps)
    demos = is_ours(load_demos(tmp_path / "d.npz"))
    assert demos.terminated is None  # its flag is true at a time limit too
    assert demos.returns.tolist() == [3, 12] and demos.actions.tolist() == ACTIONS.tolist()


def test_stable_baselines_pickled_starts_are_derived_from_the_returns(tmp_path):
    arrays = {"obs": STATES, "actions": per_state(ACTIONS)[:, None]}
    arrays["episode_starts"] = np.array([True, *[False] * 6], object)
    np.savez(tmp_path / "d.npz", rewards=per_state(REWARDS), episode_returns=[12, 21], **arrays)
    demos = is_ours(load_demos(tmp_path / "d.npz"))
    assert demos.actions.ravel().tolist() == ACTIONS.tolist() and demos.returns.tolist() == [12, 21]
    np.savez(tmp_path / "d.npz", rewards=[0, 1, 0, 0, 0, 1, 0], episode_returns=[1, 1], **arrays)
    with pytest.raises(InputError, match="needs pickle, and the rewards do not show"):
        load_demos(tmp_path / "d.npz")


@pytest.mark.parametrize(
    ("name", "episodes", "transitions", "width", "mean"),
    [
        ("cartpole_imitation", 57, 26_964, 4, 473.1),
        ("pendulum_imitation", 56, 11_200, 3, -189.4),
        ("hopper_sb2_10ep", 10, 9_990, 12, 3589.8),
    ],
)
def test_real_files(third_party, name, episodes, transitions, width, mean):
    info = load_demos(third_party / f"{name}.npz").info()
    assert (info["episodes"], info["transitions"]) == (episodes, transitions)
    assert info["observation_shape"] == [width] and info["has_actions"]
    assert info["return_mean"] == pytest.approx(mean, abs=0.06)


def test_no_transition_of_a_real_file_crosses_a_reset(third_party):
    demos = load_demos(third_party / "cartpole_imitation.npz")
    before, after = demos.observations[demos.starts], demos.observations[demos.starts + 1]
    assert_allclose(after[:, 0], before[:, 0] + 0.02 * before[:, 1], atol=1e-5)
    assert_array_equal(after[:, 1] > before[:, 1], demos.actions)


def test_a_bare_array_is_one_episode_or_several(tmp_path):
    for shape, shapes, lengths in [
        ((6, 2), (), [6]),
        ((2, 3, 2), (), [3, 3]),
        ((2, 3, 2), [(3, 2)], [2]),
        ((6,), (), [6]),
        ((2, 6), [()], [6, 6]),
    ]:
        np.save(tmp_path / "d.npy", np.zeros(shape))
        assert load_demos(tmp_path / "d.npy", shapes).episode_lengths.tolist() == lengths


def test_arrays_in_memory():
    is_ours(load_demos(list(EPISODES)))
    is_ours(load_demos([states.tolist() for states in EPISODES]))
    is_ours(load_demos([{"b": states[:, 1], "a": states[:, :1]} for states in EPISODES]))
    seen = [[{"a": {"x": x}, "b": y} for x, y in states] for states in EPISODES]
    assert is_ours(load_demos(seen)).column_names == ["a.x", "b"]
    assert load_demos(STATES.tolist(), [(2,)]).episodes == 1
    with pytest.raises(InputError, match=r"demos: episode 1 has shape \(4, 1\)"):
        load_demos([EPISODES[0], EPISODES[1][:, :1]])


def hugging_face(folder, table):
    """As `datasets.Dataset.save_to_disk` lays it out."""
    folder.mkdir(parents=True)
    (folder / "state.json").write_text(json.dumps({"_data_files": [{"filename": "data.arrow"}]}))
    with pa.ipc.new_stream(folder / "data.arrow", table.schema) as stream:
        stream.write(table)
    return folder


def test_imitations_dataset_directory(tmp_path):
    columns = {
        "obs": [states.tolist() for states in EPISODES],
        "acts": [[0, 1], [1, 0, 2]],
        "infos": [['{"py/reduce": []}'] * n for n in (2, 3)],
        "terminal": [True, True],
        "rews": [[1.0, 2], [3, 4, 5]],
    }
    demos = is_ours(load_demos(hugging_face(tmp_path / "d" / "train", pa.table(columns))))
    assert demos.returns.tolist() == [3, 12] and demos.actions.tolist() == ACTIONS.tolist()
    (tmp_path / "d" / "dataset_dict.json").write_text('{"splits": ["train"]}')
    is_ours(load_demos(tmp_path / "d"))


def test_parquet_with_plain_or_list_columns(tmp_path):
    frame = pd.DataFrame({"Episode": list("aaabbbb"), "x": STATES[:, 0], "y": STATES[:, 1]})
    frame.set_axis(list("pqrstuv")).to_parquet(tmp_path / "plain.parquet")
    assert is_ours(load_demos(tmp_path / "plain.parquet")).column_names == ["x", "y"]
    frame[["Episode"]].assign(obs=list(STATES)).to_parquet(tmp_path / "lists.parquet")
    is_ours(load_demos(tmp_path / "lists.parquet"))
    frame.assign(y=frame["y"].mask(frame.index == 4)).to_parquet(tmp_path / "gap.parquet")
    with pytest.raises(InputError, match=r"gap\.parquet: row 4, column 'y' is blank or NaN; fill"):
        load_demos(tmp_path / "gap.parquet")


@pytest.mark.parametrize("data_format", ["hdf5", "arrow"])
def test_a_minari_dataset_of_dictionaries(tmp_path, data_format):
    box = gymnasium.spaces.Box(-9, 9, (1,), np.float64)
    spaces = gymnasium.spaces.Dict(a=box, b=box), gymnasium.spaces.Discrete(3)
    storage = MinariStorage.new(tmp_path / "data", *spaces, data_format=data_format)
    for states, steps, ends in zip(EPISODES, (slice(2), slice(2, 5)), (False, True), strict=True):
        last = np.arange(len(states) - 1) == len(states) - 2
        seen = {"a": states[:, :1], "b": states[:, 1:]}
        flags = {"terminations": last & ends, "truncations": last & (not ends)}
        taken = {"actions": ACTIONS[steps], "rewards": REWARDS[steps]}
        storage.update_episodes([EpisodeBuffer(observations=seen, **taken, **flags)])
    demos = is_ours(load_demos(tmp_path))
    assert demos.column_names == ["a", "b"] and demos.terminated.tolist() == [False, True]
    assert demos.returns.tolist() == [3, 12]


@given(
    lengths=st.lists(st.integers(2, 6), min_size=1, max_size=4).map(np.array),
    kept=st.sets(st.sampled_from(["terminated", "returns", "actions", "rewards"])),
    name=st.sampled_from(["d.npz", "d.csv", "d.parquet", "d"]),
)
def test_converting_loses_nothing(tmp_path_factory, lengths, kept, name):
    normal, steps = np.random.default_rng(0).normal, lengths.sum() - len(lengths)
    extra = {"terminated": lengths > 3, "returns": lengths / 7, "rewards": normal(size=steps)}
    extra["actions"] = normal(size=(steps, 2))
    extra = {key: array for key, array in extra.items() if key in kept}
    demos = Demonstrations(normal(size=(lengths.sum(), 2)), lengths, column_names="xy", **extra)
    save_demos(demos, path := tmp_path_factory.mktemp("demos") / name)
    for key, value in vars(load_demos(path)).items():
        if not (key == "returns" and "returns" not in kept and "rewards" in kept):
            assert_array_equal(value, getattr(demos, key))


def test_minari_opens_what_we_write_and_images_stay_exact(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frames = np.random.default_rng(0).integers(256, size=(7, 40, 40, 3), dtype=np.uint8)
    save_demos(Demonstrations(frames, [3, 4], actions=ACTIONS), "my demos")
    dataset = minari.MinariDataset("my demos/data")
    assert (dataset.total_episodes, dataset.total_steps, dataset.spec.version) == (2, 5, 0)
    assert_array_equal(dataset[1].observations, frames[3:])
    assert_array_equal(load_demos("my demos").observations, frames)


def test_saving_never_overwrites_and_names_stay_text(tmp_path):
    demos = Demonstrations(STATES, [3, 4], column_names=["=1+1", "reward"])
    save_demos(demos, path := tmp_path / "d.csv")
    assert is_ours(load_demos(path)).column_names == ["state.=1+1", "state.reward"]
    with pytest.raises(InputError, match="is there already"):
        save_demos(EPISODES, path)
    assert load_demos(path).column_names[0] == "state.=1+1"


def test_no_file_can_run_code(tmp_path):
    class Marker:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    for name in "d.pkl", "d.npz", "d.npy":
        (tmp_path / name).write_bytes(pickle.dumps(Marker()))
    np.save(tmp_path / "objects.npy", np.array([Marker()]))
    (tmp_path / "evil.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "minari/data").mkdir(parents=True)
    spec = gymnasium.envs.registration.EnvSpec("E-v0", "evil:E").to_json()
    (tmp_path / "minari/data/metadata.json").write_text(json.dumps({"env_spec": spec}))
    for name in "d.pkl", "d.npz", "d.npy", "objects.npy", "minari":
        with pytest.MonkeyPatch.context() as patch, pytest.raises(InputError, match=name):
            patch.syspath_prepend(tmp_path)
            load_demos(tmp_path / name)
    assert not (tmp_path / "ran").exists()


def saved_everywhere(folder):
    demos = Demonstrations(np.random.default_rng(0).normal(size=(400, 3)), [400])
    for name in "d.npz", "d.csv", "d.parquet", "minari":
        save_demos(demos, folder / name)
    np.save(folder / "d.npy", demos.observations)
    hugging_face(folder / "hub", pa.table({"obs": demos.observations.tolist()}))
    files = {name: folder / name for name in ("d.npz", "d.csv", "d.parquet", "d.npy")}
    return files | {
        "minari": folder / "minari/data/main_data.hdf5",
        "hub": folder / "hub/data.arrow",
    }


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.9])
def test_an_empty_or_truncated_file_is_refused(tmp_path, share):
    for name, file in saved_everywhere(tmp_path).items():
        content = file.read_bytes()[: int(share * file.stat().st_size)]
        if name == "d.csv" and content:  # a cut within the last number cannot be seen
            content = content[: content.rindex(b"\n") + 5]
        file.write_bytes(content)
        with pytest.raises(InputError, match=rf"{name}: .*(again|np\.savez)"):
            load_demos(tmp_path / name)


def test_every_format_has_the_size_limit(tmp_path, monkeypatch):
    names = saved_everywhere(tmp_path)
    monkeypatch.setattr(format, "MAX_BYTES", 4000)
    for name in names:
        with pytest.raises(InputError, match=rf"{name}: holds .* past the limit of 4,000"):
            load_demos(tmp_path / name)

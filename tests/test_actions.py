import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from inspiration import InputError
from inspiration.envs import EnvSpec
from inspiration.envs.actions import ActionSet, make_action_set
from inspiration.envs.roundabout import road

ROUNDABOUT = EnvSpec("Roundabout-v0")


def build(spec, env="Roundabout-v0", expert_actions=None):
    return make_action_set(str(spec), EnvSpec(env).make(1, 0), expert_actions)


def test_a_grid_spans_the_bounds():
    assert build("grid:3", "Pendulum-v1").table.tolist() == [[-2], [0], [2]]
    assert build("grid:2").table.tolist() == [[-1, -1], [-1, 1], [1, -1], [1, 1]]


def test_k_means_finds_the_actions_that_took_effect():
    noise = np.random.default_rng(0).normal(0, 0.01, (300, 2))
    taken = np.repeat([[-0.5, 0.0], [0.0, 0.5], [5.0, -5.0]], 100, 0) + noise
    table = build("kmeans:3", expert_actions=taken).table
    assert_allclose(table, [[-0.5, 0], [0, 0.5], [1, -1]], atol=0.01)


def test_shifts_move_the_car_as_they_say():
    actions, env = build("shifts"), ROUNDABOUT.make(6, 0)
    env.car[:] = -60, road.LANE, 4, 0
    for t in range(12):
        if t == 3:
            sideways = env.car[:, 1] - road.LANE
        env.crashed[:] = False
        env.step(actions.decode(np.arange(6), env._observe()))
    assert_allclose(env.car[::2, 2], actions.table[::2, 0], atol=0.05)
    assert_array_equal(np.sign(sideways), np.sign(actions.table[:, 1]))


@pytest.mark.parametrize(
    ("spec", "env"),
    [("native", "CartPole-v1"), *((s, "Roundabout-v0") for s in ("native", "grid:4", "shifts"))],
)
def test_a_stored_set_gives_the_same_valid_actions(spec, env):
    batch, actions = EnvSpec(env).make(50, 0), build(spec, env)
    stored = ActionSet.from_dict(json.loads(json.dumps(actions.to_dict())))
    first, second = (a.random(batch.states, np.random.default_rng(0)) for a in (actions, stored))
    assert_array_equal(first, second, strict=True)
    assert all(action in batch.action_space for action in first)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "my actions.JSON").write_text("[[0, 1],\r\n [-1, 5e-1]]\r\n", encoding)
    assert build(path).table.tolist() == [[0, 1], [-1, 0.5]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("[[0, 0], [1, 1],]", "not valid JSON"),
        ("[[0, 0]]", "2 to 4096"),
        ("[[0, 0], [1]]", r"action 1 is \[1\], not a list of 2"),
        ('[[0, 0], ["1", 1]]', "action 1"),
        ("[[0, 0], [NaN, 1]]", "action 1"),
        ("[[0, 2], [1, 1]]", "action 0 .* outside the bounds"),
        (" " * (10**7 + 1), "larger than the limit"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_named(tmp_path, text, cause):
    (path := tmp_path / "set.json").write_text(text)
    with pytest.raises(InputError, match=rf"set\.json: .*{cause}"):
        build(path)


@pytest.mark.parametrize(
    ("spec", "env", "cause"),
    [
        ("kmean:7", "Hopper-v5", "expected native"),
        ("kmeans:7", "Hopper-v5", "needs expert actions"),
        ("grid:1", "Hopper-v5", "from 2 to"),
        ("grid:100", "Hopper-v5", "more than the limit"),
        ("shifts", "Hopper-v5", "only the roundabout"),
        ("grid:3", "CartPole-v1", "discrete already"),
        ("absent.json", "Hopper-v5", "No such file"),
    ],
)
def test_a_bad_spec_is_named(spec, env, cause):
    with pytest.raises(InputError, match=f"{spec}.*{cause}"):
        build(spec, env)


def test_a_studys_stored_set_is_an_action_file(tmp_path):
    (path := tmp_path / "actions.json").write_text(json.dumps(build("grid:3").to_dict()))
    assert_array_equal(build(path).table, build("grid:3").table)

"""A user's own environment: any spaces, chosen columns, no reward, and a film."""

import json
from dataclasses import replace

import cv2
import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from toy_envs import GAITS, SIGHTS, Walk, walks

import inspiration
from inspiration import Demonstrations, InputError, evaluate, load_demos, load_policy, train
from inspiration.demos.distance import Ruler
from inspiration.demos.match import match, state_shapes
from inspiration.envs import EnvSpec
from inspiration.envs.episodes import play
from inspiration.runs.config import run_config

GOOD = 6  # on Walk, where the expert gets 8.7 and the random policy 0.2
BRIEF = {"steps": 64, "eval": {"points": 1, "episodes": 1, "final_episodes": 2}}
SHORT = {"steps": 40_000, "eval": {"points": 1}, "ppo": {"rollout": 16, "batch": 128}}


def own_return(policy, env):
    """As a user would play it, in their own loop."""
    total = 0
    for seed in range(100, 110):
        observation, _ = env.reset(seed=seed)
        for _ in range(10):
            observation, reward, *_ = env.step(policy(observation))
            total += reward
    return total / 10


@pytest.mark.parametrize(
    ("sight", "gait"),
    [("dict", "many"), ("matrix", "wide"), ("image", "multi"), ("discrete", "binary")],
)
def test_it_learns_with_any_spaces(tmp_path, sight, gait):
    kwargs = {"sight": sight, "gait": gait}
    settings = SHORT | {"steps": 60_000 if sight == "image" else 100_000, "env_kwargs": kwargs}
    result = train("Walk-v0", walks(sight)[0], out=tmp_path, **settings)
    assert result["return_mean"] > GOOD
    assert own_return(load_policy(tmp_path), Walk(**kwargs)) > GOOD


@pytest.mark.parametrize("sight", sorted(SIGHTS.keys() - {"text"}))
def test_recordings_take_the_form_of_the_agents_states(tmp_path, sight):
    env = EnvSpec("Walk-v0", {"sight": sight}).make(1, 0)
    seen, states = [], []
    for _ in range(9):
        seen += env.observations([0])
        states.append(env.states[0])
        env.step(np.array([[1, -1]]))
    as_given = load_demos([seen], state_shapes(env))
    for demos in as_given, Demonstrations(np.array(states), [9]):
        assert_array_equal(match(demos, env).observations, states)
    settings = BRIEF | {"env_kwargs": {"sight": sight}, "eval.greedy": True}
    train("Walk-v0", as_given, out=tmp_path, **settings)
    policy, space = load_policy(tmp_path), env.observation_space
    empty = gymnasium.vector.utils.create_empty_array(space, 9)
    batch = gymnasium.vector.utils.concatenate(space, seen, empty)
    assert_array_equal(policy(batch), [policy(observation) for observation in seen])
    assert_array_equal(policy(batch), policy.act(np.array(states)))


@pytest.mark.parametrize("gait", GAITS)
def test_cloning_takes_any_actions(tmp_path, gait):
    episodes, actions = walks("vector", gait)
    demos = replace(load_demos(episodes), actions=actions)
    result = train("Walk-v0", demos, out=tmp_path, method="bc", env_kwargs={"gait": gait}, **SHORT)
    assert result["return_mean"] > GOOD and result["env_steps"] == 0


@pytest.mark.parametrize(
    ("env", "method", "greedy"),
    [
        ("Acrobot-v1", "inspiration", False),
        ("Acrobot-v1", "constant", False),
        ("Acrobot-v1", "bc", True),
        ("Acrobot-v1", "true-reward", True),
        ("Pendulum-v1", "inspiration", True),
    ],
)
def test_imitators_of_small_discrete_tasks_sample_unless_told_not_to(env, method, greedy):
    settings = {"env": env, "method": method}
    assert run_config(settings).eval.greedy == greedy
    assert run_config(settings, {"eval.greedy": True}).eval.greedy


def test_a_dictionarys_columns_go_by_name(tmp_path):
    env = EnvSpec("Walk-v0", {"sight": "dict"}).make(1, 0)
    path = tmp_path / "d.csv"
    path.write_text("Walker_1,obs.goal.row,note,walker 0,Goal Column\n2,0,9,1,6\n2,0,9,1,6")
    state = env.observer.states(env.observer.read(SIGHTS["dict"][1](np.array([1, 2]), [0, 6]))[0])
    assert_array_equal(match(load_demos(path), env).observations[:1], state)
    assert match(load_demos(path), env, ["walker"]).observations[0].tolist() == [1, 2]
    path.write_text("a,b,c,d\n2,0,1,6\n2,0,1,6")
    with pytest.raises(InputError, match=r"has no column .*--demo-columns"):
        match(load_demos(path), env)
    path.write_text("goal.row,goal.column,walker_0,walker_1\n2,0,1,6\n7,0,1,6")
    with pytest.raises(InputError, match=r"row 1: goal\.row is 7, .* from 0 to 6"):
        match(load_demos(path), env)


def test_an_expert_with_other_sensors_teaches_through_what_they_share(tmp_path):
    rng = np.random.default_rng(0)
    episodes = [
        {"pulse": rng.normal(size=11), "y": states[:, 1], "x": states[:, 0]}
        for states in np.array(walks("vector")[0])
    ]
    shared = {"columns": ["walker"], "demo_columns": ["x", "y"]}
    result = train(
        "Walk-v0", episodes, out=tmp_path, env_kwargs={"sight": "dict"}, **shared, **SHORT
    )
    assert result["return_mean"] > GOOD
    assert evaluate(tmp_path, demos=episodes)["state_distance"] < 1


def test_ranks_too_can_rest_on_chosen_columns(tmp_path, chase_demos):
    """Without the target's column, all that these episodes show is a move to the right."""
    rightwards = [s for s in chase_demos.by_episode(chase_demos.observations) if s[0, 0] < s[0, 1]]
    settings = {"reward": "preferential", "actions": "grid:3", "columns": [0], **SHORT}
    train("Chase-v0", rightwards, out=tmp_path, **settings | {"steps": 16_000})
    assert load_policy(tmp_path)([[-0.5, 0.8], [-0.5, -0.8]]).tolist() == [[1], [1]]


def test_columns_left_out_change_nothing(tmp_path):
    states = np.array(walks("vector", count=3)[0])
    noisy = states + np.random.default_rng(0).normal(size=states.shape) * [0, 0, 1, 1]
    sets = [(states, "0:2", None), (noisy, range(2), None), (states[..., :2], [0, -3], None)]
    sets.append((noisy[..., ::-1], np.arange(2), "3,2"))
    policies = set()
    for i, (demos, ours, theirs) in enumerate(sets):
        train("Walk-v0", demos, out=tmp_path / str(i), columns=ours, demo_columns=theirs, **BRIEF)
        policies.add((tmp_path / str(i) / "curve.csv").read_text())
    assert len(policies) == 1


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"columns": [4]}, "columns: 4 is past its 4 columns"),
        ({"columns": "0,0:2"}, "names a column twice"),
        ({"columns": "2:2"}, "empty range"),
        ({"demo_columns": "x"}, "demos: demo_columns: 'x' is no position"),
        ({"columns": "0,1", "demo_columns": "0:3"}, r"shape \(3,\), and `columns` names 2"),
        ({"columns": [0], "trunk": "shared"}, "needs trunk separate"),
        ({"columns": [0], "method": "bco"}, "use guided, inspiration or gaifo"),
        ({"columns": [0], "env_kwargs": {"sight": "image"}}, "states are images"),
        ({"env_kwargs": {"sight": "image"}}, r"shape \(4,\), and Walk-v0's \(7, 7, 3\)"),
        ({"env_kwargs": {"sight": "text"}}, "mission is a Text.*FilterObservation"),
        ({"env_kwargs": {"colour": 1}}, "env 'Walk-v0': .*colour"),
        ({"env_kwargs": {"gait": "many"}, "reward": "preferential"}, "too many; choose a set"),
    ],
    ids=str,
)
def test_a_mismatch_is_named_before_any_work(tmp_path, settings, cause):
    with pytest.raises(InputError, match=cause):
        train("Walk-v0", walks("vector", count=2)[0], out=tmp_path / "o", **settings, **BRIEF)
    assert not (tmp_path / "o").exists()


def test_without_a_reward_the_run_says_how_near_its_states_are(tmp_path):
    settings = {"env": "Walk-v0", "demos": walks("vector")[0], "env_kwargs": {"paid": False}}
    ours = train(out=tmp_path / "a", **settings, **SHORT)
    control = train(out=tmp_path / "b", method="constant", **settings, **BRIEF)
    assert ours["return_mean"] == 0 and ours["state_distance"] < 0.3 < control["state_distance"]
    assert Image.open(tmp_path / "a" / "curve.png").width > 300


def test_the_state_distance_of_a_shifted_clock():
    """Its time runs from 0 to 4 in each episode, so its standard deviation is √2."""
    spec, seed = EnvSpec("Clock-v0", {"stoppable": False}), np.random.SeedSequence(0)
    for shift in 0, 3:
        demos = Demonstrations(shift + np.tile(np.arange(6.0), 4), [6] * 4)
        ruler = Ruler(demos, spec.make(1, 0), np.array([1]))
        play(spec, lambda states: np.zeros(len(states), int), 3, seed, see=ruler.see)
        assert ruler.take() == pytest.approx(shift / 2**0.5, abs=1e-5)


def test_an_environment_without_a_time_limit_gets_room_for_its_demonstrations(tmp_path):
    settings = {**BRIEF, "eval": {"points": 1, "episodes": 1, "final_episodes": 1}}
    for length, horizon in (5, 1000), (1200, 1200):
        result = train("Endless-v0", np.zeros((length, 1)), out=tmp_path / str(length), **settings)
        assert result["length_mean"] == horizon


@pytest.mark.parametrize(
    ("env", "name"),
    [("Pendulum-v1", "a.gif"), ("Roundabout-v0", "a.mp4"), ("MinAtar/Freeway-v1", "a.webm")],
)
def test_a_film_shows_an_episode(inspire, tmp_path, env, name):
    train(env, out=tmp_path, method="constant", horizon=12, **BRIEF)
    inspire("eval", tmp_path, "--video", tmp_path / name, "--episodes", 1)
    film = cv2.VideoCapture(tmp_path / name)
    frames = list(iter(lambda: np.ravel(film.read()[1]).tolist(), [None]))
    assert len(frames) == 12 and frames[0] != frames[-1]


def test_a_film_that_cannot_be_made_leaves_no_file(tmp_path):
    train("Chase-v0", out=tmp_path, method="constant", **BRIEF)
    for name, cause in ("a.gif", "no render mode rgb_array"), ("a.avi", r"must end in \.mp4"):
        with pytest.raises(InputError, match=cause):
            evaluate(tmp_path, video=tmp_path / name)
        assert not (tmp_path / name).exists()


def test_recording_converting_and_plotting(inspire, tmp_path):
    flags = ["--env", "Walk-v0", "--env-kwarg", "sight=dict", "--steps", 64]
    inspire("train", *flags, "--method", "true-reward", "--out", tmp_path / "expert")
    inspire("demos", "record", tmp_path / "expert", "--episodes", 3, "--out", tmp_path / "minari")
    inspire("demos", "convert", tmp_path / "minari", tmp_path / "d.csv")
    inspire("demos", "plot", tmp_path / "d.csv", tmp_path / "d.png")
    info = json.loads(inspire("demos", "info", tmp_path / "d.csv", "--json"))
    assert (info["episodes"], info["transitions"], info["has_actions"]) == (3, 30, True)
    assert Image.open(tmp_path / "d.png").width > 300
    taught = ["--demos", tmp_path / "d.csv", "--method", "gail", "--out", tmp_path / "o"]
    assert "state_distance" in inspire("train", *flags, *taught)


def test_any_function_can_be_recorded():
    def expert(observation):
        return np.sign(3 - observation["walker"]).astype(int)

    demos = inspiration.record(expert, "Walk-v0", episodes=40, env_kwargs={"sight": "dict"})
    assert demos.transitions == 400 and demos.returns.mean() > 8

import gymnasium
import mujoco
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from inspiration import InputError
from inspiration.envs import EnvSpec
from inspiration.envs.episodes import play
from inspiration.envs.roundabout import road, traffic
from inspiration.envs.roundabout.expert import drive

ROUNDABOUT = EnvSpec("Roundabout-v0")


def expert_summary(episodes=1000):
    return play(ROUNDABOUT, drive, episodes, np.random.SeedSequence(1)).summary()


def test_hopper_is_gymnasiums_step_for_step():
    ours, theirs = EnvSpec("Hopper-v5").make(1, 0), gymnasium.make("Hopper-v5")
    assert ours.horizon == theirs.spec.max_episode_steps
    rng = np.random.default_rng(0)
    for _ in range(20):
        theirs.reset()
        theirs.unwrapped.set_state(ours.worlds[0].qpos.copy(), ours.worlds[0].qvel.copy())
        terminated = False
        while not terminated:
            action = rng.uniform(-1, 1, 3).astype(np.float32)
            state, reward, terminated, _, _ = theirs.step(action)
            step = ours.step(action[None])
            assert_allclose(step.next_states[0], state, atol=1e-5)
            assert step.rewards[0] == pytest.approx(reward, abs=1e-6)
            assert step.terminated[0] == step.ended[0] == terminated


@pytest.mark.parametrize("name", ["Hopper-v5", "Walker2d-v5"])
def test_mujocos_profiler_is_off(name):
    mujoco.set_mjcb_time(None)  # which turns it on
    EnvSpec(name).make(2, 0)
    world = mujoco.MjData(model := mujoco.MjModel.from_xml_string("<mujoco/>"))
    mujoco.mj_step(model, world, 100)
    assert not world.timer[mujoco.mjtTimer.mjTIMER_STEP].duration


def test_hopper_starts_as_gymnasiums_does():
    ours, theirs = EnvSpec("Hopper-v5").make(200, 0).states, gymnasium.make("Hopper-v5")
    starts = np.array([theirs.reset(seed=seed)[0] for seed in range(200)])
    assert_allclose([ours.min(0), ours.max(0)], [starts.min(0), starts.max(0)], atol=5e-4)


def test_hopper_obeys_keyword_arguments():
    env = EnvSpec("Hopper-v5", {"exclude_current_positions_from_observation": False}).make(1, 0)
    assert env.states.shape == (1, 12)


@pytest.mark.filterwarnings("error")
def test_the_roundabout_passes_check_env():
    check_env(gymnasium.make("inspiration.envs:Roundabout-v0", render_mode="rgb_array").unwrapped)


def test_the_gymnasium_roundabout_is_the_batched_one_and_renders_it():
    single, batch = gymnasium.make("Roundabout-v0", render_mode="rgb_array"), ROUNDABOUT.make(1, 3)
    state, _ = single.reset(seed=3)
    first = single.render()
    for t in range(1, road.HORIZON + 1):
        action = drive(state[None])
        state, reward, terminated, truncated, info = single.step(action[0])
        step = batch.step(action)
        assert_array_equal(state, step.next_states[0])
        assert (reward, terminated, truncated) == (step.rewards[0], False, t == road.HORIZON)
    assert info == {"merged": True, "collided": False}
    assert first.shape == (448, 448, 3) and (first != single.render()).any()


def test_the_expert_merges():
    summary = expert_summary()
    assert summary["merge_rate"] >= 0.95
    assert sum(summary[f"{k}_rate"] for k in ("merge", "collision", "timeout")) == pytest.approx(1)


def test_the_roundabout_is_frozen():
    """Every published score rests on this task and this expert. Change them under a new id."""
    summary = expert_summary()
    assert summary["return_mean"] == pytest.approx(7.415, abs=0.03)


def test_merging_needs_a_courteous_driver(monkeypatch):
    monkeypatch.setattr(traffic, "COURTEOUS_SHARE", 0)
    assert expert_summary(200)["merge_rate"] < 0.1


def test_a_drivers_kind_shows_only_in_how_it_moves():
    polite, rude = ROUNDABOUT.make(50, 0), ROUNDABOUT.make(50, 0)
    polite.traffic.courteous[:], rude.traffic.courteous[:] = True, False
    assert_array_equal(polite._observe(), rude._observe())
    undisturbed = ROUNDABOUT.make(50, 0)
    undisturbed.traffic.courteous[:] = False
    for _ in range(30):
        for env in polite, rude:
            env.step(drive(env.states))
        undisturbed.step(np.tile([0.0, -1.0], (50, 1)))
    assert_array_equal(rude.traffic.x, undisturbed.traffic.x)
    assert polite.traffic.x.mean() < rude.traffic.x.mean() - 1


def test_hidden_traffic_is_still_there():
    seen, blind = ROUNDABOUT.make(50, 0), EnvSpec(ROUNDABOUT.id, {"hide_traffic": True}).make(50, 0)
    for _ in range(40):
        actions = drive(seen.states)
        assert_array_equal(seen.step(actions).rewards, blind.step(actions).rewards)
        assert not blind.states[:, road.TRAFFIC].any()


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_outcomes_absorb_and_states_stay_in_their_space(seed):
    env, rng = ROUNDABOUT.make(20, seed), np.random.default_rng(seed)
    for t in range(1, road.HORIZON + 1):
        before = env.states
        over = before[:, [road.MERGED, road.CRASHED]].any(1)
        step = env.step(drive(before) + rng.normal(0, 0.4, (20, 2)))
        assert_array_equal(step.next_states[over], before[over])
        assert not step.rewards[over].any() and not step.terminated.any()
        assert (step.ended == (t == road.HORIZON)).all()
        assert all(state in env.observation_space for state in step.next_states)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        (EnvSpec("Hoper-v5"), "Did you mean: `Hopper`"),
        (EnvSpec("absent:Thing-v0"), "No module named 'absent'"),
        (EnvSpec("Walk-v0", {"sight": "text"}), "mission is a Text"),
        (EnvSpec("Roundabout-v0", {"hide_trafic": True}), "hide_trafic"),
    ],
)
def test_an_unusable_environment_is_named(spec, cause):
    with pytest.raises(InputError, match=f"{spec.id}.*{cause}"):
        spec.make(1, 0)

"""Atari and MinAtar: the games themselves, their recordings, and what the classifier sees."""

import ale_py
import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import AtariPreprocessing, FrameStackObservation
from numpy.testing import assert_array_equal
from trainers import random_demos, trainer_for

from inspiration import Demonstrations, InputError, load_demos, load_policy, train
from inspiration.demos import mapped
from inspiration.demos.match import match
from inspiration.demos.record import record
from inspiration.envs import EnvSpec
from inspiration.envs.episodes import play
from inspiration.learning.checkpoint import capture, restore
from inspiration.learning.pairs import ImagePairs
from inspiration.learning.rollout import collect
from inspiration.runs import run

gymnasium.register_envs(ale_py)
EXACT = {"repeat_action_probability": 0, "noop_max": 0}
SEED = np.random.SeedSequence(0)
# Where each cartridge keeps the digits that it draws.
SCORE_RAM = {"Breakout": [76, 77], "Enduro": [39, 40, 41, 42, 43, 44, 45], "Seaquest": [56, 57, 58]}
SMALL = {
    "network": {"convolutions": [[4, 8, 4], [4, 4, 2]], "hidden": [16]},
    "a2c.envs": 2,
    "classifier": {"every": 10, "batch": 4, "memory": 32},
}


@pytest.mark.parametrize("game", SCORE_RAM)
def test_atari_is_gymnasiums_with_its_standard_wrappers(game):
    ours, rng = EnvSpec(f"ALE/{game}-v5", EXACT).make(1, 0), np.random.default_rng(0)
    theirs = gymnasium.make(f"ALE/{game}-v5", frameskip=1, repeat_action_probability=0)
    theirs = FrameStackObservation(AtariPreprocessing(theirs, noop_max=0), 4)
    assert_array_equal(ours.states[0], theirs.reset(seed=0)[0])
    for action in rng.integers(ours.action_space.n, size=(400, 1)):
        step, (state, reward, terminated, _, _) = ours.step(action), theirs.step(action[0])
        assert (step.rewards[0], step.terminated[0]) == (reward, terminated)
        if terminated:
            break
        assert_array_equal(step.next_states[0], state)


@pytest.mark.parametrize("game", ["Breakout", "Seaquest", "Freeway"])
def test_minatar_is_the_packages_own_game(game):
    spec = EnvSpec(f"MinAtar/{game}-v1", {"sticky_action_prob": 0})
    ours, theirs = spec.make(1, 0), gymnasium.make(spec.id, **spec.kwargs).unwrapped
    vars(theirs.game.env).update(restored_board(ours))
    for action in np.random.default_rng(0).integers(ours.action_space.n, size=(300, 1)):
        twin = np.random.default_rng(0)
        twin.bit_generator.state = ours.rng.bit_generator.state
        twin.random()  # ours draws whether the action sticks
        theirs.game.env.random = np.random.RandomState(twin.bit_generator)
        step, (state, reward, terminated, _, _) = ours.step(action), theirs.step(action[0])
        assert_array_equal(step.next_states[0], state)
        assert (step.rewards[0], step.terminated[0]) == (reward, terminated)
        if terminated:
            vars(theirs.game.env).update(restored_board(ours))


def restored_board(env):
    copy = EnvSpec(env.id).make(1, 1)
    restore(copy, capture(env))
    return copy.boards[0]


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("ALE/Breakout-v5", "repeat_action_probability"),
        ("MinAtar/Breakout-v1", "sticky_action_prob"),
    ],
)
def test_sticky_actions_are_a_setting(name, key):
    def ignored(chance):
        env, held = EnvSpec(name, {key: chance}).make(1, 0), []
        for t in range(100):
            held.append(before := env.held[0])
            env.step(np.array([1 + t % 2]))
            held[-1] = before == env.held[0]
        return np.mean(held)

    assert ignored(0) < 0.05 and ignored(0.9) > 0.5


def test_evaluation_gives_raw_scores_of_whole_games_and_only_experts_see_less():
    settings = {"method": "true-reward", "env_kwargs": EXACT, **SMALL}
    trainer = trainer_for("ALE/Seaquest-v5", **settings)
    rollout = collect(trainer.env, trainer.policy, 700, trainer.rng)
    assert rollout.task_rewards.max() >= 20 and trainer.source.rewards(rollout).max() == 1
    games, lives = (r.decisions.terminated.sum() for r in (rollout, trainer.source.view(rollout)))
    assert lives >= 4 * games > 0
    assert trainer_for("ALE/Seaquest-v5", **SMALL).source.view(rollout) is rollout
    played = play(trainer.policy.env, trainer.policy.seeded(SEED), 2, SEED)
    assert played.terminated.all() and played.lengths.min() > 300
    assert played.returns.max() >= 20 and not (played.returns % 20).any()


@pytest.mark.parametrize("name", ["ALE/Breakout-v5", "MinAtar/Seaquest-v1"])
def test_recorded_and_live_frames_are_preprocessed_alike(tmp_path, monkeypatch, name):
    monkeypatch.setattr(mapped, "FROM_BYTES", 0)
    spec, rng, taken = EnvSpec(name, horizon=12), np.random.default_rng(0), []

    def act(states):
        taken.append(rng.choice([1, 3], len(states)))
        return taken[-1]

    record(spec, act, 2, SEED).save(tmp_path / "demos.npz")
    demos, env = load_demos(tmp_path / "demos.npz"), spec.make(2, SEED)
    assert demos.observations.shape == (26, *env.frame_shape)
    assert demos.observations.dtype == np.uint8
    pairs = ImagePairs(demos, env.screen)
    for t, actions in enumerate(taken):
        live = pairs(env.states, env.step(actions).next_states)
        assert_array_equal(pairs.expert(np.array([t, 12 + t])), live, strict=True)


@pytest.mark.parametrize("trunk", ["shared", "separate"])
@pytest.mark.parametrize("game", SCORE_RAM)
def test_the_score_digits_do_not_change_the_classifiers_output(game, trunk):
    spec = EnvSpec(f"ALE/{game}-v5", horizon=20)
    trainer = trainer_for(spec.id, random_demos(spec), trunk=trunk, **SMALL)
    for _ in range(3):
        trainer.iterate()
    env = EnvSpec(spec.id, EXACT).make(2, 0)
    for t in range(60):
        for address in SCORE_RAM[game] if t == 50 else ():
            env._emulators[1].setRAM(address, 7)
        states, step = env.states, env.step(np.array([1, 1]))
    assert (states[0] != states[1]).sum() > 50  # the digits are there, and differ
    scores = trainer.source.classifier.scores
    first, second = (scores(states[[i]], step.next_states[[i]]) for i in (0, 1))
    assert first == second
    step.next_states[1, -1, 40:44, 40:44] ^= 128
    assert scores(states[1:], step.next_states[1:]) != first


def test_a_game_whose_digits_are_unknown_is_refused():
    with pytest.raises(InputError, match="score_regions"):
        EnvSpec("ALE/Pong-v5").make(1, 0)
    with pytest.raises(InputError, match="within 210 rows"):
        EnvSpec("ALE/Pong-v5", {"score_regions": [[0, 300, 0, 9]]}).make(1, 0)
    with pytest.raises(InputError, match="env_kwargs: unknown key 'frameskip'"):
        EnvSpec("ALE/Breakout-v5", {"frameskip": 2}).make(1, 0)
    env = EnvSpec("ALE/Pong-v5", {"score_regions": [[0, 24, 0, 160]]}).make(1, 0)
    assert env.screen.hidden == ((0, 10, 0, 84),)


def test_an_atari_run_with_skills_resumes_bit_for_bit(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "CHECKPOINT_SECONDS", 0)
    spec = EnvSpec("ALE/Breakout-v5", horizon=40)
    settings = {"horizon": 40, "steps": 300, "actions": "skills:default", **SMALL}
    settings |= {"eval": {"points": 1, "episodes": 1, "final_episodes": 1}}

    def stop(steps, _):
        if steps > 130:
            raise KeyboardInterrupt

    demos = random_demos(spec)
    with pytest.raises(KeyboardInterrupt):
        train(spec.id, demos, out=tmp_path / "resumed", watch=stop, **settings)
    for name in "resumed", "whole":
        train(spec.id, demos, out=tmp_path / name, **settings)
    for name in "policy.safetensors", "curve.csv":
        assert (tmp_path / "resumed" / name).read_bytes() == (
            tmp_path / "whole" / name
        ).read_bytes()
    policy, state = load_policy(tmp_path / "whole"), spec.make(1, 0).states[0]
    assert len({tuple(policy(state)) for _ in range(30)}) > 1  # it samples
    with pytest.raises(InputError, match="unscaled uint8"):
        policy(state / 255)


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        (np.zeros((3, 210, 160, 3), np.uint8), r"shape \(210, 160, 3\)"),
        (np.full((3, 84, 84), 0.5), "store them unscaled"),
        (np.full((3, 84, 84), 256), "from 0 to 255"),
    ],
)
def test_frames_that_are_not_the_games_are_refused(tmp_path, frames, cause):
    with pytest.raises(InputError, match=cause):
        train("ALE/Breakout-v5", Demonstrations(frames, [3]), out=tmp_path)


def test_frames_read_alike_however_they_were_saved():
    env, rng = EnvSpec("ALE/Breakout-v5").make(1, 0), np.random.default_rng(0)
    stacks = rng.integers(256, size=(5, 4, 84, 84), dtype=np.uint8)
    forms = stacks[:, -1], stacks, stacks.astype(int), stacks[:, -1].astype(np.float32)
    assert len({match(Demonstrations(form, [5]), env).digest() for form in forms}) == 1


def test_large_frames_stay_in_their_file(tmp_path, monkeypatch):
    frames = np.random.default_rng(0).integers(256, size=(40, 84, 84), dtype=np.uint8)
    original, path = Demonstrations(frames, [15, 25]), tmp_path / "demos.npz"
    original.save(path)
    monkeypatch.setattr(mapped, "FROM_BYTES", 1000)
    monkeypatch.setattr(mapped, "PART_BYTES", 20_000)
    demos = load_demos(path)
    assert not (demos.observations.flags.owndata or demos.observations.flags.writeable)
    assert_array_equal(demos.rows(np.arange(40)), frames)
    assert demos.states_only(1).digest() == original.states_only(1).digest() != demos.digest()

    np.savez_compressed(tmp_path / "small.npz", observations=frames, episode_lengths=[15, 25])
    assert load_demos(tmp_path / "small.npz").digest() == original.digest()
    damaged = bytearray(path.read_bytes())
    damaged[100_000] ^= 1
    (tmp_path / "damaged.npz").write_bytes(damaged)
    with pytest.raises(InputError, match="damaged"):
        load_demos(tmp_path / "damaged.npz")


def test_staggered_copies_stay_apart_and_no_cut_is_an_ending():
    env = EnvSpec("MinAtar/Freeway-v1", horizon=20).make(4, 0)
    env.stagger(12)
    steps = [env.step(np.zeros(4, int)) for _ in range(32)]
    cuts = [list(np.flatnonzero(column) + 1) for column in np.array([s.ended for s in steps]).T]
    assert cuts == [[3, 23], [6, 26], [9, 29], [12, 32]]
    assert not any(step.terminated.any() for step in steps)

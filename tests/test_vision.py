"""Each short cut through a convolutional trunk gives what the long way gives."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close
from trainers import random_demos, trainer_for

from inspiration import InputError, train
from inspiration.demos.record import record
from inspiration.envs import EnvSpec
from inspiration.envs.screen import Screen
from inspiration.learning import patches
from inspiration.learning.tape import Tape
from inspiration.learning.vision import ConvTrunk

Layers = st.lists(
    st.tuples(st.integers(1, 5), st.integers(1, 5), st.integers(1, 3)), min_size=1, max_size=2
)


def trunk_for(convolutions, **more):
    torch.manual_seed(0)
    trunk = ConvTrunk(Screen((3, 41, 44), True, 64), convolutions, [7, 5], **more)
    for weight in trunk.parameters():
        weight.data += 0.1 * torch.randn_like(weight)  # a zero bias would hide the blank output
    return trunk


def sprites(shares, seed=0):
    rng = np.random.default_rng(seed)
    shown = rng.random((len(shares), 3, 41, 44)) < np.array(shares)[:, None, None, None]
    return torch.from_numpy(shown * rng.integers(256, size=shown.shape, dtype=np.uint8))


def outputs_and_slopes(trunk, images, tape=None):
    features = trunk(images, tape)
    return features, *torch.autograd.grad(features.square().sum(), trunk.parameters())


def plainly(trunk, images):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(patches, "MAX_SHARE", -1)
        return outputs_and_slopes(trunk, images)


@given(Layers, st.sampled_from([0, 0.001, 0.003]), st.integers(0, 99))
def test_skipping_the_background_changes_no_output_or_gradient(convolutions, share, seed):
    trunk, images = trunk_for(convolutions), sprites([share] * 3, seed)
    assert patches.convolve(images.numpy(), 1, trunk._layers, None) is not None
    assert_close(outputs_and_slopes(trunk, images), plainly(trunk, images), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("more", [{}, {"layer_norm": True, "pooled": 3}], ids=str)
@pytest.mark.parametrize("shares", [[0.002] * 6, [1] * 6, [0.002, 0, 1, 1, 0.002, 0.002]], ids=str)
def test_the_tape_changes_no_output_or_gradient(shares, more):
    trunk = trunk_for([(4, 4, 2), (3, 3, 2)], **more)
    images, tape = sprites(shares), Tape()
    with torch.inference_mode():
        for step in images.split(2):
            trunk(step, tape)
    tape.recording = False
    expected = plainly(trunk, images)
    assert_close(outputs_and_slopes(trunk, images, tape), expected, rtol=1e-3, atol=1e-3)
    with torch.no_grad():
        assert_close(trunk(images, tape), expected[0], rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("share", [0.002, 1])
def test_bf16_is_close_to_fp32(share):
    trunk, images, tape = trunk_for([(4, 4, 2), (3, 3, 2)]), sprites([share] * 4), Tape()
    exact, trunk.bf16 = outputs_and_slopes(trunk, images), True
    with torch.inference_mode():
        trunk(images, tape)
    tape.recording = False
    for rough, right in zip(outputs_and_slopes(trunk, images, tape), exact, strict=True):
        assert rough.dtype == torch.float32
        assert 0 < (rough - right).norm() / right.norm() < 0.15


def test_pooled_filters_see_the_same_wherever_a_thing_is():
    torch.manual_seed(0)
    trunk = ConvTrunk(Screen((12, 12, 1)), [(2, 3, 1)], [5], pooled=4)
    trunk.dense[0].weight.data[:, :-4] = 0
    images = torch.zeros((3, 12, 12, 1), dtype=torch.uint8)
    images[0, 4, 4] = images[1, 7, 5] = 1
    here, there, nowhere = trunk(images)
    assert_close(here, there)
    assert not torch.allclose(here, nowhere)


def test_atari_gets_the_papers_network():
    network = trainer_for("ALE/Breakout-v5", a2c={"envs": 1}).network
    shapes = [tuple(w.shape) for w in network.parameters() if w.ndim > 1]
    assert shapes == [(64, 4, 8, 8), (64, 64, 4, 4), (512, 64 * 9 * 9), (4, 512), (1, 512)]


def test_a_kernel_that_does_not_fit_is_named():
    with pytest.raises(InputError, match="a kernel of 11 exceeds"):
        trainer_for("MinAtar/Breakout-v1", network={"convolutions": [[4, 11, 1]]})


@pytest.mark.parametrize("trunk", ["shared", "separate"])
def test_the_gradient_penalty_works_on_images(trunk):
    def slope(penalty):
        spec, fit = EnvSpec("MinAtar/Breakout-v1"), {"every": 16, "batch": 16}
        settings = {"classifier": {"gradient_penalty": penalty, **fit}, "ppo.envs": 16}
        trainer = trainer_for(spec.id, random_demos(spec), trunk=trunk, **settings)
        trainer.iterate()
        classifier = trainer.source.classifier
        pairs = torch.from_numpy(classifier.pairs.expert(np.arange(5))).float().requires_grad_()
        return torch.autograd.grad(classifier.network(pairs).sum(), pairs)[0].norm()

    assert slope(100) < slope(0) / 2


def cross(states):
    return np.ones(len(states), int)


@pytest.mark.parametrize("trunk", ["shared", "separate"])
@pytest.mark.parametrize("reward", ["basic", "preferential", "soft-preferential"])
def test_every_reward_learns_from_images(tmp_path, reward, trunk):
    """The chicken of the demonstrations always heads up. One that wanders never gets across."""
    spec = EnvSpec("MinAtar/Freeway-v1", horizon=200)
    demos = record(spec, cross, 20, np.random.SeedSequence(0))
    settings = {"reward": reward, "trunk": trunk, "horizon": 200, "learner": "a2c"}
    settings |= {"a2c": {"envs": 16, "gamma": 0.5, "lr": 5e-4, "entropy": 0.2}}
    settings |= {"classifier": {"every": 128, "batch": 64, "lr": 2e-3}}
    settings |= {"model": {"every": 64, "batch": 64}}
    settings |= {"eval": {"points": 1, "episodes": 1, "final_episodes": 8}}
    result = train(spec.id, demos, out=tmp_path, steps=20_000, **settings)
    assert result["return_mean"] > demos.returns.mean() / 2

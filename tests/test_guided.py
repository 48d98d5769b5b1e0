"""Our own method: its cloning term, and its sharpened and averaged policy."""

import pytest
import torch
from trainers import trainer_for

from inspiration import InputError, train
from inspiration.learning.config import PPOConfig
from inspiration.learning.onpolicy import entropy_weight
from inspiration.runs.config import run_config

SMALL = {"method": "guided", "ppo": {"envs": 4, "rollout": 16}, "network.hidden": [8]}


@pytest.mark.parametrize(
    ("given", "method"),
    [
        ({}, "guided"),
        ({"ppo.lr": 1e-3}, "guided"),
        ({"reward": "basic"}, "inspiration"),
        ({"learner": "a2c", "trunk": "shared"}, "inspiration"),
        ({"method": "guided", "learner": "a2c"}, "guided"),
    ],
)
def test_one_of_the_papers_choices_asks_for_its_method(given, method):
    config = run_config({"env": "Hopper-v5"}, given)
    assert config.method == method
    assert bool(config.average) == (method == "guided")


def test_it_refuses_trpo():
    with pytest.raises(InputError, match="trust region"):
        run_config({"env": "Hopper-v5", "method": "guided", "learner": "trpo"})


@pytest.mark.parametrize("actions", ["native", "grid:3"])
def test_the_term_alone_teaches(tmp_path, chase_demos, actions):
    """A classifier that cannot learn pays noise, so only the term can move the policy."""
    settings = {"actions": actions, "steps": 12_000, "classifier.lr": 1e-12, "model.every": 64}
    settings |= {"eval": {"points": 1, "final_episodes": 100}, "guide.until": 2}
    guided, alone = (
        train("Chase-v0", chase_demos, out=tmp_path / str(w), **settings, **{"guide.weight": w})
        for w in (3, 0)
    )
    assert guided["return_mean"] > 12 > alone["return_mean"]  # the expert gets 18


def test_the_term_fades_and_then_costs_nothing(chase_demos):
    guide = {"weight": 0.4, "until": 0.5}
    trainer = trainer_for("Chase-v0", chase_demos, steps=640, guide=guide, **SMALL)
    weights = [trainer.source.guide.weight(progress) for progress in (0, 0.125, 0.5, 0.9)]
    assert weights == pytest.approx([0.4, 0.3, 0, 0])
    while not trainer.finished:
        trainer.iterate()
    assert trainer.source.guide.model.memory.added == 320


def test_a_skill_is_known_by_its_first_step(tmp_path, chase_demos):
    (skills := tmp_path / "skills.json").write_text("[[[1], [-1]], [[-1], [1], [1]]]")
    trainer = trainer_for("Chase-v0", chase_demos, actions=str(skills), **SMALL)
    trainer.iterate()
    memory, scale = trainer.source.guide.model.memory, trainer.source.classifier.pairs
    pairs, chosen = (column[: memory.added] for column in memory.columns)
    moves = (pairs * scale.std + scale.mean)[:, 2]
    assert memory.added == 64
    assert moves[chosen == 0].min() > -1e-6 and moves[chosen == 1].max() < 1e-6


def test_the_bonus_on_entropy_fades_and_turns_to_a_penalty():
    config = PPOConfig(entropy=0.02, sharpen=0.128)
    weights = [entropy_weight(config, progress) for progress in (0, 0.5, 1)]
    assert weights == pytest.approx([0.02, 0.008, -0.128])


def test_sharpening_brings_the_policy_near_its_likeliest_action(chase_demos):
    def last_entropy(sharpen):
        settings = SMALL | {"steps": 3200, "actions": "grid:3", "ppo.sharpen": sharpen}
        trainer = trainer_for("Chase-v0", chase_demos, **settings, **{"ppo.lr": 0.02})
        while not trainer.finished:
            trainer.take_metrics()
            trainer.iterate()
        return trainer.take_metrics()["entropy"]

    assert last_entropy(1) < 0.7 * last_entropy(0)


def test_the_finished_policy_is_the_mean_of_the_last_ones(chase_demos):
    def weights(average):
        trainer = trainer_for("Chase-v0", chase_demos, steps=640, average=average, **SMALL)
        seen = []
        while not trainer.finished:
            trainer.iterate()
            seen.append(trainer.network.policy_head.weight.detach().clone())
        return torch.stack(seen)

    plain, averaged = weights(0), weights(0.25)
    assert torch.equal(averaged[:-1], plain[:-1])
    torch.testing.assert_close(averaged[-1], plain[-3:].mean(0))

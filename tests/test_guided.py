"""Our own method: its terms, and how its finished policy is sharpened, averaged and chosen."""

import numpy as np
import pytest
import torch
from trainers import trainer_for

from inspiration import Demonstrations, InputError, train
from inspiration.learning.auditions import HANDICAP, best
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


def finish(trainer):
    while not trainer.finished:
        trainer.iterate()
    return trainer


def clock_demos(length):
    states = np.stack([np.full(length + 1, 0.5), np.arange(length + 1)], 1)
    return Demonstrations(states, [length + 1], [False])


WARY = SMALL | {"steps": 1280, "horizon": 20, "endings": "zero", "guide.weight": 0}


def test_caution_teaches_against_the_fatal_choice():
    trainer = trainer_for("Clock-v0", clock_demos(20), caution=2, **WARY)
    for _ in range(3):
        trainer.source.update(trainer._collect())
    term = trainer.source.term(0)
    assert term().item() == pytest.approx(-2 * np.log(1 - 0.99 / 2), abs=0.05)
    for _ in range(100):
        trainer.learner.optimiser.descend(term())
    assert trainer.network.policy(torch.tensor([[0.5, 1.0]])).exp()[0, 1] < 0.2


def test_caution_remembers_only_endings_sooner_than_the_demonstrations():
    trainer = finish(trainer_for("Clock-v0", clock_demos(3), caution=1, **WARY))
    memory = trainer.source.caution.memory
    states, actions = (column[: memory.added] for column in memory.columns)
    assert set(actions) == {1}
    assert set(states[:, 1]) == {0, 1}  # the third step ends an episode as long as the expert's


def test_there_is_no_caution_where_an_ending_may_be_the_goal():
    settings = WARY | {"endings": "demonstrated", "caution": 1}
    assert not trainer_for("Clock-v0", clock_demos(3), **settings).source.caution


def test_review_starts_at_a_termination_and_works_out_the_latest_returns(chase_demos):
    settings = SMALL | {
        "review": 3,
        "steps": 640,
        "average": 0,
        "ppo.gamma": 0.5,
        "ppo.gae_lambda": 0,
    }
    assert not finish(trainer_for("Chase-v0", chase_demos, **settings)).source.review.rollouts
    settings |= {"env_kwargs": {"cliff": True}, "endings": "zero"}
    trainer = finish(trainer_for("Chase-v0", chase_demos, **settings))
    review, network = trainer.source.review, trainer.network
    assert len(review.rollouts) == len(review.returns) == 3
    seen = review.rollouts[-1][0]
    following = network.return_moments.undo(network.value(torch.from_numpy(seen.next_states)))
    paid = trainer.source.classifier.scores(seen.states, seen.next_states)
    expected = paid + 0.5 * following.detach().numpy() * ~seen.terminated
    assert review.returns[-1] == pytest.approx(expected, abs=1e-4)


def test_an_imagined_turn_tries_the_little_known_and_trusts_the_well_known():
    turns = [[10.0], [9.0] * 9, [1.0], []]
    assert best(turns, 10) == 0  # 10 against 9.1
    assert best(turns, 7) == 1  # 8.5 against 8.8


AUDITIONS = SMALL | {"steps": 3200, "average": 0.1, "auditions": {"share": 0.1, "candidates": 4}}


def test_auditions_keep_to_the_budget_and_choose_the_policy_that_stays_up():
    trainer = trainer_for("Clock-v0", clock_demos(20), horizon=20, **AUDITIONS)
    while trainer.steps < 2880:
        trainer.iterate()
    names = [name for name, _ in trainer.network.named_parameters()]
    for i, weights in enumerate(trainer.auditions.candidates):  # all but one stop at once
        weights[names.index("policy_head.bias")][:] = [99, 0] if i == 2 else [0, 99]
    finish(trainer)
    assert trainer.network.policy_head.bias.tolist() == [99, 0]
    assert [len(turns) for turns in trainer.auditions.turns] == [1, 1, 15, 1]
    assert trainer.steps == 2880 + 3 + 15 * 20


def test_an_audition_pays_a_goal_up_to_the_time_limit():
    goals = Demonstrations(clock_demos(1).observations, [2], [True])
    trainer = trainer_for("Clock-v0", goals, horizon=20, **AUDITIONS)
    trainer.source.classifier.scores = lambda states, _: np.full(len(states), 0.25)
    trainer.source.endings.rests = np.array([0.95])  # as long as the expert's
    trainer.network.policy_head.bias.data[:] = torch.tensor([0, 99])
    trainer.auditions.turns = [[], []]
    assert trainer.auditions.hear(1) == 1
    assert trainer.auditions.turns[1] == pytest.approx([0.25 * 20 * HANDICAP])


def test_too_few_steps_for_auditions_all_go_to_learning():
    trainer = finish(trainer_for("Clock-v0", clock_demos(20), horizon=50, **AUDITIONS))
    assert (trainer.auditions, trainer.budget, trainer.steps) == (None, 3200, 3200)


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

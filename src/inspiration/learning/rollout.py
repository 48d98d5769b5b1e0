"""Collecting experience."""

from typing import Any, NamedTuple

import numpy as np

from inspiration.envs.base import BatchEnv
from inspiration.learning.policy import Policy
from inspiration.learning.tape import Tape


class Transitions(NamedTuple):
    """What the agent did and saw. It holds no reward."""

    states: np.ndarray  # [B, ...]
    actions: np.ndarray  # [B, ...], the agent's choices
    next_states: np.ndarray  # [B, ...]
    terminated: np.ndarray  # [B]


class Rollout(NamedTuple):
    """T decisions in each of E environments, and the P primitive steps that they took.

    The learner sees decisions, and the classifier and the rewards see primitive steps. Without
    skills the two are the same.
    """

    decisions: Transitions  # B = T × E, time first; a skill's next state is where it ended
    ended: np.ndarray  # [T, E]
    lengths: np.ndarray  # [B], the episode's steps once the decision is carried out
    transitions: Transitions  # P
    owners: np.ndarray  # [P], the decision that each step belongs to
    depths: np.ndarray  # [P], that decision's steps before this one
    # Only experts and the `true-reward` control read these two.
    task_rewards: np.ndarray  # [P]
    lost_life: np.ndarray  # [P]
    tape: Tape | None = None

    def total(self, per_step: np.ndarray) -> np.ndarray:
        """Sum over each decision's steps: [P] → [B]."""
        return np.bincount(self.owners, per_step)

    @property
    def durations(self) -> np.ndarray:
        return np.bincount(self.owners)

    def pack(self) -> list[Any]:
        """To keep: as a checkpoint restores it, and without the task's reward."""
        steps = None if self.transitions is self.decisions else self.transitions
        return [self.decisions, self.ended, self.lengths, steps, self.owners, self.depths]

    @staticmethod
    def unpack(packed: list[Any]) -> "Rollout":
        decisions, ended, lengths, steps, owners, depths = packed
        decisions, steps = Transitions(*decisions), Transitions(*steps or decisions)
        return Rollout(decisions, ended, lengths, steps, owners, depths, np.zeros(0), np.zeros(0))


def collect(
    env: BatchEnv, policy: Policy, length: int, rng: np.random.Generator, tape: Tape | None = None
) -> Rollout:
    chosen, rows = [], []
    for t in range(length):
        chosen.append(choices := policy.network.choose(env.states, rng, tape))
        for depth, move in enumerate(env.perform(policy.actions.decode(choices, env.states))):
            place = t * env.size + move.which, np.full(len(move.which), depth)
            rows.append((*place, move.elapsed, move.lost_life, move.states, *move.step))
    owners, depths, elapsed, lost_life, states, next_states, rewards, terminated, ended = map(
        np.concatenate, zip(*rows, strict=True)
    )
    actions = np.concatenate(chosen)
    decisions = steps = Transitions(states, actions[owners], next_states, terminated)
    if policy.actions.skills:
        last = np.argsort(owners, kind="stable")[np.bincount(owners).cumsum() - 1]
        decisions = Transitions(states[depths == 0], actions, next_states[last], terminated[last])
        ended, elapsed = ended[last], elapsed[last]
    if tape:
        tape.recording = False
    ended = ended.reshape(length, env.size)
    return Rollout(decisions, ended, elapsed + 1, steps, owners, depths, rewards, lost_life, tape)

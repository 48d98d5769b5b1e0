"""Collecting experience."""

from typing import NamedTuple

import numpy as np

from inspiration.envs.base import BatchEnv
from inspiration.learning.policy import Policy


class Transitions(NamedTuple):
    """What the agent did and saw. It holds no reward."""

    states: np.ndarray  # [B, D]
    actions: np.ndarray  # [B, ...], the agent's choices
    next_states: np.ndarray  # [B, D]
    terminated: np.ndarray  # [B]


class Rollout(NamedTuple):
    transitions: Transitions  # B = T × E, time first
    ended: np.ndarray  # [T, E]
    elapsed: np.ndarray  # [B], the episode's steps before this one
    task_rewards: np.ndarray  # [B]; only experts and the `true-reward` control read these


def collect(env: BatchEnv, policy: Policy, length: int, rng: np.random.Generator) -> Rollout:
    rows = []
    for _ in range(length):
        states, elapsed = env.states, env.elapsed.copy()
        choices = policy.network.choose(states, rng)
        rows.append((elapsed, states, choices, *env.step(policy.actions.decode(choices, states))))
    elapsed, states, actions, next_states, rewards, terminated, ended = map(
        np.concatenate, zip(*rows, strict=True)
    )
    return Rollout(
        Transitions(states, actions, next_states, terminated),
        ended.reshape(length, env.size),
        elapsed,
        rewards,
    )

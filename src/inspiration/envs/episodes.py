"""Playing whole episodes: the one routine behind evaluation and recording."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from inspiration.envs import EnvSpec
from inspiration.envs.base import Actions, Actor, BatchEnv, Move


@dataclass(frozen=True)
class Outsider:
    """A policy that is not ours: it takes one observation as Gymnasium gives it."""

    policy: Callable[[Any], Any]

    def act(self, env: BatchEnv, which: np.ndarray) -> Actions:
        actions = np.array([self.policy(seen) for seen in env.observations(which)])
        return actions.reshape(len(which), *env.action_space.shape or ())


@dataclass(frozen=True)
class Episodes:
    returns: np.ndarray
    lengths: np.ndarray  # in transitions
    terminated: np.ndarray
    outcomes: dict[str, np.ndarray]
    states: list[np.ndarray]  # each [length + 1, *frame_shape]; empty unless kept
    actions: list[np.ndarray]  # each [length, ...], primitive; empty unless kept
    rewards: list[np.ndarray]  # each [length]; kept with the actions

    def summary(self) -> dict[str, float]:
        return {
            "return_mean": float(self.returns.mean()),
            "return_std": float(self.returns.std()),
            "length_mean": float(self.lengths.mean()),
            **{f"{name}_rate": float(flags.mean()) for name, flags in self.outcomes.items()},
        }


def play(
    spec: EnvSpec,
    act: Actor | Outsider,
    count: int,
    seed: np.random.SeedSequence,
    keep: Collection[Literal["states", "actions"]] = (),
    see: Callable[[np.ndarray, Move], None] = lambda *_: None,
) -> Episodes:
    """Play `count` episodes. Each copy's share is fixed, so short episodes get no more weight.

    `see` is shown each step, after the numbers of the episodes that took it.
    """
    env = spec.make(min(count, spec.widest), seed)
    slots = np.arange(env.size)  # the episode that each copy is playing
    returns, lengths = np.zeros(count), np.zeros(count, np.int64)
    terminated = np.zeros(count, bool)
    final_frames = np.zeros((count, *env.frame_shape), env.states.dtype)
    frames = [bytearray() for _ in range(count * ("states" in keep))]
    actions: list[list[np.ndarray]] = [[] for _ in range(count * ("actions" in keep))]
    rewards: list[list[float]] = [[] for _ in actions]
    while len(live := np.flatnonzero(slots < count)):
        chosen = act.act(env, live) if isinstance(act, Outsider) else act(env.states[live])
        for move in env.perform(chosen, live):
            playing, step = slots[move.which], move.step
            see(playing, move)
            returns[playing] += step.rewards
            lengths[playing] += 1
            terminated[playing] = step.terminated
            final_frames[playing] = env.frames(step.next_states)
            for row, episode in enumerate(playing) if keep else ():
                if frames:
                    frames[episode] += env.frames(move.states)[row].tobytes()
                if actions:
                    actions[episode].append(move.actions[row])
                    rewards[episode].append(step.rewards[row])
            slots[move.which] += env.size * step.ended
    for seen, last in zip(frames, final_frames, strict=False):
        seen += last.tobytes()
    return Episodes(
        returns,
        lengths,
        terminated,
        env.outcomes(final_frames),
        [np.frombuffer(seen, final_frames.dtype).reshape(-1, *env.frame_shape) for seen in frames],
        [np.array(taken) for taken in actions],
        [np.array(paid) for paid in rewards],
    )

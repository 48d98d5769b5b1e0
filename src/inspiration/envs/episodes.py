"""Playing whole episodes: the one routine behind evaluation and recording."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np

from inspiration.envs import EnvSpec
from inspiration.envs.base import Actor


@dataclass(frozen=True)
class Episodes:
    returns: np.ndarray
    lengths: np.ndarray  # in transitions
    terminated: np.ndarray
    outcomes: dict[str, np.ndarray]
    states: list[np.ndarray]  # each [length + 1, *frame_shape]; empty unless kept
    actions: list[np.ndarray]  # each [length, ...], primitive; empty unless kept

    def summary(self) -> dict[str, float]:
        return {
            "return_mean": float(self.returns.mean()),
            "return_std": float(self.returns.std()),
            "length_mean": float(self.lengths.mean()),
            **{f"{name}_rate": float(flags.mean()) for name, flags in self.outcomes.items()},
        }


def play(
    spec: EnvSpec,
    act: Actor,
    count: int,
    seed: np.random.SeedSequence,
    keep: Collection[Literal["states", "actions"]] = (),
) -> Episodes:
    """Play `count` episodes. Each copy's share is fixed, so short episodes get no more weight."""
    env = spec.make(min(count, spec.widest), seed)
    slots = np.arange(env.size)  # the episode that each copy is playing
    returns, lengths = np.zeros(count), np.zeros(count, np.int64)
    terminated = np.zeros(count, bool)
    final_frames = np.zeros((count, *env.frame_shape), env.states.dtype)
    frames = [bytearray() for _ in range(count * ("states" in keep))]
    actions: list[list[np.ndarray]] = [[] for _ in range(count * ("actions" in keep))]
    while len(live := np.flatnonzero(slots < count)):
        for move in env.perform(act(env.states[live]), live):
            playing, step = slots[move.which], move.step
            returns[playing] += step.rewards
            lengths[playing] += 1
            terminated[playing] = step.terminated
            final_frames[playing] = env.frames(step.next_states)
            for row, episode in enumerate(playing) if keep else ():
                if frames:
                    frames[episode] += env.frames(move.states)[row].tobytes()
                if actions:
                    actions[episode].append(move.actions[row])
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
    )

"""Playing whole episodes: the one routine behind evaluation and recording."""

from dataclasses import dataclass

import numpy as np

from inspiration.envs import EnvSpec
from inspiration.envs.base import Actor

MAX_BATCH = 250


@dataclass(frozen=True)
class Episodes:
    returns: np.ndarray
    lengths: np.ndarray  # in transitions
    terminated: np.ndarray
    outcomes: dict[str, np.ndarray]
    states: list[np.ndarray]  # each [length + 1, D]; empty unless recorded
    actions: list[np.ndarray]  # each [length, ...]; empty unless recorded

    def summary(self) -> dict[str, float]:
        return {
            "return_mean": float(self.returns.mean()),
            "return_std": float(self.returns.std()),
            "length_mean": float(self.lengths.mean()),
            **{f"{name}_rate": float(flags.mean()) for name, flags in self.outcomes.items()},
        }


def play(
    spec: EnvSpec, act: Actor, count: int, seed: np.random.SeedSequence, record: bool = False
) -> Episodes:
    """Play `count` episodes. Each copy's share is fixed, so short episodes get no more weight."""
    env = spec.make(min(count, MAX_BATCH), seed)
    slots = np.arange(env.size)  # the episode that each copy is playing
    returns, lengths = np.zeros(count), np.zeros(count, np.int64)
    terminated = np.zeros(count, bool)
    final_states = np.zeros((count, env.states.shape[1]), np.float32)
    states: list[list[np.ndarray]] = [[] for _ in range(count * record)]
    actions: list[list[np.ndarray]] = [[] for _ in range(count * record)]
    while len(live := np.flatnonzero(slots < count)):
        before = env.states
        chosen = act(before)
        step = env.step(chosen)
        playing = slots[live]
        returns[playing] += step.rewards[live]
        lengths[playing] += 1
        terminated[playing], final_states[playing] = step.terminated[live], step.next_states[live]
        for i in live if record else ():
            states[slots[i]].append(before[i])
            actions[slots[i]].append(chosen[i])
        slots += env.size * step.ended
    return Episodes(
        returns,
        lengths,
        terminated,
        env.outcomes(final_states),
        [np.array([*seen, final_states[i]]) for i, seen in enumerate(states)],
        [np.array(taken) for taken in actions],
    )

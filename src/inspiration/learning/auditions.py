"""Choosing the finished policy among a run's late ones, by how well each imitates."""

from collections.abc import Callable
from statistics import fmean

import numpy as np

from inspiration.envs.base import Move
from inspiration.envs.episodes import play
from inspiration.learning.rollout import Transitions
from inspiration.learning.source import Parts

# What each transition earns, given the steps of the time limit that are left after it.
Worth = Callable[[Transitions, np.ndarray], np.ndarray]

TURNS = 48  # if the steps allow more than this, a turn is several episodes
HANDICAP = 0.97  # for each span of age, as the classifier has learnt to fault just the latest


class Auditions:
    """Training samples its actions, so it never shows whether a greedy policy would fall.

    Each candidate has a turn, and then the most promising has the next, until the steps are spent.
    """

    saved = ("candidates", "turns", "rng")

    def __init__(self, parts: Parts, worth: Worth, steps: int) -> None:
        self._policy, self._horizon, self._worth = parts.policy, parts.env.horizon, worth
        self._episodes = max(1, steps // (TURNS * self._horizon))
        self.longest_turn = self._episodes * self._horizon
        self.rng = parts.rng.spawn(1)[0]
        self.candidates: list[list[np.ndarray]] = []  # each one's weights, the latest first
        self.turns: list[list[float]] = []  # each one's worth in each of its turns

    def enter(self, weights: list[np.ndarray]) -> None:
        self.candidates.insert(0, weights)
        self.turns.append([])

    @property
    def next_up(self) -> int:
        if [] in self.turns:
            return self.turns.index([])
        return best(self.turns, np.concatenate(self.turns).max())

    @property
    def winner(self) -> int:
        return best(self.turns, np.concatenate(self.turns).mean())

    def hear(self, candidate: int) -> int:
        """Give a turn to the candidate whose weights the policy has. Return the steps spent."""
        seed, policy = np.random.SeedSequence(int(self.rng.integers(2**63))), self._policy
        moves: list[Move] = []
        play(
            policy.env, policy.seeded(seed), self._episodes, seed, see=lambda _, m: moves.append(m)
        )
        rows = [(m.states, m.actions, m.step.next_states, m.step.terminated) for m in moves]
        steps = Transitions(*map(np.concatenate, zip(*rows, strict=True)))
        left = self._horizon - 1 - np.concatenate([move.elapsed for move in moves])
        self.turns[candidate].append(float(self._worth(steps, left).sum()) * HANDICAP**candidate)
        return len(left)


def best(turns: list[list[float]], imagined: float) -> int:
    """Whose mean is highest with one more turn, imagined, which weighs most where turns are few."""
    return int(np.argmax([fmean([*own, imagined]) if own else -np.inf for own in turns]))

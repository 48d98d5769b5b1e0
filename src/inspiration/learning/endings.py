"""What an ending is worth to an imitator, who is never told whether it was a success.

Every reward is positive, so an ending worth nothing teaches the agent to put off a goal, and one
worth much teaches it to fall over. Here an episode that terminates rests until the time limit,
and that rest is scored like any other part of the episode: by how far it is the expert's.
"""

import numpy as np
import torch

from inspiration.demos.format import Demonstrations, evenly
from inspiration.learning.rollout import Rollout, Transitions
from inspiration.learning.source import Parts

MEMORY = 64  # the agent's latest episodes
MAX_JUDGED, MAX_NUMBERS = 256, 2**20  # of demonstrations, and of the states they are held to
TINY = 1e-6
LATE, EARLY = 0.25, 0.5  # rests: an expert's that is this short, and a novice's that is this long


class Endings:
    saved = ("rests", "first_rest", "verdicts")

    def __init__(self, parts: Parts) -> None:
        demos = parts.demos
        assert demos is not None
        self._horizon = parts.env.horizon
        self._unused = self._rest(demos.episode_lengths - 1, True)
        self._lasts = self._unused.min() == 0 and self._unused.mean() < LATE
        self._terminated = demos.terminated
        self.verdicts = Verdicts(parts, demos) if demos.terminated is None else None
        self.rests = np.zeros(0)
        self.first_rest: float | None = None  # over the agent's first episodes

    @property
    def _mishaps(self) -> bool:
        """Whether the expert mostly holds off, at times for good, what a novice soon meets."""
        return bool(self._lasts) and (self.first_rest or 0) > EARLY

    @property
    def _expert_rest(self) -> float:
        if self._mishaps:  # the agent is not paid to copy those
            return 0.0
        if self.verdicts:
            return (self._unused[self.verdicts.episodes] * self.verdicts.terminated).mean()
        return (self._unused * (self._terminated != 0)).mean()

    def note(self, rollout: Rollout) -> None:
        ended = rollout.ended.ravel()
        rests = self._rest(rollout.lengths[ended], rollout.decisions.terminated[ended])
        self.rests = np.concatenate([self.rests, rests])[-max(MEMORY, len(rests)) :]
        if self.first_rest is None and len(self.rests) >= MEMORY:
            self.first_rest = float(self.rests.mean())
        if self.verdicts and rollout.transitions.terminated.any():
            self.verdicts.learn(rollout.transitions)

    def judge(self, last_scores: np.ndarray) -> np.ndarray:
        """The probability that each rest is the expert's.

        `last_scores` is c of each terminating transition. Its odds are multiplied by the expert's
        odds of resting, over the agent's. So it pays more the longer the agent takes to get there.
        """
        if not len(last_scores):
            return last_scores
        theirs, ours = self._expert_rest, self.rests.mean()
        expert, agent = theirs * (1 - ours) * last_scores, ours * (1 - theirs) * (1 - last_scores)
        return expert / (expert + agent + 1e-300)

    def _rest(self, lengths: np.ndarray, terminated: np.ndarray | bool) -> np.ndarray:
        """The share of the time limit that each episode leaves unused."""
        return terminated * np.maximum(1 - lengths / self._horizon, 0)


class Verdicts:
    """Which demonstrations terminated, where their file does not say.

    One that stops early may have reached a goal, or its recording may have been cut. It counts as
    terminated once the agent has terminated nearer to its last state than any demonstration passes
    on its way.
    """

    saved = ("nearest",)

    def __init__(self, parts: Parts, demos: Demonstrations) -> None:
        self._frames, self._entries = parts.env.frames, parts.entries
        self.episodes = evenly(np.arange(demos.episodes), MAX_JUDGED)
        rows = evenly(demos.starts, MAX_NUMBERS // demos.observations[0].size + 256)
        owners = demos.last_rows.searchsorted(rows)
        left = (demos.last_rows[owners] - rows) / (demos.episode_lengths[owners] - 1)
        passed = demos.rows(rows).reshape(len(rows), -1).astype(float)
        spread = np.zeros(1) if parts.env.screen else passed.std(0)
        self._mean, self._unit = passed.mean(0), np.where(spread > TINY, spread, 1)
        self._last = self._scaled(demos.rows(demos.last_rows[self.episodes]))
        # On its way: not in an episode's last fifth, nor in the latter half of this same one.
        on_the_way = left >= np.where(self.episodes[:, None] == owners, 0.5, 0.2)
        self._passing = self._gaps(passed).min(1, where=on_the_way, initial=np.inf)
        self.nearest = np.full(len(self.episodes), np.inf)

    @property
    def terminated(self) -> np.ndarray:
        return self.nearest < self._passing

    def learn(self, seen: Transitions) -> None:
        for states in seen.states, seen.next_states:  # a file may lack its final states
            ends = self._frames(states[seen.terminated])
            ends = ends if self._entries is None else ends[:, self._entries]
            self.nearest = np.minimum(self.nearest, self._gaps(ends).min(1))

    def _scaled(self, states: np.ndarray) -> np.ndarray:
        return (states.reshape(len(states), -1) - self._mean) / self._unit

    def _gaps(self, states: np.ndarray) -> np.ndarray:
        """The distance from each demonstration's last state to each of these, [episodes, B]."""
        last, others = torch.from_numpy(self._last), torch.from_numpy(self._scaled(states))
        return torch.cdist(last, others).numpy()

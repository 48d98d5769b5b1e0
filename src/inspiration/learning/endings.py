"""What an ending is worth to an imitator, who is never told whether it was a success.

Every reward is positive, so an ending worth nothing teaches the agent to put off a goal, and one
worth much teaches it to fall over. Here an episode that terminates rests until the time limit,
and that rest is scored like any other part of the episode: by how far it is the expert's.
"""

import numpy as np

from inspiration.demos.format import Demonstrations
from inspiration.learning.rollout import Rollout

MEMORY = 64  # the agent's latest episodes


class Endings:
    saved = ("rests",)

    def __init__(self, demos: Demonstrations, horizon: int) -> None:
        self._horizon = horizon
        terminated = np.zeros(demos.episodes) if demos.terminated is None else demos.terminated
        self._expert_rest = self._rest(demos.episode_lengths - 1, terminated != 0).mean()
        self.rests = np.zeros(0)

    def score(self, rollout: Rollout, last_scores: np.ndarray) -> np.ndarray:
        """Note the rollout's endings, and return the probability that each rest is the expert's.

        `last_scores` is c of each terminating transition. Its odds are multiplied by how much
        longer the expert rests than the agent.
        """
        ended = rollout.ended.ravel()
        rests = self._rest(rollout.lengths[ended], rollout.decisions.terminated[ended])
        self.rests = np.concatenate([self.rests, rests])[-max(MEMORY, len(rests)) :]
        if not len(last_scores):
            return last_scores
        expert, agent = self._expert_rest * last_scores, self.rests.mean() * (1 - last_scores)
        return expert / (expert + agent + 1e-300)

    def _rest(self, lengths: np.ndarray, terminated: np.ndarray) -> np.ndarray:
        """The share of the time limit that each episode leaves unused."""
        return terminated * np.maximum(1 - lengths / self._horizon, 0)

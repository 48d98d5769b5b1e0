"""Plain reinforcement learning on the task's own reward: experts, and a control."""

import numpy as np

from inspiration.learning.rollout import Rollout
from inspiration.learning.source import RewardSource

NEEDS_DEMOS = False


class Source(RewardSource):
    def rewards(self, rollout: Rollout) -> np.ndarray:
        return rollout.task_rewards

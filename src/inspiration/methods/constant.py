"""The control that is paid the same for every step, and sees no demonstrations."""

import numpy as np

from inspiration.learning.rollout import Rollout
from inspiration.learning.source import RewardSource

NEEDS_DEMOS = False


class Source(RewardSource):
    def rewards(self, rollout: Rollout) -> np.ndarray:
        return np.ones(len(rollout.owners))

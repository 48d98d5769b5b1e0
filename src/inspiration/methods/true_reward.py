"""Plain reinforcement learning on the task's own reward: experts, and a control."""

import numpy as np

from inspiration.learning.rollout import Rollout
from inspiration.learning.source import RewardSource

NEEDS_DEMOS = False


class Source(RewardSource):
    def rewards(self, rollout: Rollout) -> np.ndarray:
        clip = self.parts.config.task_reward.clip
        return rollout.task_rewards.clip(-1, 1) if clip else rollout.task_rewards

    def view(self, rollout: Rollout) -> Rollout:
        if not self.parts.config.task_reward.per_life:
            return rollout
        over = rollout.decisions.terminated | (rollout.total(rollout.lost_life) > 0)
        return rollout._replace(
            decisions=rollout.decisions._replace(terminated=over),
            ended=rollout.ended | over.reshape(rollout.ended.shape),
        )

"""Advantage actor-critic: the policy and value steps of Algorithm 1."""

from inspiration.learning.config import A2CConfig
from inspiration.learning.onpolicy import Batch, OnPolicy


class Learner(OnPolicy[A2CConfig]):
    single_step = True

    def _improve(self, batch: Batch) -> dict[str, float]:
        policy, values = self._acted
        log_probs = self.network.distribution.log_prob(policy, batch.actions)
        loss = -(log_probs * batch.advantages).mean()
        return self._descend(loss, policy, values - batch.returns, self.config)

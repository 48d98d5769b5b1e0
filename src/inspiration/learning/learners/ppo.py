"""Proximal policy optimisation with the clipped objective (Schulman et al., 2017)."""

import torch

from inspiration.learning.config import PPOConfig
from inspiration.learning.onpolicy import Batch, OnPolicy


class Learner(OnPolicy[PPOConfig]):
    def _improve(self, batch: Batch) -> dict[str, float]:
        config = self.config
        for part in self._minibatches(batch, config.epochs, config.batch):
            policy, values = self.network(part.states)
            log_probs = self.network.distribution.log_prob(policy, part.actions)
            ratio = (log_probs - part.log_probs).exp()
            clipped = ratio.clamp(1 - config.clip, 1 + config.clip)
            loss = -torch.minimum(ratio * part.advantages, clipped * part.advantages).mean()
            metrics = self._descend(loss, policy, values - part.returns, config)
        return metrics

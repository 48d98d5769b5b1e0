"""Trust region policy optimisation (Schulman et al., 2015). It trains the Hopper experts."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.utils import parameters_to_vector

from inspiration.learning.config import TRPOConfig
from inspiration.learning.onpolicy import Batch, OnPolicy

FISHER_STRIDE = 5  # the curvature is estimated on every fifth state
BACKTRACKS, SHRINK = 10, 0.8


class Learner(OnPolicy[TRPOConfig]):
    def _improve(self, batch: Batch) -> dict[str, float]:
        kl = self._step_policy(batch)
        for part in self._minibatches(batch, self.config.epochs, self.config.batch):
            loss = (self.network.value(part.states) - part.returns).square().mean()
            self.optimiser.descend(loss)
        return {"kl": kl, "value_loss": loss.item()}

    def _step_policy(self, batch: Batch) -> float:
        """Take the longest natural-gradient step that gains within the trust region."""
        network, config, distribution = self.network, self.config, self.network.distribution
        parts = network.trunk, network.policy_head, distribution
        weights = [weight for part in parts for weight in part.parameters()]

        def gain(policy: Tensor) -> Tensor:
            ratio = (distribution.log_prob(policy, batch.actions) - batch.log_probs).exp()
            return (ratio * batch.advantages).mean()

        def gradient(of: Tensor, again: bool = False, differentiable: bool = False) -> Tensor:
            slopes = torch.autograd.grad(of, weights, None, again or differentiable, differentiable)
            return torch.cat([slope.reshape(-1) for slope in slopes])

        policy = network.policy(batch.states)
        old_policy, old_gain = policy.detach(), gain(policy)
        sample = network.policy(batch.states[::FISHER_STRIDE])
        kl_gradient = gradient(distribution.kl(sample.detach(), sample).mean(), differentiable=True)

        def fisher(vector: Tensor) -> Tensor:
            return gradient(kl_gradient @ vector, again=True) + config.damping * vector

        direction = conjugate_gradient(fisher, gradient(old_gain), config.cg_steps)
        step = direction * (2 * config.max_kl / (direction @ fisher(direction) + 1e-12)).sqrt()
        with torch.no_grad():
            start = parameters_to_vector(weights)
            for attempt in range(BACKTRACKS):
                _assign(weights, start + SHRINK**attempt * step)
                policy = network.policy(batch.states)
                kl = distribution.kl(old_policy, policy).mean().item()
                if kl <= config.max_kl and gain(policy) > old_gain:
                    return kl
            _assign(weights, start)
        return 0.0


def conjugate_gradient(multiply: Callable[[Tensor], Tensor], b: Tensor, steps: int) -> Tensor:
    """Approach the x with `multiply(x) == b`, for a positive definite linear map."""
    x, residual, direction = torch.zeros_like(b), b, b
    error = residual @ residual
    for _ in range(steps):
        if error < 1e-12:
            break
        product = multiply(direction)
        length = error / (direction @ product)
        x, residual = x + length * direction, residual - length * product
        previous, error = error, residual @ residual
        direction = residual + error / previous * direction
    return x


def _assign(weights: list[torch.nn.Parameter], vector: Tensor) -> None:
    for weight, values in zip(weights, vector.split([w.numel() for w in weights]), strict=True):
        weight.copy_(values.view_as(weight))

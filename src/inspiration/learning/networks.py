"""The agent's networks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from inspiration.envs.screen import Screen
from inspiration.learning.distributions import Categorical, Gaussian, MultiCategorical
from inspiration.learning.layers import linear, mlp, tensor
from inspiration.learning.tape import Tape
from inspiration.learning.vision import ConvTrunk

ACTIVATIONS = {"relu": nn.ReLU, "tanh": nn.Tanh}


class Moments(nn.Module):
    """The mean and standard deviation of all that it has been shown."""

    count: Tensor
    mean: Tensor
    std: Tensor
    variance: Tensor

    def __init__(self, shape: tuple[int, ...], floor: float) -> None:
        super().__init__()
        self.floor, self.fixed = floor, False
        self.register_buffer("count", torch.zeros((), dtype=torch.int64))
        self.register_buffer("mean", torch.zeros(shape))
        self.register_buffer("variance", torch.ones(shape))
        self.register_buffer("std", torch.ones(shape))

    def fix(self, mean: np.ndarray, std: np.ndarray) -> None:
        """Take these from now on."""
        self.mean.copy_(torch.from_numpy(mean))
        self.std.copy_(torch.from_numpy(std))
        self.fixed = True

    def update(self, batch: Tensor) -> None:
        if self.fixed:
            return
        self.count += len(batch)
        weight = len(batch) / int(self.count)
        mean = batch.mean(0)
        shift, variance = mean - self.mean, (batch - mean).square().mean(0)
        self.mean += weight * shift
        self.variance.lerp_(variance + (1 - weight) * shift.square(), weight)
        self.std = self.variance.sqrt().clamp(min=self.floor)

    def forward(self, x: Tensor) -> Tensor:
        return (x - self.mean) / self.std

    def undo(self, x: Tensor) -> Tensor:
        return x * self.std + self.mean


class ActorCritic(nn.Module):
    """A trunk φ with a policy head and a value head. The value can have a trunk of its own.

    `inputs` is the length of a state, or for images the arguments of a `ConvTrunk`. `outputs` is
    the number of choices or of dimensions, or else a list with the number of values of each entry
    of a multi-discrete action.
    """

    def __init__(
        self,
        inputs: int | dict[str, Any],
        outputs: int | list[int],
        discrete: bool,
        hidden: Sequence[int],
        activation: str,
        separate_value: bool,
    ) -> None:
        super().__init__()
        self.architecture = {
            "inputs": inputs,
            "outputs": outputs,
            "discrete": discrete,
            "hidden": list(hidden),
            "activation": activation,
            "separate_value": separate_value,
        }

        def trunk() -> nn.Module:
            if isinstance(inputs, int):
                return mlp([inputs, *hidden], ACTIVATIONS[activation])
            arguments: dict[str, Any] = inputs | {"screen": Screen(**inputs["screen"])}
            return ConvTrunk(**arguments, hidden=hidden)

        self.width = hidden[-1]
        self.shape = (inputs,) if isinstance(inputs, int) else tuple(inputs["screen"]["shape"])
        self.state_moments = Moments(self.shape, floor=1e-4) if isinstance(inputs, int) else None
        self.return_moments = Moments((), floor=1e-2)
        self.trunk = trunk()
        self.policy_head = linear(self.width, int(np.sum(outputs)), 0.01)
        self.distribution: Categorical | Gaussian
        if isinstance(outputs, list):
            self.distribution = MultiCategorical(outputs)
        else:
            self.distribution = Categorical() if discrete else Gaussian(outputs)
        self.value_trunk = trunk() if separate_value else None
        self.value_head = linear(self.width, 1, 1.0)

    @property
    def sees_images(self) -> bool:
        return len(self.shape) > 1

    def standardise(self, states: Tensor) -> Tensor:
        return self.state_moments(states).clamp(-10, 10) if self.state_moments else states

    def features(self, states: Tensor, tape: Tape | None = None) -> Tensor:
        """φ(s)."""
        return self.trunk(states, tape) if tape else self.trunk(self.standardise(states))

    def policy(self, states: Tensor, tape: Tape | None = None) -> Tensor:
        """The parameters of π(· | s), which `distribution` interprets."""
        return self.distribution(self.policy_head(self.features(states, tape)))

    def value(self, states: Tensor) -> Tensor:
        """V(s), in the standard units of `return_moments`."""
        return self.value_head((self.value_trunk or self.trunk)(self.standardise(states)))[:, 0]

    def forward(self, states: Tensor, tape: Tape | None = None) -> tuple[Tensor, Tensor]:
        """`policy` and `value`, with their common work done once."""
        inputs = self.standardise(states)
        features = self.trunk(inputs, tape) if tape else self.trunk(inputs)
        value_features = self.value_trunk(inputs) if self.value_trunk else features
        return self.distribution(self.policy_head(features)), self.value_head(value_features)[:, 0]

    @torch.inference_mode()
    def choose(
        self, states: np.ndarray, rng: np.random.Generator | None = None, tape: Tape | None = None
    ) -> np.ndarray:
        """Sample actions, or without `rng` take the likeliest."""
        parameters = self.policy(tensor(states, self), tape).cpu().numpy()
        if not np.isfinite(parameters).all():
            raise FloatingPointError("the policy's output is NaN: training diverged, or a state is")
        return self.distribution.choose(parameters, rng)

"""The one-step model, which says where the actions not taken would have led."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import smooth_l1_loss

from inspiration.learning.classifier import PairScale
from inspiration.learning.config import FitConfig
from inspiration.learning.networks import linear, mlp, tensor
from inspiration.learning.replay import Fitter, Replay
from inspiration.learning.rollout import Transitions

MEMORY = 40_000


class OneStepModel:
    """Predicts s′ - s for every action at once, from the agent's own transitions alone."""

    saved = ("network", "fitter", "memory", "rng")

    def __init__(
        self,
        choices: int,
        scale: PairScale,
        config: FitConfig,
        device: torch.device,
        rng: np.random.Generator,
    ) -> None:
        self._scale, self._batch, self.rng = scale, config.batch, rng
        self._size = size = len(scale.std) // 2
        self.network = nn.Sequential(
            mlp([size, *config.hidden], nn.ReLU),
            linear(config.hidden[-1], choices * size, 0.01),
            nn.Unflatten(1, (choices, size)),
        ).to(device)
        self.fitter = Fitter(self.network.parameters(), config)
        self.memory = Replay(MEMORY)

    @torch.no_grad()
    def next_states(self, seen: Transitions) -> np.ndarray:
        """The next state after every action, [B, A, D].

        It is the real next state, moved by the predicted difference from the action taken.
        So that action's is exact, and errors common to all actions cancel.
        """
        inputs = self._scale(seen.states, seen.next_states)[:, : self._size]
        steps = self.network(tensor(inputs, self.network)).cpu().numpy()
        taken = steps[np.arange(len(steps)), seen.actions, None]
        return seen.next_states[:, None] + (steps - taken) * self._scale.std[self._size :]

    def update(self, seen: Transitions) -> dict[str, float]:
        self.memory.add(self._scale(seen.states, seen.next_states), seen.actions)
        return self.fitter.catch_up(len(seen.states), "model_loss", self._loss)

    def _loss(self) -> Tensor:
        pairs, actions = (
            tensor(x, self.network) for x in self.memory.sample(self._batch, self.rng)
        )
        states, steps = pairs.chunk(2, 1)
        rows = torch.arange(len(actions), device=actions.device)
        return smooth_l1_loss(self.network(states)[rows, actions], steps, beta=0.1)

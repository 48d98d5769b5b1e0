"""PyTorch's fused Adam, without its `Optimizer` class.

That class imports the compiler, which doubles the time to start, and its bookkeeping takes longer
than the step itself on networks as small as these.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.optim.adam import adam

MEMORIES = "exp_avg", "exp_avg_sq", "step"  # as `torch.optim.Adam` names them

Group = tuple[Iterable[Tensor], float]  # some weights, and their learning rate


class Adam:
    def __init__(self, *groups: Group, eps: float = 1e-8) -> None:
        self._groups = [(list(weights), lr) for weights, lr in groups]
        self._memories = {
            w: (torch.zeros_like(w), torch.zeros_like(w), w.new_zeros(()))
            for weights, _ in self._groups
            for w in weights
        }
        self._eps = eps
        self.pace = 1.0  # multiplies the learning rates

    def descend(self, loss: Tensor, max_norm: float | None = None) -> None:
        """Take a step on the weights that `loss` depends on, their gradient cut to `max_norm`."""
        for weight in self._memories:
            weight.grad = None
        loss.backward()
        slopes = {w: grad for w in self._memories if (grad := w.grad) is not None}
        with torch.no_grad():
            excess = None
            if max_norm:
                norm = torch.nn.utils.get_total_norm(slopes.values(), foreach=True)
                excess = (norm / max_norm).clamp_(min=1)
            for weights, lr in self._groups:
                rows = [(w, slopes[w], *self._memories[w]) for w in weights if w in slopes]
                moved, grads, means, squares, steps = map(list, zip(*rows, strict=True))
                adam(
                    *(moved, grads, means, squares, [], steps),
                    fused=True,
                    grad_scale=excess,
                    amsgrad=False,
                    beta1=0.9,
                    beta2=0.999,
                    lr=lr * self.pace,
                    weight_decay=0,
                    eps=self._eps,
                    maximize=False,
                )

    def state_dict(self) -> dict[str, Any]:
        named = (dict(zip(MEMORIES, each, strict=True)) for each in self._memories.values())
        return {"state": dict(enumerate(named))}

    def load_state_dict(self, stored: dict[str, Any]) -> None:
        memories = list(self._memories.values())
        for i, named in stored["state"].items():
            for memory, name in zip(memories[i], MEMORIES, strict=True):
                memory.copy_(named[name])

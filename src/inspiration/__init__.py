"""Imitation learning from states alone, when expert and agent act differently."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inspiration.demos.format import Demonstrations, load_demos
    from inspiration.errors import InputError
    from inspiration.learning.policy import load_policy
    from inspiration.runs.api import evaluate, train

__all__ = ["Demonstrations", "InputError", "evaluate", "load_demos", "load_policy", "train"]

# Imported on first use, so that the commands that need no PyTorch start without it.
_HOMES = {
    "Demonstrations": "demos.format",
    "InputError": "errors",
    "evaluate": "runs.api",
    "load_demos": "demos.format",
    "load_policy": "learning.policy",
    "train": "runs.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)

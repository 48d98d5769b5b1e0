"""Imitation learning from states alone, when expert and agent act differently."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inspiration.api import evaluate, record, train
    from inspiration.demos.format import Demonstrations
    from inspiration.demos.readers import load_demos
    from inspiration.demos.writers import save_demos
    from inspiration.errors import InputError
    from inspiration.learning.policy import Policy, load_policy
    from inspiration.report.sketches import plot_demos
    from inspiration.study.new import init

__all__ = [
    "Demonstrations",
    "InputError",
    "Policy",
    "evaluate",
    "init",
    "load_demos",
    "load_policy",
    "plot_demos",
    "record",
    "save_demos",
    "train",
]

# Imported on first use, so that the commands that need no PyTorch start without it.
_HOMES = {
    "Demonstrations": "demos.format",
    "InputError": "errors",
    "Policy": "learning.policy",
    "evaluate": "api",
    "init": "study.new",
    "load_demos": "demos.readers",
    "load_policy": "learning.policy",
    "plot_demos": "report.sketches",
    "record": "api",
    "save_demos": "demos.writers",
    "train": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)

"""Capturing a run's whole state, so that a resumed run is the same run, bit for bit.

A class takes part by naming its changing attributes in `saved`.
"""

import pickle
from pathlib import Path
from typing import Any

import numpy as np
import torch

from inspiration.errors import InputError, naming
from inspiration.files import atomic, check_version

FORMAT_VERSION = 1


def capture(thing: Any) -> Any:
    """Reduce `thing` to tensors and plain values, which load without running code."""
    if hasattr(thing, "saved"):
        return {name: capture(getattr(thing, name)) for name in thing.saved}
    if hasattr(thing, "state_dict"):
        return thing.state_dict()
    if isinstance(thing, np.random.Generator):
        return thing.bit_generator.state
    if isinstance(thing, np.ndarray):
        return torch.from_numpy(thing.copy())
    if isinstance(thing, list | tuple):
        return [capture(item) for item in thing]
    if isinstance(thing, dict):
        return {name: capture(item) for name, item in thing.items()}
    return thing.item() if isinstance(thing, np.generic) else thing


def restore(thing: Any, state: dict[str, Any]) -> None:
    """What an earlier release did not save keeps the value that it starts with."""
    for name in filter(state.__contains__, thing.saved):
        part = getattr(thing, name)
        if hasattr(part, "saved"):
            restore(part, state[name])
        elif hasattr(part, "load_state_dict"):
            part.load_state_dict(state[name])
        elif isinstance(part, np.random.Generator):
            part.bit_generator.state = state[name]
        else:
            setattr(thing, name, _arrays(state[name]))


def _arrays(state: Any) -> Any:
    if isinstance(state, list):
        return [_arrays(item) for item in state]
    if isinstance(state, dict):
        return {name: _arrays(item) for name, item in state.items()}
    return state.numpy().copy() if isinstance(state, torch.Tensor) else state


def save(thing: Any, path: Path) -> None:
    with atomic(path) as file:
        torch.save({"format_version": FORMAT_VERSION, "state": capture(thing)}, file)


def load(thing: Any, path: Path) -> None:
    with naming(path):
        try:
            stored = torch.load(path, map_location="cpu", weights_only=True)
        except (RuntimeError, OSError, EOFError, pickle.UnpicklingError) as error:
            raise InputError("damaged; delete it to go back to the one before, if any") from error
        check_version(stored.get("format_version"), FORMAT_VERSION)
    restore(thing, stored["state"])

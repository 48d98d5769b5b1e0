"""Episodes as arrays in memory."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from inspiration.demos.format import Demonstrations
from inspiration.envs.observer import column_names
from inspiration.errors import InputError

Shapes = Collection[tuple[int, ...]]


def from_memory(given: Any, shapes: Shapes) -> Demonstrations:
    """One episode or a list of them. An episode is its observations, or a dict of arrays."""
    if isinstance(given, np.ndarray) and given.dtype != object:
        return from_array(given, shapes)
    if not isinstance(given, Mapping | Sequence | np.ndarray):
        raise InputError(f"is a {type(given).__name__}; give a path, an array or a list of them")
    if isinstance(given, Mapping) or not len(given) or _is_one_state(given[0], shapes):
        given = [given]
    observations, lengths, names = join([_arrays(episode) for episode in given])
    return Demonstrations(observations, lengths, column_names=names)


def from_array(array: np.ndarray, shapes: Shapes) -> Demonstrations:
    """[states, ...] is one episode, and [episodes, states, ...] several of one length."""
    if array.ndim > 1 and array.shape[1:] not in shapes:
        images = array.dtype in (np.uint8, np.bool_)
        several = array.ndim == 5 or (array.ndim == 3 and not images)
        if several or array.shape[2:] in shapes:
            lengths = np.full(len(array), array.shape[1])
            return Demonstrations(array.reshape(lengths.sum(), *array.shape[2:]), lengths)
    return Demonstrations(array, np.array(array.shape[:1]))


def join(episodes: Sequence[Any]) -> tuple[np.ndarray, np.ndarray, list[str] | None]:
    """Lay arrays, or dicts or tuples of them, end to end. Return states, lengths and names."""
    arrays, names = [], None
    for i, episode in enumerate(episodes):
        if isinstance(episode, Mapping | tuple):
            episode, own = side_by_side(dict(_leaves(episode, ())))
            if own != (names := names or own):
                raise InputError(f"episode {i} has other parts than episode 0")
        arrays.append(episode)
        if episode.shape[1:] != arrays[0].shape[1:] or not episode.ndim:
            raise InputError(
                f"episode {i} has shape {episode.shape}, and episode 0 {arrays[0].shape}; "
                "each must be [states, ...], with states of one shape"
            )
    if not arrays:
        raise InputError("holds no episodes; record or export it again")
    return np.concatenate(arrays), np.array([len(array) for array in arrays]), names


def side_by_side(parts: Mapping[str, np.ndarray]) -> tuple[np.ndarray, list[str]]:
    """Named arrays [N, ...] → their columns [N, W], and the columns' names."""
    if len({part.shape[:1] for part in parts.values()}) != 1:
        raise InputError(f"the parts {', '.join(parts)} differ in length")
    flat = [part.reshape(len(part), np.prod(part.shape[1:], dtype=int)) for part in parts.values()]
    names = [n for name, f in zip(parts, flat, strict=True) for n in column_names(name, f.shape[1])]
    return np.concatenate(flat, 1), names


def _leaves(tree: Any, path: tuple[str, ...]) -> Iterator[tuple[str, np.ndarray]]:
    if not isinstance(tree, Mapping | tuple):
        yield ".".join(path), _array(tree)
        return
    for key in sorted(tree, key=str) if isinstance(tree, Mapping) else range(len(tree)):
        yield from _leaves(tree[key], (*path, str(key)))


def _arrays(episode: Any) -> Any:
    """A list of nested observations → the same nest of arrays."""
    if isinstance(episode, Mapping):
        return episode
    first = episode[0] if isinstance(episode, list | tuple) and episode else None
    if isinstance(first, Mapping):
        return {key: _arrays([one[key] for one in episode]) for key in first}
    if isinstance(first, tuple) and any(np.ndim(part) for part in first):
        return tuple(_arrays(list(part)) for part in zip(*episode, strict=True))
    return _array(episode)


def _array(values: Any) -> np.ndarray:
    try:
        return np.asarray(values)
    except ValueError as error:
        raise InputError(f"an episode's states differ in shape ({error})") from error


def _is_one_state(first: Any, shapes: Shapes) -> bool:
    """A dict in a list is always an episode."""
    array = _arrays(first)
    return isinstance(array, np.ndarray) and (not array.ndim or array.shape in shapes)

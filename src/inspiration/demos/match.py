"""Matching demonstrations to an environment: their form, and the columns that the two share."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inspiration.demos import mapped
from inspiration.demos.format import Demonstrations
from inspiration.envs.base import BatchEnv
from inspiration.envs.observer import Observer, Part
from inspiration.errors import InputError, naming, unknown

Columns = Sequence[int | str] | None
PREFIXES = ("obs", "observation", "observations", "state", "states")


def state_shapes(env: BatchEnv) -> list[tuple[int, ...]]:
    """The shapes that one recorded state of `env` may have."""
    if not env.observer:
        return [env.frame_shape, env.states.shape[1:]]
    first, *others = env.observer.parts
    observed = (env.observer.width,) if others else tuple(first.shape)
    return [observed, env.frame_shape] if env.screen else [observed]


def compared_entries(env: BatchEnv, columns: Columns) -> np.ndarray | None:
    """The entries of the agent's state that `columns` name, in that order. None: all of them."""
    if columns is None:
        return None
    observer = _vector_observer(env)
    sources = observer.sources
    with naming("columns"):
        chosen = _pick(columns, observer.names, observer.width)
    entries = np.concatenate([np.flatnonzero(sources == column) for column in chosen])
    if not len(entries):
        raise InputError("columns: name an image whole, not some of its pixels")
    return entries


def match(
    demos: Demonstrations, env: BatchEnv, columns: Columns = None, demo_columns: Columns = None
) -> Demonstrations:
    """Put the demonstrations in the form of the agent's states, or of their compared entries."""
    if env.screen and columns is None and demo_columns is None:
        return replace(demos, observations=_images(demos.observations, env), column_names=None)
    observer, entries = _vector_observer(env), compared_entries(env, columns)
    wanted = _pick(columns, observer.names, observer.width)
    given = demos.observations.reshape(len(demos.observations), -1)
    keyed = any(isinstance(key, str) for part in observer.parts for key in part.path)
    if demo_columns is not None:
        with naming("demo_columns"):
            given = given[:, _pick(demo_columns, demos.column_names, given.shape[1])]
    elif keyed and demos.column_names and not _unnamed(demos.column_names):
        given = given[:, _by_name([observer.names[i] for i in wanted], demos.column_names)]
    elif given.shape[1] == observer.width:
        given = given if columns is None else given[:, wanted]
    elif given.shape[1] == env.states.shape[1]:  # recorded as states, with categories one-hot
        return _finish(demos, given if entries is None else given[:, entries])
    if given.shape[1] != len(wanted):
        raise InputError(_misfit(demos, given.shape[1], env, columns, len(wanted)))
    if observer.plain:
        return _finish(demos, given)
    whole = given
    if columns is not None:  # the other columns get some valid value, and are dropped again
        firsts = [part.firsts or np.zeros(part.size) for part in observer.parts]
        whole = np.tile(np.concatenate(firsts, dtype=np.float32), (len(given), 1))
        whole[:, wanted] = given
    states = observer.states(whole)
    return _finish(demos, states if entries is None else states[:, entries])


def _finish(demos: Demonstrations, states: np.ndarray) -> Demonstrations:
    if max(-float(states.min()), float(states.max())) > 1e18:  # its square must fit float32
        row = np.abs(states).max(1).argmax()
        raise InputError(f"row {row} holds {np.abs(states[row]).max():g}, too large to learn from")
    return replace(demos, observations=states, column_names=None)


def _vector_observer(env: BatchEnv) -> Observer:
    if env.screen:
        raise InputError(f"columns are chosen among vectors, and {env.id}'s states are images")
    return env.observer or Observer([Part((), env.frame_shape)])


def _misfit(demos: Demonstrations, width: int, env: BatchEnv, columns: Columns, count: int) -> str:
    whole = width == demos.observations[0].size
    shape = demos.observations.shape[1:] if whole else (width,)
    listed = f" ({_some(demos.column_names)})" if whole and demos.column_names else ""
    ours = f"{env.id}'s ({count},)" if columns is None else f"`columns` names {count}"
    return (
        f"its states have shape {shape}{listed}, and {ours}; check the environment, or choose "
        "the columns that they share with --demo-columns and --columns, as in 0:4,7"
    )


def _images(frames: np.ndarray, env: BatchEnv) -> np.ndarray:
    observer, top = env.observer, env.brightest
    if observer and frames.shape[1:] in (tuple(observer.parts[0].shape), (observer.width,)):
        part = observer.parts[0]
        _check_brightness(frames, env, top // part.gain if frames.dtype.kind == "f" else top)
        if frames.dtype != np.uint8 or frames.shape[1:] != env.frame_shape or part.axes[0]:
            blocks = mapped.parts(frames)
            return np.concatenate([observer.states(block).astype(np.uint8) for block in blocks])
    if frames.shape[1:] == env.states.shape[1:]:
        frames = env.frames(frames)
    if (shape := frames.shape[1:]) != env.frame_shape:
        raise InputError(
            f"its states have shape {shape}, and {env.id}'s {state_shapes(env)[0]}; "
            "record the environment's own observations"
        )
    _check_brightness(frames, env, top)
    return frames.astype(np.uint8, copy=False)


def _check_brightness(frames: np.ndarray, env: BatchEnv, top: int) -> None:
    whole = not (env.observer and env.observer.parts[0].floats)
    for part in mapped.parts(frames):
        scaled = whole and part.dtype.kind == "f" and (part % 1).any()
        if part.min() < 0 or part.max() > top or scaled:
            raise InputError(
                f"its images hold {part.dtype} from {part.min()} to {part.max()}, and {env.id}'s "
                f"{'whole ' * whole}numbers from 0 to {top}; store them unscaled, as it gives them"
            )


def _pick(columns: Columns, names: Sequence[str] | None, width: int) -> list[int]:
    """Each is a position from 0, a range such as 0:4, or the name of a column or of a part."""
    if columns is None:
        return list(range(width))
    picked: list[int] = []
    for text in map(str, columns):
        if span := re.fullmatch(r"(-?\d+)|(-?\d*):(-?\d*)", text.replace(" ", "")):
            ends = [int(end) if end else None for end in span.groups()]
            if any(end and not -width <= end < width + (i == 2) for i, end in enumerate(ends)):
                raise InputError(f"{text} is past its {width} columns, which count from 0")
            found = list(range(width)[slice(*ends[1:])]) if ends[0] is None else [ends[0] % width]
        elif not names:
            raise InputError(f"{text!r} is no position or range such as 0:4, and none has a name")
        else:
            words = _words(text)
            found = [i for i, name in enumerate(names) if name == text]
            found = found or [i for i, name in enumerate(names) if _words(name) == words]
            within = re.compile(rf"{re.escape(text)}[.[]", re.IGNORECASE)
            found = found or [i for i, name in enumerate(names) if within.match(name)]
            if not found:
                raise InputError(unknown("column", text, names[:50]))
        if not found:
            raise InputError(f"{text} is an empty range")
        picked += found
    if len(set(picked)) < len(picked):
        raise InputError(f"{', '.join(map(str, columns))} names a column twice")
    return picked


def _by_name(wanted: Sequence[str], names: Sequence[str]) -> list[int]:
    """Gymnasium sorts a dictionary's keys, so a table's order says nothing."""
    places = {_words(name): i for i, name in enumerate(names)}
    bare = {words[1:]: i for words, i in places.items() if words and words[0] in PREFIXES}
    places = bare | places
    found = [places.get(words := _words(name), places.get((*words, "0"))) for name in wanted]
    if None in found:
        raise InputError(
            f"has no column {wanted[found.index(None)]!r}, only {_some(names)}; name its columns "
            f"{_some(wanted)}, or list them in that order with --demo-columns"
        )
    return [place for place in found if place is not None]


def _unnamed(names: Sequence[str]) -> bool:
    """Whether they only count, as 0, 1, 2 and state[0], state[1] do."""
    return all(re.fullmatch(rf"({'|'.join(PREFIXES)}|)[\W_]*\d+\W*", name) for name in names)


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+|\d+", name.casefold()))


def _some(names: Sequence[str]) -> str:
    return ", ".join([*names[:12], *["…"] * (len(names) > 12)])

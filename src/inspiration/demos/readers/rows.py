"""Arrays with a row for each state, and the many ways of saying where their episodes end."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from inspiration.demos.format import Demonstrations
from inspiration.errors import InputError

# What a column or a key is for, by its name in lower case. Any other is part of the state.
ROLES = {
    "episode": r"(episode|ep|trajectory|traj)s?(_?(ids?|index|idx|no|nr|num|number))?",
    "step": r"t|(time_?)?step|(step|frame)_?(id|index|idx|number)|frame",
    "index": r"|unnamed_0|index|idx|row|index_level_\d+",
    "terminated": r"terminated|terminals?|terminations?",
    "truncated": r"truncated|truncations?|timeouts?",
    "done": r"dones?",
    "rewards": r"rewards?|rews?",
    "returns": r"(episode_)?returns?",
    "actions": r"actions?(_.+|\d+)?|acts?(_?\d+)?",
    "unused": r"time|time_s|timestamp|infos?|next_.+",
}


def role(name: str) -> str | None:
    words = re.sub(r"[\W_]+", "_", name.casefold()).strip("_")
    return next((role for role, names in ROLES.items() if re.fullmatch(names, words)), None)


@dataclass
class Rows:
    """`extra` holds an array for each role that is present. NaN there is a blank."""

    observations: np.ndarray
    extra: dict[str, np.ndarray] = field(default_factory=dict)
    names: Sequence[str] | None = None
    place: Callable[[int], str] = "row {}".format

    def demonstrations(self, lengths: np.ndarray | None = None) -> Demonstrations:
        """With `lengths`, an array may have a row for each transition or each episode instead."""
        lengths = self._lengths() if lengths is None else lengths
        states = Demonstrations(self.observations, lengths)
        rewards, returns = self._per_transition("rewards", states), self.extra.get("returns")
        if returns is not None and len(returns) == len(self.observations):
            returns = returns[states.last_rows]
        elif returns is None and rewards is not None and len(rewards) == states.transitions:
            paid = self.extra["rewards"]  # with the last step's, whose next state may be missing
            counts = states.episode_lengths - (len(paid) == states.transitions)
            returns = np.add.reduceat(np.nan_to_num(paid), counts.cumsum() - counts, dtype=float)
        return Demonstrations(
            states.observations,
            lengths,
            self._terminated(states),
            returns,
            self._per_transition("actions", states),
            rewards,
            self.names,
        )

    def _per_transition(self, name: str, states: Demonstrations) -> np.ndarray | None:
        """A row's value is for the step from it, unless each episode's first is blank."""
        values = self.extra.get(name)
        if values is None or values.shape[:1] != states.observations.shape[:1]:
            return values
        rows = states.starts
        if values.dtype.kind == "f":
            blank = np.isnan(values.reshape(len(values), -1)).any(1)
            if blank.all():
                return None
            rows = rows + blank[states.last_rows + 1 - states.episode_lengths].all()
            if blank[rows].any():
                place = self.place(rows[blank[rows].argmax()])
                raise InputError(f"{place} lacks its {name}; fill it in, or delete the column")
        return values[rows]

    def _terminated(self, states: Demonstrations) -> np.ndarray | None:
        flags, last = self.extra.get("terminated"), states.last_rows
        if flags is None or flags.shape != states.observations.shape[:1]:
            return flags
        return (flags[last] > 0) | (flags[last - 1] > 0)  # on the last state, or the last step

    def _lengths(self) -> np.ndarray:
        count, extra = len(self.observations), self.extra
        for name, values in extra.items():
            if name != "returns" and values.shape[:1] != (count,):
                raise InputError(
                    f"its {name} have shape {values.shape} for {count} states; "
                    "add `episode_lengths`, or give each state a row"
                )
        if count < 2:
            return np.array([count])
        if "episode" in extra:
            ends = np.diff(self._gather_episodes()) != 0
        elif flags := [
            extra[name] for name in ("terminated", "truncated", "done") if name in extra
        ]:
            ended, blank = np.any([f > 0 for f in flags], 0), np.isnan(flags[0].astype(float))
            ends = (ended | blank)[:-1] & ~blank[1:]  # a final state's row has blank flags
        elif (clock := extra.get("step", extra.get("index"))) is not None:
            ends = np.diff(clock.astype(float)) <= 0
            if (stray := ends & (clock[1:] > clock.min() + 1)).any():
                raise InputError(
                    f"{self.place(stray.argmax() + 1)}: the steps go back, but not to their "
                    "start; sort the rows, or add an `episode` column"
                )
        else:
            ends = np.zeros(0, bool)
        edges = np.concatenate([[0], np.flatnonzero(ends) + 1, [count]])
        if (alone := np.diff(edges) < 2).any():
            place = self.place(edges[alone.argmax()])
            raise InputError(f"{place} is an episode of one state; delete it, or mend its episode")
        return np.diff(edges)

    def _gather_episodes(self) -> np.ndarray:
        """Put each episode's rows together and in order. Return each row's episode."""
        labels, step = self.extra["episode"], self.extra.get("step")
        openings = np.flatnonzero(np.concatenate([[True], labels[1:] != labels[:-1]]))
        _, first, which = np.unique(labels[openings], return_index=True, return_inverse=True)
        episodes = first[which].repeat(np.diff(openings, append=len(labels)))
        together = len(first) == len(openings)
        if step is None and not together:
            row = openings[(first[which] != np.arange(len(which))).argmax()]
            raise InputError(
                f"{self.place(row)}: its episode came earlier too, so it may go on or be another; "
                "number the episodes apart, or add a `step` column"
            )
        if step is None or (together and ((step[1:] > step[:-1]) | (np.diff(episodes) > 0)).all()):
            return episodes
        order, place = np.lexsort([step, episodes]), self.place
        self.observations, self.place = self.observations[order], lambda row: place(order[row])
        self.extra = {k: v[order] if len(v) == len(order) else v for k, v in self.extra.items()}
        if (twice := (np.diff(step[order]) == 0) & (np.diff(episodes[order]) == 0)).any():
            raise InputError(
                f"{self.place(twice.argmax() + 1)} has the episode and the step of "
                f"{self.place(twice.argmax())}; number them apart"
            )
        return episodes[order]

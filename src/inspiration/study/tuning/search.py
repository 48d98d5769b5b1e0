"""A file in `experiments/searches/`."""

from pathlib import Path
from typing import Annotated, Any

import optuna
from pydantic import (
    Field,
    JsonValue,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from inspiration.settings import Settings, merge, validate
from inspiration.study.spec import Axis, Grid, Method, Name, Overrides, Reward

Point = dict[str, Any]
Values = Annotated[list[JsonValue], Field(min_length=1)]


class Range(Settings):
    """Sampled on a log scale, and rounded to two figures."""

    low: PositiveFloat
    high: PositiveFloat

    @model_validator(mode="after")
    def _ordered(self) -> "Range":
        if self.low >= self.high:
            raise ValueError("low must be below high")
        return self


class Search(Settings):
    tasks: Axis[Name]
    learner: Name
    method: Method = "inspiration"
    reward: Reward = "basic"
    n_demos: PositiveInt = 10
    experts: PositiveInt = 1
    settings: Overrides  # for the trials alone, such as fewer steps
    seeds: Axis[NonNegativeInt]
    trials: PositiveInt  # the first is the untuned settings
    # Not the number of cores, so that a search is the same on every machine.
    parallel: PositiveInt = 4
    prune_at: list[Annotated[float, Field(gt=0, lt=1)]] = Field(default_factory=lambda: [0.5])
    finalists: PositiveInt = 3
    final_seeds: Axis[NonNegativeInt]
    space: Annotated[dict[str, Range | Values], Field(min_length=1)]

    @model_validator(mode="after")
    def _fresh(self) -> "Search":
        if seen := set(self.seeds) & set(self.final_seeds):
            raise ValueError(f"final_seeds must be fresh, and {min(seen)} is in seeds too")
        return self

    def check(self, source: Path) -> None:
        """Try the ends of each range, and each listed value."""
        for key, values in self.space.items():
            for value in (values.low, values.high) if isinstance(values, Range) else values:
                self.grid({key: value}, source)

    def grid(self, point: Point, source: Path) -> Grid:
        chosen = self.learner, self.method, self.reward, self.n_demos
        names = "learners", "methods", "rewards", "n_demos"
        axes = {name: [value] for name, value in zip(names, chosen, strict=True)}
        shared = self.model_dump(include={"tasks", "seeds", "experts"})
        return validate(Grid, {**axes, **shared, "settings": merge(self.settings, point)}, source)

    def suggest(self, trial: optuna.Trial) -> None:
        for key, values in self.space.items():
            if isinstance(values, Range):
                trial.suggest_float(key, values.low, values.high, log=True)
            else:  # by place, as Optuna cannot store a list
                trial.suggest_categorical(key, range(len(values)))

    def point(self, params: dict[str, Any]) -> Point:
        """The settings that a trial's parameters stand for."""
        return {
            key: float(f"{params[key]:.2g}") if isinstance(values, Range) else values[params[key]]
            for key, values in self.space.items()
        }

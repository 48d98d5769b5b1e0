"""Strict settings: reading, merging and validating them with messages that name the key."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from ruamel.yaml import YAML, YAMLError

from inspiration.errors import InputError, naming, unknown

Model = TypeVar("Model", bound=BaseModel)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _refuse_slips(cls, given: Any) -> Any:
        for key, value in given.items() if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
            if isinstance(value, bool) and cls.model_fields[key].annotation is not bool:
                raise ValueError(f"{key} cannot be {str(value).lower()}")
        return given


def validate(model: type[Model], given: Any, source: object) -> Model:
    """Build `model`, or raise an error naming `source` and every bad key in it."""
    try:
        return model.model_validate(given)
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            place = ".".join(map(str, problem["loc"]))
            cause = problem["msg"].removeprefix("Value error, ")
            if problem["type"] not in ("value_error", "missing"):
                cause += f" (got {problem['input']!r})"
            problems.append(": ".join(filter(None, [str(source), place, cause])))
        raise InputError("\n".join(problems)) from None


def parse_yaml(text: bytes | str, source: object) -> Any:
    """Parse YAML 1.2, as DVC does: `1e-3` is a number, and a repeated key is an error."""
    try:
        return YAML(typ="safe", pure=True).load(text)
    except YAMLError as error:
        raise InputError(f"{source}: not valid YAML: {error}") from None


def read_yaml(path: Path, model: type[Model]) -> Model:
    with naming(path):
        text = path.read_bytes()
    return validate(model, parse_yaml(text, path) or {}, path)


def merge(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Merge nested settings, later layers winning. A key `a.b` stands for `a: {b: ...}`."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for dotted, value in layer.items():
            key, _, rest = str(dotted).partition(".")
            if rest:
                value = {rest: value}
            if isinstance(value, Mapping):
                earlier = merged.get(key)
                value = merge(earlier if isinstance(earlier, Mapping) else {}, value)
            merged[key] = value
    return merged

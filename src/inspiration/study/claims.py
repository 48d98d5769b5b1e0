"""`experiments/claims.yaml`: what a study sets out to test. See docs/report.md."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, RootModel, model_validator

from inspiration.errors import unknown
from inspiration.learning.rewards import REWARDS
from inspiration.methods import METHODS
from inspiration.settings import Settings, read_yaml
from inspiration.study.spec import Name


def _arm(name: str) -> str:
    known = [*REWARDS.names(), *(m for m in METHODS.names() if m != "inspiration")]
    if name not in known:
        raise ValueError(unknown("arm", name, known))
    return name


class Choice(Settings):
    """Which runs. A control has no N, and so suits any."""

    figure: PositiveInt | None = None
    task: Name | None = None
    trunk: Literal["shared", "separate"] | None = None
    arm: Annotated[str, AfterValidator(_arm)] | None = None  # a reward, or another method
    n_demos: PositiveInt | None = None

    @property
    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class Rule(Settings):
    measure: Literal["score", "return_mean", "reward_drift", "state_distance"] = "score"
    minus: Choice = Choice()  # how the runs to compare with differ from the claim's own
    at_least: float | None = None
    at_most: float | None = None

    @property
    def bounds(self) -> tuple[float, float]:
        low, high, far = self.at_least, self.at_most, float("inf")
        return -far if low is None else low, far if high is None else high

    @model_validator(mode="after")
    def _has_a_margin(self) -> Self:
        if self.at_least is None and self.at_most is None:
            raise ValueError("a rule needs `at_least` or `at_most`")
        if self.bounds[0] > self.bounds[1]:
            raise ValueError("at_least exceeds at_most")
        return self


class Claim(Settings):
    statement: str
    runs: Choice
    rules: Annotated[list[Rule], Field(min_length=1)]

    @model_validator(mode="after")
    def _names_an_arm(self) -> Self:
        if not self.runs.arm:
            raise ValueError("runs needs an `arm`, or it would mix imitators with controls")
        return self


def read_claims(root: Path) -> dict[str, Claim]:
    if not (path := root / "experiments" / "claims.yaml").exists():
        return {}
    return read_yaml(path, RootModel[dict[Annotated[Name, BeforeValidator(str)], Claim]]).root

"""Everything that defines a run, apart from its demonstrations."""

from collections.abc import Iterable, Mapping
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    NonNegativeInt,
    PositiveInt,
    field_validator,
    model_validator,
)

from inspiration.envs import EnvSpec
from inspiration.envs.actions import ActionSet
from inspiration.errors import InputError
from inspiration.learning.config import AgentConfig
from inspiration.learning.rewards import REWARDS
from inspiration.methods import CLONE, METHODS, NEED_ACTIONS, PAID_BY_REWARD
from inspiration.settings import Settings, merge, parse_yaml, validate

Device = Literal["auto", "cpu", "cuda"]
PAPERS_CHOICES = {"learner", "trunk", "reward"}  # giving one asks for the paper's method
EpisodeCount = Annotated[int, Field(gt=0, le=100_000)]


def _listed(given: Any) -> Any:
    """Take "0:4,7" as a list, and NumPy's integers as Python's."""
    if isinstance(given, str):
        given = [text.strip() for text in given.split(",")]
    items = list(given) if isinstance(given, Iterable) else [given]
    return [int(x) if isinstance(x, Integral) or str(x).isdecimal() else x for x in items]


Columns = Annotated[tuple[int | str, ...], BeforeValidator(_listed), Field(min_length=1)]


class EvalConfig(Settings):
    """Evaluation plays whole episodes that training never sees."""

    points: PositiveInt = 10  # on the curve, after the one at step 0
    episodes: EpisodeCount = 5  # at each point but the last
    final_episodes: EpisodeCount = 20
    greedy: bool = True  # play the likeliest action, and otherwise sample


class RunConfig(AgentConfig):
    env: str
    env_kwargs: dict[str, JsonValue] = Field(default_factory=dict)
    horizon: PositiveInt | None = None
    stagger: NonNegativeInt = 0  # steps over which training's first episodes are cut short
    actions: str = "native"
    method: Annotated[str, AfterValidator(METHODS.check)] = "inspiration"
    n_demos: PositiveInt | None = None  # None: all of them
    columns: Columns | None = None  # of the agent's observation, to compare; None: all
    demo_columns: Columns | None = None  # the demonstrations' columns that match them, in order
    steps: PositiveInt = 600_000
    seed: NonNegativeInt = 0
    eval: EvalConfig = EvalConfig()
    stop_at: float | None = None  # for experts: stop on reaching this return

    @property
    def env_spec(self) -> EnvSpec:
        return EnvSpec(self.env, self.env_kwargs, self.horizon)

    @field_validator("reward", mode="before")
    @classmethod
    def _not_a_control(cls, name: object) -> object:
        if name in METHODS.names():
            raise ValueError(f"{name!r} is a method, not a reward; give it as the method")
        return name

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.steps < self.learning.envs:
            raise ValueError(
                f"steps is {self.steps}, less than one for each of {self.learner}.envs "
                f"({self.learning.envs})"
            )
        if self.stop_at is not None and self.method != "true-reward":
            raise ValueError("stop_at reads the task's reward, so only true-reward may use it")
        if self.columns and self.method in CLONE:
            raise ValueError(
                f"{self.method} copies the expert in the agent's whole state, so it takes no "
                "`columns`; use guided, inspiration or gaifo"
            )
        if self.method == "guided" and self.learner == "trpo":
            raise ValueError(
                "guided's cloning term would leave trpo's trust region; use ppo or a2c"
            )
        if self.columns and self.trunk == "shared":
            raise ValueError("a shared trunk reads the whole state; `columns` needs trunk separate")
        return self

    def check_actions(self, actions: ActionSet) -> None:
        ranks = self.method in PAID_BY_REWARD and REWARDS.load(self.reward).ALL_ACTIONS
        if ranks and not actions.discrete:
            fault = "too many" if actions.counts else "continuous"
            sets = "a JSON file" if actions.counts else "kmeans:K, grid:K or a JSON file"
            raise InputError(
                f"reward {self.reward} compares a finite set of actions, and {self.env}'s are "
                f"{fault}; choose a set with --actions ({sets})"
            )
        if self.method in NEED_ACTIONS and (actions.skills or actions.controller):
            raise needs_actions(self.method, f"its own are {actions.controller or 'skills'}")
        if self.method in CLONE and actions.skills:
            raise InputError(
                f"{self.method} gives each step an action, and a skill takes several; "
                "use guided, inspiration or gaifo"
            )
        if self.steps < (least := self.learning.envs * actions.longest):
            raise InputError(
                f"steps is {self.steps}, less than the {least} that the longest skill takes "
                f"in each of {self.learner}.envs"
            )


def needs_actions(method: str, cause: str) -> InputError:
    return InputError(
        f"{method} needs the expert's actions in the agent's own action space, and {cause}; "
        "guided, inspiration, bco and gaifo need only states"
    )


def run_config(*layers: Mapping[str, Any], source: object = "") -> RunConfig:
    """Merge and validate settings, over the environment's defaults. Later layers win."""
    given = merge(*layers)
    given.setdefault("method", "inspiration" if PAPERS_CHOICES & given.keys() else "guided")
    place = {key: given[key] for key in ("env", "env_kwargs") if key in given}
    preset = validate(RunConfig, place, source).env_spec.preset
    if preset == "small-discrete" and given.get("method") in (*CLONE, "true-reward"):
        preset = "small-vectors"  # their likeliest action is the best that they know
    defaults = [_presets()[preset]] if preset else []
    methods_own = _presets()["methods"].get(str(given["method"]), {})
    defaults.append(methods_own.get(preset or "vectors", {}))
    return validate(RunConfig, merge(*defaults, given), source)


@cache
def _presets() -> dict[str, dict[str, Any]]:
    path = Path(__file__).with_name("presets.yaml")
    return parse_yaml(path.read_bytes(), path)


def parse_overrides(pairs: list[str], flag: str) -> dict[str, Any]:
    """Read each `KEY=VALUE`, with the value as YAML."""
    settings = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"{flag} {pair}: expected KEY=VALUE")
        settings[key.strip()] = parse_yaml(value, f"{flag} {key}")
    return settings

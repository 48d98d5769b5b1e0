"""What is studied: `params.yaml` and the files under `experiments/`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    Field,
    JsonValue,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    RootModel,
    model_validator,
)

from inspiration.envs import RULE_EXPERTS, EnvSpec
from inspiration.envs.actions import is_listed
from inspiration.errors import InputError, naming, unknown
from inspiration.learning.rewards import REWARDS
from inspiration.methods import CONTROLS, METHODS
from inspiration.runs.config import EpisodeCount, RunConfig
from inspiration.settings import Settings, merge, read_yaml, validate

RECORDED_EPISODES = 20
KINDS = {None: "vector", "MinAtar": "minatar", "ALE": "atari"}
# A run's settings that the expert, the task and the grid decide.
DECIDED = (
    "env",
    "env_kwargs",
    "horizon",
    "actions",
    "method",
    "reward",
    "n_demos",
    "seed",
    "stop_at",
)

T = TypeVar("T")


def _distinct(values: list[T]) -> list[T]:
    if len(set(values)) < len(values):
        raise ValueError(f"{values} repeats a value")
    return values


def _imitator(name: str) -> str:
    if METHODS.check(name) in CONTROLS:
        raise ValueError(f"{name} is a control, which every grid has already")
    return name


def _overrides(given: dict[str, Any]) -> dict[str, Any]:
    """Check run settings on their own, so that an error names the file that holds it."""
    settings = merge(given)
    for key in DECIDED:
        if key in settings:
            raise ValueError(f"{key} cannot be set here; the expert, task or grid decides it")
    validate(RunConfig, {"env": "", **settings}, "")
    return settings


Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]
Axis = Annotated[list[T], Field(min_length=1), AfterValidator(_distinct)]
Overrides = Annotated[dict[str, JsonValue], AfterValidator(_overrides), Field(default_factory=dict)]
Reward = Annotated[str, AfterValidator(REWARDS.check)]
Method = Annotated[str, AfterValidator(_imitator)]


class Expert(Settings):
    env: str
    env_kwargs: dict[str, JsonValue] = Field(default_factory=dict)
    horizon: PositiveInt | None = None
    actions: str = "native"
    # It is trained to a return, or known by its recordings, or else the environment's own rule.
    threshold: float | None = None
    demos: str | None = None
    expert_return: float | None = None  # for recordings; None: their own mean, if they have one
    training: Overrides
    tries: PositiveInt = 8  # seeds to try, in order
    score_episodes: EpisodeCount = 20  # behind the expert's and the random policy's returns
    # First guesses, for the time and the disk that `inspire status` estimates.
    steps_per_second: PositiveFloat = 5_000
    episode_steps: PositiveInt | None = None  # None: the time limit

    @property
    def trained(self) -> bool:
        return self.threshold is not None

    @property
    def env_spec(self) -> EnvSpec:
        return EnvSpec(self.env, self.env_kwargs, self.horizon)

    @property
    def kind(self) -> str:
        """The kind of task, by which a cluster's resources are set."""
        return KINDS[self.env_spec.family]

    @property
    def env_settings(self) -> dict[str, Any]:
        return self.model_dump(include={"env", "env_kwargs", "horizon"})

    @model_validator(mode="after")
    def _has_a_policy(self) -> "Expert":
        if self.demos and (self.trained or self.training):
            raise ValueError("an expert with `demos` is not trained, so it takes no `threshold`")
        if self.expert_return is not None and not self.demos:
            raise ValueError("expert_return is for `demos`; any other expert is scored")
        if not (self.trained or self.demos) and (self.training or self.env not in RULE_EXPERTS):
            raise ValueError("a trained expert needs a `threshold`, and a recorded one `demos`")
        if self.actions != "native" and not (self.trained and is_listed(self.actions)):
            raise ValueError("actions must be native or, if it is trained, skills or a JSON file")
        return self


class Task(Settings):
    title: str
    expert: Name
    actions: str = "native"
    figure: PositiveInt = 2  # the one that shows it
    settings: Overrides
    # For each learner's imitators, where the expert's is no fair guess.
    steps_per_second: dict[Name, PositiveFloat] = Field(default_factory=dict)


class Learner(Settings):
    title: str
    settings: Overrides


class Tuned(Settings):
    tasks: Axis[Name]
    learner: Name
    method: Method = "inspiration"  # whose settings the controls take too
    settings: Overrides


class Grid(Settings):
    """Every combination, and the controls for each task, learner, expert and seed."""

    tasks: Axis[Name]
    learners: Axis[Name]
    methods: Axis[Method] = Field(default_factory=lambda: ["inspiration"])
    rewards: Axis[Reward] = Field(default_factory=lambda: ["basic"])  # for `inspiration`
    n_demos: Axis[PositiveInt]
    seeds: Axis[NonNegativeInt]
    experts: PositiveInt = 1
    true_reward: bool = True  # whether that control joins `constant`
    settings: Overrides


class Scale(Settings):
    grids: Annotated[list[Grid], Field(min_length=1)]
    settings: Overrides
    experts: dict[Name, dict[str, JsonValue]] = Field(default_factory=dict)  # changes to them
    tuned: bool = True  # whether the searches' winners apply
    films: bool = False  # whether each task's first imitator is filmed beside its expert


class Study(Settings):
    """One scale, with just the entries that it uses."""

    name: Name
    scale: Scale
    experts: dict[Name, Expert]
    tasks: dict[Name, Task]
    learners: dict[Name, Learner]
    tuned: list[Tuned]


def named_file(folder: Path, kind: str, name: str) -> Path:
    known = {path.stem: path for path in folder.glob("*.yaml")}
    if name not in known:
        raise InputError(f"{folder}: {unknown(kind, name, known)}")
    return known[name]


def read_study(root: Path, name: str, settings: dict[str, Any] | None = None) -> Study:
    """`settings` go over those of every grid."""
    path = named_file(root / "experiments" / "scales", "scale", name)
    scale = read_yaml(path, Scale)
    grids = [
        grid.model_copy(update={"settings": merge(grid.settings, settings or {})})
        for grid in scale.grids
    ]
    return assemble(root, name, scale.model_copy(update={"grids": grids}), path)


def assemble(root: Path, name: str, scale: Scale, source: Path) -> Study:
    """Gather what `scale`, read from `source`, refers to."""
    folder = root / "experiments"
    experts = read_yaml(folder / "experts.yaml", RootModel[dict[Name, Expert]]).root
    tasks = read_yaml(folder / "tasks.yaml", RootModel[dict[Name, Task]]).root
    learners = read_yaml(folder / "learners.yaml", RootModel[dict[Name, Learner]]).root
    winners = []
    for path in sorted(folder.glob("tuned/*.yaml")) if scale.tuned else ():
        winners.append(winner := read_yaml(path, Tuned))
        with naming(path):
            _pick("task", winner.tasks, tasks)
            _pick("learner", [winner.learner], learners)
    with naming(source):
        tasks = _pick("task", (task for grid in scale.grids for task in grid.tasks), tasks)
        learners = _pick("learner", (n for grid in scale.grids for n in grid.learners), learners)
        for key, expert in _pick("expert", scale.experts, experts).items():
            changed = merge(expert.model_dump(), scale.experts[key])
            experts[key] = validate(Expert, changed, f"experts.{key}")
    with naming(folder / "tasks.yaml"):
        experts = _pick("expert", (task.expert for task in tasks.values()), experts)
    for i, grid in enumerate(scale.grids):
        recorded = any(not experts[tasks[task].expert].demos for task in grid.tasks)
        if recorded and max(grid.n_demos) > RECORDED_EPISODES:
            raise InputError(
                f"{source}: grids.{i}.n_demos: a study records {RECORDED_EPISODES} episodes of an "
                f"expert, not {max(grid.n_demos)}"
            )
    return Study(
        name=name, scale=scale, experts=experts, tasks=tasks, learners=learners, tuned=winners
    )


def _pick(kind: str, names: Iterable[str], known: dict[str, T]) -> dict[str, T]:
    picked = {}
    for name in names:
        if name not in known:
            raise InputError(unknown(kind, name, known))
        picked[name] = known[name]
    return picked

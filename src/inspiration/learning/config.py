"""Settings of the networks, the learners and the classifier. docs/configuration.md lists them."""

from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from inspiration.learning.learners import LEARNERS
from inspiration.learning.rewards import REWARDS
from inspiration.settings import Settings

Widths = Annotated[tuple[Annotated[int, Field(gt=0, le=8192)], ...], Field(min_length=1)]
Size = Annotated[int, Field(gt=0, le=1024)]
# For images, each as (channels, kernel, stride). `hidden` then follows them.
Convolutions = Annotated[tuple[tuple[Size, Size, Size], ...], Field(min_length=1)]
PAPER_CONVOLUTIONS = ((64, 8, 4), (64, 4, 2))
Share = Annotated[float, Field(ge=0, le=1)]
Discount = Annotated[float, Field(gt=0, lt=1)]


class NetworkConfig(Settings):
    hidden: Widths = (64, 64)
    # Only with a separate classifier: a shared trunk always carries all three heads.
    separate_value: bool = True
    activation: Literal["tanh", "relu"] | None = None  # None: relu on a shared trunk, else tanh
    # For images only, whose trunks always use ReLU.
    convolutions: Convolutions = PAPER_CONVOLUTIONS
    layer_norm: bool = False  # on the `hidden` layers
    pooled: Annotated[int, Field(ge=0, le=1024)] = 0  # filters whose peaks `hidden` also reads
    precision: Literal["auto", "fp32", "bf16"] = "auto"  # auto: bf16 on a CPU that has it


class LearnerConfig(Settings):
    envs: Annotated[int, Field(gt=0, le=4096)] = 32
    rollout: PositiveInt = 64  # decisions in each environment between updates
    gamma: Discount = 0.99
    gae_lambda: Share = 0.95
    lr: PositiveFloat = 1e-3  # Adam's, decayed linearly to zero


class GradientConfig(LearnerConfig):
    entropy: NonNegativeFloat = 0.01  # the bonus's weight, decayed linearly to zero
    sharpen: NonNegativeFloat = 0.0  # the weight that a penalty on entropy grows to, late in a run
    value_weight: PositiveFloat = 0.5
    max_grad_norm: PositiveFloat = 0.5


class A2CConfig(GradientConfig):
    rollout: PositiveInt = 16
    gae_lambda: Share = 1.0  # the n-step return of Eq. 3
    lr: PositiveFloat = 3e-3
    entropy: NonNegativeFloat = 0.03


class PPOConfig(GradientConfig):
    gamma: Discount = 0.985
    epochs: PositiveInt = 8
    batch: PositiveInt = 512
    clip: PositiveFloat = 0.2


class TRPOConfig(LearnerConfig):
    """`lr`, `epochs` and `batch` fit the value function."""

    envs: Annotated[int, Field(gt=0, le=4096)] = 16
    rollout: PositiveInt = 256
    gamma: Discount = 0.995
    gae_lambda: Share = 0.97
    epochs: PositiveInt = 5
    batch: PositiveInt = 256
    max_kl: PositiveFloat = 0.01
    damping: PositiveFloat = 0.1
    cg_steps: PositiveInt = 10


class FitConfig(Settings):
    """A network that is fitted to the agent's recent transitions."""

    hidden: Widths = (64, 64)
    convolutions: Convolutions = PAPER_CONVOLUTIONS
    lr: PositiveFloat = 1e-3
    batch: PositiveInt = 256
    every: PositiveInt = 256  # environment steps for each batch


class ModelConfig(FitConfig):
    """What predicts the scores of Eqs. 5–6: the one-step model, or the per-action head.

    For `bco` and `guided` it is the inverse model.
    """

    hidden: Widths = (128, 128)


class ClassifierConfig(FitConfig):
    trunk_lr: PositiveFloat = 1e-4  # for its steps on a shared trunk; `lr` is then the head's
    gradient_penalty: NonNegativeFloat = 0.2
    logit_penalty: NonNegativeFloat = 0.0  # the weight of its square
    memory: PositiveInt = 40_000  # how many of the agent's latest transitions it learns from
    anchor: Share = 0.0  # of the agent's side of each batch, drawn from its first transitions


class CloneConfig(Settings):
    """How `bc` and `bco` fit the policy."""

    lr: PositiveFloat = 3e-3  # Adam's, decayed linearly to zero
    batch: PositiveInt = 256
    every: PositiveInt = 128  # of the run's `steps` for each batch


class GuideConfig(Settings):
    """The cloning term of `guided`."""

    weight: NonNegativeFloat = 0.1  # beside the policy's loss, decayed linearly to zero
    until: PositiveFloat = 0.35  # the share of the run's steps by which it is zero
    batch: PositiveInt = 128


class AuditionsConfig(Settings):
    """How `guided` chooses its finished policy."""

    share: Annotated[float, Field(ge=0, le=0.5)] = 0.0  # of the run's steps
    candidates: Annotated[int, Field(gt=0, le=100)] = 10  # each the mean of a span of `average`


class TaskRewardConfig(Settings):
    """How experts and the `true-reward` control read the task. Evaluation is never affected."""

    clip: bool = False  # to between -1 and 1
    per_life: bool = False  # a lost life ends the return, and the game goes on


class AgentConfig(Settings):
    """How the agent learns. Learner, reward and trunk are independent choices."""

    learner: Annotated[str, AfterValidator(LEARNERS.check)] = "ppo"
    reward: Annotated[str, AfterValidator(REWARDS.check)] = "basic"
    trunk: Literal["shared", "separate"] = "separate"
    # What an ending is worth to an imitator: as far as the demonstrations end so, or nothing.
    endings: Literal["demonstrated", "zero"] = "demonstrated"
    average: Share = 0.0  # the finished policy has the mean weights of this last share of the run
    task_reward: TaskRewardConfig = TaskRewardConfig()
    network: NetworkConfig = NetworkConfig()
    classifier: ClassifierConfig = ClassifierConfig()
    model: ModelConfig = ModelConfig()
    clone: CloneConfig = CloneConfig()
    guide: GuideConfig = GuideConfig()
    review: Annotated[int, Field(ge=0, le=1024)] = 0  # past rollouts that `guided`'s value refits
    caution: NonNegativeFloat = 0.0  # the weight of `guided`'s term against fatal choices
    auditions: AuditionsConfig = AuditionsConfig()
    a2c: A2CConfig = A2CConfig()
    ppo: PPOConfig = PPOConfig()
    trpo: TRPOConfig = TRPOConfig()

    @property
    def learning(self) -> LearnerConfig:
        """The chosen learner's settings."""
        return getattr(self, self.learner)

    @property
    def separate_value(self) -> bool:
        return self.network.separate_value and self.trunk == "separate"

    @property
    def activation(self) -> str:
        return self.network.activation or ("relu" if self.trunk == "shared" else "tanh")

    @model_validator(mode="after")
    def _keep_the_trust_region(self) -> Self:
        if self.learner == "trpo" and not self.separate_value:
            raise ValueError(
                "learner trpo needs `trunk: separate` and `network.separate_value: true`, "
                "because other losses would move the policy out of its trust region"
            )
        return self

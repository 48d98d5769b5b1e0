"""What a method may see of a user's demonstrations, and whether they suit it."""

from dataclasses import replace

from inspiration.demos.format import Demonstrations
from inspiration.demos.match import match
from inspiration.envs.actions import ActionSet
from inspiration.envs.base import BatchEnv
from inspiration.errors import InputError
from inspiration.methods import NEED_ACTIONS
from inspiration.runs.config import RunConfig, needs_actions


def shown_to(
    config: RunConfig, demos: Demonstrations, env: BatchEnv, actions: ActionSet
) -> Demonstrations:
    """The first `n_demos` episodes, in the agent's terms, with actions only for `bc` and `gail`."""
    if (count := config.n_demos or demos.episodes) > demos.episodes:
        raise InputError(f"has {demos.episodes} episodes, and n_demos is {count}")
    first = replace(demos.states_only(count), column_names=demos.column_names)
    shown = match(first, env, config.columns, config.demo_columns)
    if config.method not in NEED_ACTIONS:
        return shown
    if demos.actions is None:
        raise needs_actions(config.method, "the demonstrations hold none")
    try:
        return replace(shown, actions=actions.encode(demos.actions[: shown.transitions]))
    except InputError as error:
        raise needs_actions(config.method, str(error)) from None


def with_horizon(config: RunConfig, demos: Demonstrations | None, env: BatchEnv) -> RunConfig:
    """Where the environment has no time limit, leave room for the longest demonstration."""
    if env.limited or demos is None or (longest := int(demos.episode_lengths.max())) <= env.horizon:
        return config
    return config.model_copy(update={"horizon": longest})

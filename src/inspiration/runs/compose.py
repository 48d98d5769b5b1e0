"""Putting a run together from its configuration."""

from dataclasses import asdict
from enum import IntEnum
from typing import Any, get_args

import numpy as np
import torch

from inspiration.demos.format import Demonstrations
from inspiration.demos.match import compared_entries
from inspiration.envs.actions import ActionSet
from inspiration.envs.base import BatchEnv
from inspiration.errors import InputError, unknown
from inspiration.learning.distributions import Gaussian
from inspiration.learning.networks import ActorCritic
from inspiration.learning.policy import Policy
from inspiration.learning.source import Parts
from inspiration.learning.trainer import Reinforcement, Training
from inspiration.methods import METHODS
from inspiration.runs.config import Device, RunConfig

# Below this many weights, launching kernels and copying states take longer than the arithmetic.
CUDA_PAYS_FROM = 500_000


class Stream(IntEnum):
    """A run's independent random streams."""

    WEIGHTS, ENV, ACTING, LEARNER, SOURCE, CURVE, FINAL, DIAGNOSIS, EVAL = range(9)

    def of(self, seed: int, *more: int) -> np.random.SeedSequence:
        return np.random.SeedSequence(seed, spawn_key=(self, *more))

    def rng(self, seed: int) -> np.random.Generator:
        return np.random.default_rng(self.of(seed))


def choose_device(device: Device, network: torch.nn.Module) -> torch.device:
    if device not in get_args(Device):
        raise InputError(unknown("device", device, get_args(Device)))
    if device == "cuda" and not torch.cuda.is_available():
        raise InputError("device is cuda, but PyTorch finds no GPU; use auto or cpu")
    pays = sum(weight.numel() for weight in network.parameters()) >= CUDA_PAYS_FROM
    if device == "auto":
        return torch.device("cuda" if pays and torch.cuda.is_available() else "cpu")
    return torch.device(device)


def _inputs(config: RunConfig, env: BatchEnv) -> int | dict[str, Any]:
    if not env.screen:
        return env.states.shape[1]
    layers = config.network.model_dump(include={"convolutions", "layer_norm", "pooled"})
    return {"screen": asdict(env.screen), **layers}


def compose(
    config: RunConfig, actions: ActionSet, demos: Demonstrations | None, device: Device
) -> Training:
    seed = config.seed
    env = config.env_spec.make(config.learning.envs, Stream.ENV.of(seed))
    if config.stagger:
        env.stagger(config.stagger)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(Stream.WEIGHTS.rng(seed).integers(2**63)))
        network = ActorCritic(
            _inputs(config, env),
            actions.counts or actions.size,
            actions.discrete,
            config.network.hidden,
            config.activation,
            config.separate_value,
        )
        if isinstance(network.distribution, Gaussian) and actions.bounds is not None:
            network.distribution.span(actions.bounds)
        chosen, entries = choose_device(device, network), compared_entries(env, config.columns)
        policy = Policy(
            network, actions, config.env_spec, config.eval.greedy, observer=env.observer
        )
        parts = Parts(config, policy, demos, env, chosen, Stream.SOURCE.rng(seed), entries)
        parts.place(network)
        method, common = METHODS.load(config.method), (parts, Stream.ACTING.rng(seed), config.steps)
        paid = (method.Source(parts), Stream.LEARNER.rng(seed)) if hasattr(method, "Source") else ()
        return getattr(method, "Trainer", Reinforcement)(*common, *paid)

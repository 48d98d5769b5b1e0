"""A trained policy, and the safetensors file that holds it."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch

from inspiration.envs import EnvSpec
from inspiration.envs.actions import ActionSet
from inspiration.envs.base import Actions, Actor
from inspiration.envs.observer import Observer
from inspiration.errors import InputError, naming
from inspiration.files import atomic, check_version
from inspiration.learning.networks import ActorCritic

# Version 2 adds images, skills and `greedy`, 3 the observer and scaled or whole actions, and 4
# pooled filters.
FORMAT_VERSION = 4
FILE_NAME = "policy.safetensors"


@dataclass(frozen=True)
class Policy:
    """Call it with an observation, or a batch of them, to get the environment's own action.

    With skills it returns a sequence of actions to take in turn, or a list of such sequences.
    """

    network: ActorCritic
    actions: ActionSet
    env: EnvSpec
    greedy: bool = True  # it takes the likeliest action, and otherwise samples with `rng`
    rng: np.random.Generator = field(default_factory=np.random.default_rng)
    observer: Observer | None = None

    def __call__(self, observation: Any) -> Actions:
        if self.observer:
            columns, batch = self.observer.read(observation)
            states = self.observer.states(columns)
            actions = self.act(states.astype(np.uint8) if self.observer.screen else states)
            return actions if batch else actions[0]
        shape, images = self.network.shape, self.network.sees_images
        states = np.array(observation, None if images else np.float32)
        if shape not in (states.shape, states.shape[1:]):
            several = ", ".join(map(str, ["B", *shape]))
            raise InputError(f"observation has shape {states.shape}, not {shape} or ({several})")
        if images and states.dtype.kind == "f":
            raise InputError(f"observation holds {states.dtype}; images must be unscaled uint8")
        if states.shape == shape:
            return self.act(states[None])[0]
        return self.act(states)

    def act(self, states: np.ndarray) -> Actions:
        choices = self.network.choose(states, None if self.greedy else self.rng)
        return self.actions.decode(choices, states)

    def seeded(self, seed: np.random.SeedSequence) -> Actor:
        """`act`, sampling repeatably and apart from an environment with this seed."""
        return replace(self, rng=np.random.Generator(np.random.PCG64(seed).jumped())).act

    def save(self, path: Path) -> None:
        header = {
            "format_version": FORMAT_VERSION,
            "network": self.network.architecture,
            "actions": self.actions.to_dict(),
            "env": asdict(self.env),
            "greedy": self.greedy,
            "observer": self.observer and self.observer.to_list(),
        }
        weights = {name: w.contiguous() for name, w in self.network.state_dict().items()}
        with atomic(path) as file:
            file.write(safetensors.torch.save(weights, {"inspiration": json.dumps(header)}))


def load_policy(path: Path | str) -> Policy:
    """Load the policy of a run, from its directory or its file."""
    path = Path(path) / FILE_NAME if Path(path).is_dir() else Path(path)
    with naming(path):
        path.stat()
        try:
            with safetensors.safe_open(path, "pt") as file:
                header = json.loads((file.metadata() or {}).get("inspiration", "{}"))
                check_version(header.get("format_version"), FORMAT_VERSION)
                weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except safetensors.SafetensorError as error:
            raise InputError(f"not a policy, or a damaged one ({error})") from error
    with torch.random.fork_rng(devices=[]):
        network = ActorCritic(**header["network"])
    network.load_state_dict(weights)
    actions, env = ActionSet.from_dict(header["actions"]), EnvSpec(**header["env"])
    observer = Observer.from_list(header["observer"]) if header.get("observer") else None
    return Policy(network, actions, env, header.get("greedy", True), observer=observer)

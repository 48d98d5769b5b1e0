"""A trained policy, and the safetensors file that holds it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from numpy.typing import ArrayLike

from inspiration.envs import EnvSpec
from inspiration.envs.actions import ActionSet
from inspiration.errors import InputError, naming
from inspiration.files import atomic, check_version
from inspiration.learning.networks import ActorCritic

FORMAT_VERSION = 1
FILE_NAME = "policy.safetensors"


@dataclass(frozen=True)
class Policy:
    """Call it with an observation, or a batch of them, to get the environment's own action."""

    network: ActorCritic
    actions: ActionSet
    env: EnvSpec

    def __call__(self, observation: ArrayLike) -> np.ndarray:
        states = np.array(observation, np.float32)
        size = self.network.architecture["inputs"]
        if states.ndim > 2 or states.shape[-1:] != (size,):
            raise InputError(f"observation has shape {states.shape}, not ({size},) or (B, {size})")
        if states.ndim == 1:
            return self(states[None])[0]
        return self.actions.decode(self.network.choose(states), states)

    def save(self, path: Path) -> None:
        header = {
            "format_version": FORMAT_VERSION,
            "network": self.network.architecture,
            "actions": self.actions.to_dict(),
            "env": asdict(self.env),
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
    return Policy(network, ActionSet.from_dict(header["actions"]), EnvSpec(**header["env"]))

"""Each peer has a virtual environment of its own, under `.venv-peer`."""

import subprocess
import venv
from pathlib import Path

ROOT = Path(__file__).parents[1]


def peer_python(name, *packages, pinned=True):
    """Install it on first use. With `pinned`, the packages that we share have our versions."""
    home = ROOT / ".venv-peer" / name
    if not (home / ".installed").exists():
        venv.create(home, with_pip=True)
        pins = ["--constraint", ROOT / "constraints.txt"] * pinned
        subprocess.run([home / "bin/pip", "install", "--quiet", *pins, *packages], check=True)
        (home / ".installed").touch()
    return home / "bin/python"


def sb3_python():
    simulators = "ale-py", "opencv-python-headless", "mujoco", "imageio", "packaging"
    return peer_python("sb3", "stable-baselines3==2.9.2", *simulators)


def imitation_python():
    packages = "imitation==1.0.1", "torch==2.13.0", "mujoco==4.2.0", "imageio"
    return peer_python("imitation", *packages, pinned=False)

import os
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import settings
from studies import copy_project
from toy_envs import chase

from inspiration.cli import main
from inspiration.demos.record import record
from inspiration.envs import EnvSpec
from inspiration.envs.roundabout.expert import drive

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
torch.set_num_threads(1)
# The tests start hundreds of processes, which need neither compile anew nor start a thread a core.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["OMP_NUM_THREADS"] = "1"


def pytest_collection_modifyitems(items):
    """SLURM's tests take longest, so they start first and the rest run beside them."""
    items.sort(key=lambda item: item.path.name != "test_slurm.py")


@pytest.fixture(scope="session")
def chase_demos():
    return record(EnvSpec("Chase-v0"), chase, 20, np.random.SeedSequence(0))


@pytest.fixture(scope="session")
def roundabout_demos():
    return record(EnvSpec("Roundabout-v0"), drive, 10, np.random.SeedSequence(0))


@pytest.fixture
def third_party():
    """Real recordings, which are kept beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "demos"
    if not folder.is_dir():
        pytest.skip("the third-party demonstrations are absent")
    return folder


@pytest.fixture
def inspire(capsys):
    """Run the command in this process, and return what it printed."""

    def run(*arguments):
        capsys.readouterr()
        main([str(argument) for argument in arguments])
        return capsys.readouterr().out

    return run


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Work in a scratch copy of the project, which also has the scale `tiny`."""
    monkeypatch.chdir(copy_project(tmp_path))
    return tmp_path


@pytest.fixture(autouse=True)
def forget_scratch_modules(tmp_path_factory):
    """A module that one test wrote and imported must not stand in for another's of that name."""
    before = set(sys.modules)
    yield
    for name in sys.modules.keys() - before:
        file = vars(sys.modules[name]).get("__file__") or ""
        if Path(file).is_relative_to(tmp_path_factory.getbasetemp()):
            del sys.modules[name]

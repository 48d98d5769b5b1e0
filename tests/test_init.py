"""Studies of a user's own task, from `inspire init` on, and the package as others install it."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import numpy as np
import pytest
from studies import ROOT, commit_all, edit, finished_cells, rows
from toy_envs import walks

from inspiration import InputError, init, load_policy, save_demos
from inspiration.study.grid import expand
from inspiration.study.spec import read_study

BRIEF = "settings: {steps: 1024, eval: {points: 1, episodes: 2, final_episodes: 2}}"


def call(*command, cwd):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    env["PATH"] = os.defpath  # nothing is activated
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def stages(inspire):
    for stage in "plan", "experts", "demos", "runs", "figures":
        inspire("stage", stage, "main")


def installed(folder, source):
    """A new virtual environment that borrows our dependencies, and installs just the package."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = "--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed"
    call(folder / "bin/python", "-m", "pip", "install", *options, source, cwd=folder)
    assert (packages / "inspiration/py.typed").exists()
    return folder / "bin"


@pytest.fixture
def clone(tmp_path):
    for name in "src", "experiments", ".dvc":
        ignore = shutil.ignore_patterns("__pycache__", "cache", "tmp")
        shutil.copytree(ROOT / name, tmp_path / "clone" / name, symlinks=True, ignore=ignore)
    for name in "pyproject.toml", "README.md", "dvc.yaml", ".dvcignore", ".gitignore":
        shutil.copy(ROOT / name, tmp_path / "clone")
    commit_all(tmp_path / "clone")
    return tmp_path / "clone"


def test_a_wheel_writes_a_study_that_dvc_runs(tmp_path, clone):
    call(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=clone)
    programs = installed(tmp_path / "it's a venv", *clone.glob("dist/*.whl"))
    shutil.rmtree(clone)
    call(programs / "inspire", "init", "my study", cwd=tmp_path)
    edit((root := tmp_path / "my study") / "params.yaml", "settings: {}", BRIEF)
    call(programs / "python", "-m", "dvc", "repro", cwd=root)
    runs = rows(root / "results/main/tables/runs.csv")
    methods = {"guided", "inspiration", "bc", "bco", "gail", "gaifo", "constant"}
    assert {run["method"] for run in runs} == methods
    assert all(run["score"] and run["state_distance"] for run in runs)
    assert load_policy(root / "store/main/runs" / runs[0]["key"])(np.zeros(4)).shape == (2,)
    assert (root / "results/main/figures/figure5_distance.png").exists()
    assert "__pycache__" not in call("git", "status", "--short", "--untracked-files", cwd=root)


def test_a_git_url_installs_all_that_a_wheel_does(tmp_path, clone):
    programs = installed(tmp_path / "venv", f"git+{clone.as_uri()}")
    call(programs / "inspire", "init", "study", cwd=tmp_path)
    flags = "--env", "my_env:Puck-v0", "--demos", "data/demos.csv", "--steps", "64", "--out", "run"
    assert "state_distance" in call(programs / "inspire", "train", *flags, cwd=tmp_path / "study")
    assert (tmp_path / "study/experiments/slurm/launcher.sh").read_text() == (
        ROOT / "experiments/slurm/launcher.sh"
    ).read_text()


@pytest.fixture
def study(tmp_path, monkeypatch, inspire):
    """Of a task with no reward, and recordings with no actions."""
    monkeypatch.chdir(tmp_path)
    save_demos(walks("dict", count=25)[0], "walks.csv")
    flags = "--env", "toy_envs:Walk-v0", "--env-kwarg", "sight=dict", "--env-kwarg", "paid=false"
    inspire("init", "study", *flags, "--demos", "walks.csv")
    monkeypatch.chdir("study")
    edit("params.yaml", "settings: {}", BRIEF)
    edit("experiments/scales/main.yaml", "  - 0\n  - 1\n  - 2\n", "  - 0\n")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"))
    return tmp_path / "study"


def test_a_study_of_recordings_reruns_when_they_change(study, inspire):
    stages(inspire)
    runs, cells = rows("results/main/tables/runs.csv"), finished_cells(study)
    assert [run["method"] for run in runs] == ["guided", "inspiration", "gaifo", "bco", "constant"]
    assert all(run["state_distance"] and not run["score"] for run in runs)
    assert "missing" not in (study / "results/main/figures/summary.md").read_text()
    edit("data/walks.csv", "\n", "\r\n\r\n")
    stages(inspire)
    assert finished_cells(study) == cells
    edit("data/walks.csv", "\n24,", "\n23,")
    with pytest.raises(SystemExit, match=r"walks\.csv: has 24 episodes, and n_demos is 25"):
        stages(inspire)
    edit("experiments/scales/main.yaml", "- 25", "- 24")
    assert "runs                0" in inspire("status")


def test_a_grid_refuses_a_baseline_that_cannot_run(study, inspire):
    edit("experiments/scales/main.yaml", "- bco", "- bc")
    with pytest.raises(SystemExit, match=r"tasks\.yaml: mine: .*bc needs the expert's actions"):
        stages(inspire)


def test_a_search_tunes_a_baseline_and_its_winner_reaches_no_other(tmp_path, monkeypatch, inspire):
    init(tmp_path / "study")
    monkeypatch.chdir(tmp_path / "study")
    monkeypatch.syspath_prepend(tmp_path / "study")
    Path("experiments/searches/bc.yaml").write_text(
        "{tasks: [mine], learner: default, method: bc, trials: 2, seeds: [8], final_seeds: [9],"
        " settings: {steps: 4096, clone.lr: 1e-9, eval.points: 2}, space: {clone.lr: [0.01]}}"
    )
    assert "winner: 1\n" in inspire("tune", "bc")
    runs = expand(read_study(Path(), "main"))
    assert {run.method for run, config in runs.items() if config.clone.lr == 0.01} == {"bc"}


def test_init_checks_first_and_overwrites_nothing(tmp_path):
    np.save(tmp_path / "d.npy", np.zeros((5, 2)))
    with pytest.raises(InputError, match="is not empty"):
        init(tmp_path)
    with pytest.raises(InputError, match="give both"):
        init(tmp_path / "study", "CartPole-v1")
    with pytest.raises(InputError, match=r"d\.npy: its states have shape"):
        init(tmp_path / "study", "CartPole-v1", tmp_path / "d.npy")
    assert [path.name for path in tmp_path.iterdir()] == ["d.npy"]

import json
import subprocess
import sys

import pytest

from inspiration import evaluate, train

BRIEF = ["--steps", 1024, "--set", "eval.points=2"]


@pytest.fixture
def demos(tmp_path, roundabout_demos):
    roundabout_demos.states_only(10).save(path := tmp_path / "my $demos.npz")
    return path


def test_train_and_eval_do_what_python_does(inspire, tmp_path, demos):
    out = tmp_path / "a run"
    flags = ["--env", "Roundabout-v0", "--demos", demos, "--actions", "shifts", "--n-demos", 5]
    printed = inspire("train", *flags, "--set", "ppo.lr=3e-4", "--out", out, *BRIEF)
    assert "merge_rate" in printed
    settings = {"actions": "shifts", "n_demos": 5, "steps": 1024, "eval": {"points": 2}}
    expected = train("Roundabout-v0", demos, out=tmp_path / "b", ppo={"lr": 3e-4}, **settings)
    result = json.loads((out / "result.json").read_text())
    assert result | {"wall_seconds": 0} == expected | {"wall_seconds": 0}
    assert result["episodes"] == 20
    assert json.loads(inspire("eval", out, "--episodes", 7, "--json")) == evaluate(out, 7)


def test_demos_info(inspire, demos):
    expected = {"episodes": 10, "transitions": 800, "observation_shape": [15], "has_actions": False}
    assert expected.items() <= json.loads(inspire("demos", "info", demos, "--json")).items()
    assert "episodes: 10\n" in inspire("demos", "info", demos)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--set", "ppo.entrpy=0.1"], "ppo: unknown key 'entrpy'; did you mean 'entropy'"),
        (["--set", "ppo.gamma=1.5"], r"ppo\.gamma: .*less than 1 \(got 1\.5\)"),
        (["--set", "ppo.lr=.nan"], r"ppo\.lr"),
        (["--set", "ppo.epochs=true"], "epochs cannot be true"),
        (["--set", "ppo.lr"], "expected KEY=VALUE"),
        (["--set", "stop_at=5"], "only true-reward may use it"),
        (["--steps", 0], "steps: .*greater than 0"),
        (["--steps", 5], "less than one for each of ppo.envs"),
        (["--seed", -1], "seed"),
        (["--reward", "prefrential"], "did you mean 'preferential'"),
        (["--reward", "constant"], "is a method, not a reward"),
        (["--reward", "preferential"], "continuous; choose a set with --actions"),
        (["--learner", "trpo", "--trunk", "shared"], "trpo needs `trunk: separate`"),
        (["--n-demos", 11], r"demos\.npz: has 10 episodes, and n_demos is 11"),
        (["--actions", "kmeans:7"], "needs expert actions"),
    ],
    ids=str,
)
def test_a_bad_setting_is_named_before_any_work(inspire, tmp_path, demos, flags, cause):
    with pytest.raises(SystemExit, match=f"error: .*{cause}"):
        inspire(
            "train", "--env", "Roundabout-v0", "--demos", demos, "--out", tmp_path / "o", *flags
        )
    assert not (tmp_path / "o").exists()


def test_missing_and_mismatched_files_are_named(inspire, tmp_path, demos):
    hopper = ["train", "--env", "Hopper-v5", "--out", tmp_path / "o"]
    for arguments, cause in [
        (hopper, "needs demonstrations"),
        ([*hopper, "--demos", "absent.npz"], r"absent\.npz: No such file"),
        ([*hopper, "--demos", demos], r"shape \(15,\), and Hopper-v5's \(11,\)"),
        (["eval", tmp_path], r"policy\.safetensors: No such file"),
        (["eval", demos], r"demos\.npz: not a policy"),
    ]:
        with pytest.raises(SystemExit, match=cause):
            inspire(*arguments)


def test_light_commands_do_not_import_pytorch(demos):
    code = (
        "import sys; from inspiration.cli import main; "
        "main(['--help']); main(['demos', 'info', sys.argv[1]]); sys.exit('torch' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code, demos], capture_output=True, text=True)
    assert done.returncode == 0 and "transitions: 800" in done.stdout

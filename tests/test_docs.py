"""The examples of the manual, run in order as a user would, but for far fewer steps."""

import re
import shlex
from pathlib import Path

import pytest
from studies import ROOT, edit, run

from inspiration import api

BRIEF = {"steps": 256, "eval": {"points": 1, "episodes": 1, "final_episodes": 1}}


@pytest.mark.parametrize(
    ("pages", "products"),
    [
        (["your-task"], ["acrobot.mp4", "runs/angles/curve.png", "acrobot-study/dvc.lock"]),
        (["recordings"], ["cartpole.png", "runs/clone/result.json"]),
        (["formats", "configuration"], ["runs/merge/policy.safetensors"]),
    ],
    ids=lambda names: names[0],
)
def test_the_examples_run(tmp_path, monkeypatch, inspire, pages, products):
    monkeypatch.chdir(tmp_path)
    train = api.train_with
    monkeypatch.setattr(api, "train_with", lambda given, *a, **k: train(given | BRIEF, *a, **k))
    text, names = "".join((ROOT / f"docs/{page}.md").read_text() for page in pages), {}
    for language, code in re.findall(r"(?s)```(python|sh)\n(.*?)```", text):
        if language == "python":
            exec(code, names)
        for line in code.splitlines() if language == "sh" else ():
            match shlex.split(line, comments=True):
                case ["inspire", *arguments]:
                    inspire(*arguments)
                case ["cd", folder, "&&", *command]:
                    edit(Path(folder, "params.yaml"), "settings: {}", f"settings: {BRIEF}")
                    run(tmp_path / folder, *command)
                case _:
                    pytest.fail(f"no way to run {line!r}")
    assert all((tmp_path / name).stat().st_size for name in products)


def test_the_new_reward_and_task_are_drawn(project):
    manual = (ROOT / "docs/code.md").read_text()
    for name, text in re.findall(r"(?s)```\w+\n# (\S+)\n(.*?)```", manual):
        with Path(name).open("a") as file:
            file.write(text)
    edit("experiments/experts.yaml", "threshold: -300", f"training: {BRIEF}\n  threshold: -3000")
    Path("params.yaml").write_text(f"scale: mine\nworkers: 1\nsettings: {BRIEF}")
    stages = "plan", "experts", "demos", "runs", "figures"
    code = f"from inspiration.cli import main\nfor s in {stages}: main(['stage', s, 'mine'])"
    run(project, "python", "-c", code)
    assert "best-action" in Path("results/mine/report.html").read_text()

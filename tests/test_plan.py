"""What is checked before any work starts, and what a cell's key covers."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from studies import ROOT, edit

from inspiration.runs.config import run_config
from inspiration.settings import read_yaml
from inspiration.study.code import Sources
from inspiration.study.graph import Graph
from inspiration.study.plan import make_plan, training_modules
from inspiration.study.spec import read_study
from inspiration.study.store import Store
from inspiration.study.tuning.search import Search

SCALE, CLAIMS = "experiments/scales/tiny.yaml", "experiments/claims.yaml"
TRAIN = "inspiration.study.jobs.train"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("params.yaml", "workers:", "worker:", "params.yaml.*'worker'; did you mean 'workers'"),
        ("params.yaml", "workers: auto", "workers: 0", "params.yaml: workers"),
        ("params.yaml", "device: auto", "device: tpu", "params.yaml: device"),
        (SCALE, "seeds:", "seed:", "tiny.yaml: grids.0.*'seed'; did you mean 'seeds'"),
        (SCALE, "seeds: [0]", "seeds: [0, 0]", "grids.0.seeds.*repeats"),
        (SCALE, "seeds: [0]", "seeds: []", "grids.0.seeds"),
        (SCALE, "seeds: [0]", "seeds: [0]\n    seeds: [1]", "tiny.yaml: not valid YAML"),
        (SCALE, "[5]", "[21]", "grids.0.n_demos: .*20"),
        (SCALE, "[basic]", "[basik]", "rewards.0.*did you mean 'basic'"),
        (SCALE, "[ppo]", "[pop]", "tiny.yaml: unknown learner 'pop'"),
        (SCALE, "[roundabout-shifts]", "[hoper]", "tiny.yaml: unknown task 'hoper'"),
        (SCALE, "steps: 1024", "steps: -1", "tiny.yaml: settings: steps"),
        (SCALE, "steps: 1024", "ppo.gamma: 1.5", "tiny.yaml: settings: ppo.gamma"),
        (SCALE, "steps: 1024", "ppo.gama: 0.9", "did you mean 'gamma'"),
        (SCALE, "steps: 1024", "seed: 3", "seed cannot be set here"),
        (SCALE, "seeds: [0]", "seeds: [0]\n    experts: 2", "more `experts` than the 1"),
        ("experiments/tasks.yaml", "actions: shifts", "actions: grid:1", "tasks.yaml.*grid:1"),
        ("experiments/tasks.yaml", "expert: roundabout", "expert: x", "unknown expert 'x'"),
        (CLAIMS, "arm: basic", "arm: basik", "claims.yaml: 1.runs.arm.*did you mean 'basic'"),
        (CLAIMS, "arm: basic,", "", "claims.yaml: 1: runs needs an `arm`"),
        (CLAIMS, "{at_least: 0.9}", "{}", "claims.yaml: 4.rules.0: a rule needs"),
        (CLAIMS, "at_most: 0}", "at_most: -1}", "claims.yaml: 5.rules.0: at_least exceeds"),
        ("experiments/experts.yaml", "threshold: 3000", "", "hopper.*needs a `threshold`"),
    ],
)
def test_a_bad_study_is_named_before_any_work(project, inspire, file, old, new, message):
    edit(file, old, new)
    with pytest.raises(SystemExit, match=message):
        inspire("stage", "plan", "tiny")
    assert not Path("store/tiny/plan.json").exists()


@pytest.mark.parametrize("old", ["at_least: 0.9", "A few discrete"])
def test_editing_a_claim_redraws_the_report_and_changes_no_plan(project, inspire, old):
    def planned():
        inspire("stage", "plan", "tiny")
        return [Path("store/tiny", name).read_text() for name in ("plan.json", "report-code.txt")]

    plan, report = planned()
    edit(CLAIMS, old, old + "1")
    assert (now := planned())[0] == plan and now[1] != report


def test_an_unknown_scale_is_named(project, inspire):
    with pytest.raises(SystemExit, match="did you mean 'quick'"):
        inspire("status", "quik")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scale_reads_as_windows_saves_it(project, encoding):
    clean = read_study(project, "tiny")
    Path(SCALE).write_text(Path(SCALE).read_text(), encoding, newline="\r\n")
    assert read_study(project, "tiny") == clean


@pytest.mark.parametrize("path", sorted(ROOT.glob("experiments/scales/*.yaml")), ids=str)
def test_every_imitator_has_both_controls_and_a_seed_that_no_search_used(path):
    runs = make_plan(read_study(ROOT, path.stem), ROOT, Sources()).runs
    searches = [read_yaml(p, Search) for p in ROOT.glob("experiments/searches/*.yaml")]
    assert not {run.seed for run in runs} & {n for s in searches for n in s.seeds + s.final_seeds}
    for run in runs:
        # These scales leave `true-reward` out, as their pages of results say.
        both = not path.stem.startswith(("acceptance-", "lab-"))
        for control in ["constant"] + ["true-reward"] * both:
            assert run._replace(method=control, reward=None, n_demos=None) in runs


def test_the_paper_scale_is_the_whole_grid_and_status_prices_it(project, inspire):
    plan = make_plan(read_study(project, "paper"), project, Sources())
    atari = [config for config in plan.runs.values() if config.env.startswith("ALE/")]
    assert len(atari) == 9 * 2 * (3 * 4 + 2) * 5 * 3
    assert {config.steps for config in atari} == {10_000_000}
    text = inspire("status", "paper")
    hours, gigabytes = re.search(r"([\d,.]+) core-hours\n.*about ([\d.]+) GB", text).groups()
    imitators = 9 * 2 * 3 * 4 * 5 * 3
    assert 0.9 < float(hours.replace(",", "")) / (imitators * 10**7 / 320 / 3600) < 1.3
    assert 1 < float(gigabytes) / (imitators * 2.74e6 * 4 / 1e9) < 1.7


def test_changing_a_skill_reruns_its_expert_and_no_other(project):
    Path("steps.json").write_text("[[0, 0], [1]]")
    edit("experiments/experts.yaml", "actions: skills:default", "actions: steps.json")

    def keys():
        plan = make_plan(read_study(project, "smoke"), project, Sources())
        nodes = Graph(plan, Store.of(project, "smoke")).nodes
        return {node.label: node.cell.key for node in nodes if node.cell}

    before = keys()
    Path("steps.json").write_text("[[0, 0], [1, 1]]")
    assert {label for label, key in keys().items() if key != before[label]} == {
        "minatar-freeway-skills actions",
        "atari-breakout-skills actions",
    }


@pytest.mark.parametrize("task", ["hopper", "roundabout"])
def test_both_learners_are_tuned_alike(task):
    first, second = (read_yaml(p, Search) for p in ROOT.glob(f"experiments/searches/{task}-*.yaml"))
    assert len(first.space) == len(second.space)
    different = {"learner", "space"}
    assert first.model_dump(exclude=different) == second.model_dump(exclude=different)


@pytest.mark.parametrize(
    ("file", "old", "new", "changed"),
    [
        ("report/style.py", ": 170", ": 100", set()),
        ("cli.py", ":.5g", ":.6g", set()),
        ("learning/returns.py", "Returns and advantages", "Reworded", set()),
        ("learning/returns.py", "    return result", "\n    return result  # why", set()),
        ("learning/returns.py", "result[t] +=", "result[t] -=", {TRAIN}),
        ("learning/rewards/preferential.py", "<=", "<", {"preferential"}),
        ("learning/learners/a2c.py", ".mean()", ".sum()", {"a2c"}),
        ("envs/hopper.py", "1e-3", "2e-3", {"hopper"}),
        ("envs/roundabout/traffic.py", "CARS = 7", "CARS = 6", {"simulator"}),
    ],
)
def test_a_key_covers_just_the_code_that_can_change_the_outcome(project, file, old, new, changed):
    study, package = read_study(project, "smoke"), project / "src/inspiration"
    before = make_plan(study, project, Sources(package)).code
    edit(package / file, old, new)
    after = make_plan(study, project, Sources(package)).code
    found = {module for module in before if before[module] != after[module]}
    if TRAIN in changed:
        assert TRAIN in found
        assert "inspiration.study.jobs.actions" not in found
    else:
        assert {module.rpartition(".")[2] for module in found} == changed


def test_a_key_covers_a_users_environment_and_what_it_imports(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_env.py").write_text("import my_physics\nraise SystemExit('never run')")
    (tmp_path / "my_physics.py").write_text("GRAVITY = 9.8")
    before = Sources().fingerprint("my_env")
    edit(tmp_path / "my_physics.py", "9.8", "1.6")
    assert Sources().fingerprint("my_env") != before


def test_a_key_leaves_out_libraries_installed_outside_the_interpreter(tmp_path, monkeypatch):
    (site := tmp_path / "modules/site-packages").mkdir(parents=True)
    for folder in tmp_path, site:
        monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys.modules["__main__"], "__spec__", None)  # as under a console script
    (tmp_path / "my_env.py").write_text("import __main__, a_library")
    (site / "a_library.py").write_text("SIZE = 1")
    before = Sources().fingerprint("my_env")
    edit(site / "a_library.py", "1", "2")
    assert Sources().fingerprint("my_env") == before


def test_a_cell_imports_no_module_that_its_key_leaves_out(project):
    """Editing any module that training has loaded changes the key."""
    script = (
        "import sys, inspiration.study.jobs.train as job, pathlib;"
        "from inspiration.runs.config import run_config;"
        "c = run_config(dict(env='Roundabout-v0', method='constant', steps=64));"
        "job.work(job.Job(c.model_dump(), {}, pathlib.Path('out'), 'cpu', None, None));"
        "print(*(m.__file__ for n, m in sys.modules.items() if n.startswith('inspiration')))"
    )
    env = os.environ | {"PYTHONPATH": "src"}
    loaded = subprocess.check_output([sys.executable, "-c", script], env=env, text=True).split()
    modules = training_modules(run_config({"env": "Roundabout-v0", "method": "constant"}))

    def key():
        sources = Sources(project / "src/inspiration")
        return [sources.fingerprint(module) for module in modules]

    assert len(loaded) > 30
    before = key()
    for path in map(Path, loaded):
        assert path.is_relative_to(project)
        path.write_text(path.read_text() + "\nEDITED = 1\n")
        assert before != (before := key()), path

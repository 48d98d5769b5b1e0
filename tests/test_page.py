"""The report of committed tables with awkward names, in each format and in a real browser."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence
from selenium import webdriver
from studies import ROOT, rows

from inspiration.envs import EnvSpec
from inspiration.envs.video import side_by_side
from inspiration.files import read_json, write_csv, write_json
from inspiration.report.write import write_report

AWKWARD = (
    r"""=1+1 </td><img src=x onerror="document.title='ran'"> {{7*7}} \input{x} 5% $a_b$ & #[~^]"""
)
TASK = "roundabout-shifts"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    root = tmp_path_factory.mktemp("report")
    tables = shutil.copytree(ROOT / "results/lab-vectors/tables", root / "results/s/tables")
    for name in "runs.csv", "curves.csv":
        kept = [r for r in rows(tables / name) if (r["task"], r["learner"]) == (TASK, "ppo")]
        write_csv(tables / name, kept)
    manifest = read_json(tables / "manifest.json")
    plan = manifest["plan"]
    plan["tasks"] = {TASK: plan["tasks"][TASK] | {"title": AWKWARD}}
    plan["learners"]["ppo"]["title"] = "[" + AWKWARD
    manifest["films"] = [run for run in manifest["films"] if run["task"] == TASK]
    write_json(tables / "manifest.json", manifest)
    claim = {"statement": AWKWARD, "runs": {"arm": "basic"}, "rules": [{"at_least": -9}]}
    (root / "experiments").mkdir()
    (root / "experiments/claims.yaml").write_text(json.dumps({"1": claim}))
    write_report(root, "s")
    return root / "results/s/figures"


@pytest.fixture(scope="module")
def page(report, tmp_path_factory):
    browser, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (browser and driver):
        pytest.skip("chromium and chromedriver are not both installed")
    options = webdriver.ChromeOptions()
    options.binary_location = browser
    for flag in (
        "headless",
        "disable-gpu",
        "disable-background-networking",
        "disable-component-update",
    ):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    alone = shutil.copy(report.with_name("report.html"), tmp_path_factory.mktemp("alone"))
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        chrome.get(f"file://{alone}")
        yield chrome


def texts(place, selector):
    return [each.text for each in place.find_elements("css selector", selector)]


def test_the_page_needs_no_other_file_and_runs_no_name(page):
    widths = page.execute_script("return [...document.images].map(image => image.naturalWidth)")
    assert len(widths) == 1 + 4 and min(widths) > 400  # a film, and the figures
    assert page.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert page.get_log("browser") == []
    assert page.title == "Inspiration: lab-vectors"
    assert texts(page, "h3") == [f"1. {AWKWARD}", AWKWARD]
    assert texts(page, "td.holds") == ["holds"]


def test_a_table_sorts_by_number_both_ways(page):
    table = page.find_element("css selector", "#scores ~ div table")
    column = texts(table, "th").index("Return") + 1
    for descending in False, True:
        table.find_element("css selector", f"th:nth-child({column}) button").click()
        returns = list(map(float, texts(table, f"td:nth-child({column})")))
        assert returns == sorted(returns, reverse=descending)
        assert min(returns) < -1 < 1 < max(returns)


def test_a_cell_shows_its_key_and_its_configuration(page, report):
    (cell := page.find_element("css selector", "details")).click()
    assert rows(report.parent / "tables/runs.csv")[0]["key"] in cell.text
    assert 'reward: "basic"' in cell.text and "steps: 300000" in cell.text


def test_names_stay_text_in_csv_and_latex(report):
    for name in "summary", "verdicts":
        assert "=1+1" not in (report / f"{name}.csv").read_text()
        latex = (report / f"{name}.tex").read_text()
        assert r"\textbackslash{}input\{x\} 5\% \$a\_b\$ \& \#{[}" in latex
        assert "\n[" not in latex


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(report):
    source = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (report / "x.tex").write_text(source + r"\input{summary}\input{verdicts}\end{document}")
    subprocess.run(["pdflatex", "-halt-on-error", "x"], cwd=report, check=True)


def test_the_sides_of_a_film_start_alike_and_the_first_to_fall_lies_still(tmp_path):
    def torque(size):
        return lambda states: np.full((len(states), 3), size)

    spec, seed = EnvSpec("Hopper-v5", horizon=60), np.random.SeedSequence(0)
    side_by_side(spec, {"a": torque(0), "b": torque(-1)}, seed, tmp_path / "f.gif")
    frames = ImageSequence.all_frames(Image.open(tmp_path / "f.gif"), lambda f: f.convert("L"))
    stands, falls = np.split(np.array(frames, int)[:, 20:], 2, axis=2)
    assert sum(frame.info["duration"] for frame in frames) == 60 * 8  # ms, as the simulator has it
    assert (stands[0] == falls[0]).all()
    assert abs(falls[-1] - falls[-4]).mean() < 0.5 < abs(falls[-1] - stands[-1]).mean()

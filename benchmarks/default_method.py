"""`inspire train` with its defaults, on the tasks that the default method must pass.

    python benchmarks/default_method.py FOLDER [WORD…]

FOLDER holds hopper_states.npz and hopper_codebook.json (docs/performance.md says what they are).
With WORDs, only the runs whose names hold them all are made. Experts and runs are kept in
runs/default_method, so the same command resumes. The table has every run that has finished.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import cache
from itertools import product
from pathlib import Path

import pandas as pd
from peers import ROOT
from pydantic import RootModel

import inspiration
from inspiration.files import read_json, write_csv, write_json
from inspiration.runs.config import run_config
from inspiration.settings import read_yaml
from inspiration.study.grid import expert_config
from inspiration.study.jobs import Job, actions, record, train
from inspiration.study.spec import RECORDED_EPISODES, Expert

FOLDER, WORK = Path(sys.argv[1]).absolute(), ROOT / "runs/default_method"
EXPERTS = read_yaml(ROOT / "experiments/experts.yaml", RootModel[dict[str, Expert]]).root
CODEBOOK = str(FOLDER / "hopper_codebook.json")
SEEDS = range(5)  # pilots used seeds from 100 up
TASKS = {  # the expert and its seed, the agent's actions, N and steps
    "hopper-recorded-5": ("recorded", 0, CODEBOOK, 5, 300_000),
    "hopper-recorded-1": ("recorded", 0, CODEBOOK, 1, 300_000),
    **{f"hopper-expert-{i}": ("hopper", i, "kmeans:7", 5, 600_000) for i in range(3)},
    "walker": ("walker", 0, "native", 5, 600_000),
    "roundabout-shifts": ("roundabout", 0, "shifts", 1, 300_000),
    "roundabout-kmeans": ("roundabout", 0, "kmeans:7", 1, 300_000),
    "seaquest": ("minatar-seaquest", 0, "native", 10, 1_000_000),
    "seaquest-from-skills": ("minatar-seaquest-skills", 0, "native", 10, 1_000_000),
    "seaquest-to-skills": ("minatar-seaquest", 0, "skills:default", 10, 1_000_000),
}
# Each changes the default's settings in one way.
ARMS = {
    "guided": {},
    "constant": {"method": "constant"},
    "no-guide": {"guide.weight": 0},
    "no-review": {"review": 0},
    "no-auditions": {"auditions.share": 0, "average": 0.1},
    "no-caution": {"caution": 0},
    "no-pooled": {"network.pooled": 0},
    "no-sharpen": {"ppo.sharpen": 0},
}
PLAN = [
    *product(TASKS, ["guided"], SEEDS),
    *product(TASKS, ["constant"], SEEDS[:1]),
    *product(["hopper-expert-0"], ["no-guide", "no-review", "no-auditions"], SEEDS),
    *product(["seaquest-to-skills"], ["no-guide", "no-sharpen", "no-caution", "no-pooled"], SEEDS),
]


def kept(job, out, config, **inputs):
    """Do a study's job once."""
    if not (path := out / "kept.json").exists():
        out.mkdir(parents=True, exist_ok=True)
        write_json(path, job.work(Job(config, inputs, out, "cpu", lambda *_: None, None)))
    return read_json(path)["return_mean"]


@cache
def prepared(name, seed, choices):
    """The expert, its demonstrations, the agent's actions, and the returns that score 0 and 1."""
    home, held_out = WORK / f"{name} {seed}", {}
    if name == "recorded":
        expert, demos = EXPERTS["hopper"], FOLDER / "hopper_states.npz"
        top = inspiration.load_demos(demos).returns.mean()
    else:
        expert, demos, policy = EXPERTS[name], home / "demos/demos.npz", {}
        if expert.trained:
            reached = kept(train, home, expert_config(expert, seed).model_dump(mode="json"))
            assert reached >= expert.threshold, f"seed {seed} of {name} is no expert"
            policy = {"policy": home / "policy.safetensors"}
        sizes = {"episodes": RECORDED_EPISODES, "score_episodes": expert.score_episodes}
        top = kept(record, demos.parent, {"env": asdict(expert.env_spec), **sizes}, **policy)
        if choices.startswith("kmeans"):
            held_out = {"actions": demos.with_name("held_out_actions.npy")}
    out = home / Path(choices).stem
    config = {"env": asdict(expert.env_spec), "score_episodes": expert.score_episodes}
    bottom = kept(actions, out, config | {"actions": choices}, **held_out)
    return expert, demos, str(out / "actions.json") if held_out else choices, bottom, top


def run(task, arm, seed):
    *source, n_demos, steps = TASKS[task]
    expert, demos, choices, bottom, top = prepared(*source)
    given = {"actions": choices, "n_demos": n_demos, "steps": steps, "seed": seed, "eval.points": 3}
    if "roundabout" in task:
        given["eval.final_episodes"] = expert.score_episodes
    settings = run_config(expert.env_settings, given).model_dump() | ARMS[arm]
    result = inspiration.train(demos=demos, out=WORK / f"{task} {arm} {seed}", **settings)
    row = {"task": task, "arm": arm, "seed": seed}
    row["score"] = float((result["return_mean"] - bottom) / (top - bottom))
    row |= {key: result[key] for key in ("return_mean", "env_steps", "wall_seconds")}
    write_json(row_of(task, arm, seed), row | {"random": bottom, "expert": top})
    print(row, flush=True)


def row_of(*run):
    return WORK / f"{' '.join(map(str, run))}.json"


def main():
    wanted = [each for each in PLAN if set(sys.argv[2:]) <= set(map(str, each))]
    wanted = sorted((each for each in wanted if not row_of(*each).exists()), key=lambda r: r[2])
    for task, _, _ in wanted:
        prepared(*TASKS[task][:3])
    with ProcessPoolExecutor() as pool:
        for future in [pool.submit(run, *each) for each in wanted]:
            future.result()
    rows = [read_json(row_of(*each)) for each in PLAN if row_of(*each).exists()]
    write_csv(ROOT / "results/benchmarks/default_method.csv", rows)
    scores = pd.DataFrame(rows).groupby(["task", "arm"], sort=False).score
    print(scores.agg(["mean", lambda each: each.round(2).tolist()]).round(3).to_string())


if __name__ == "__main__":
    main()

"""Is the roundabout a real problem? It is if merging takes sight of the traffic.

PPO learns from the task's own reward, with the traffic hidden and in sight. A scripted blind
driver, which sets off at a fixed time, checks that blind PPO is not merely a poor learner.
"""

import itertools
import multiprocessing
import tempfile
from pathlib import Path

import numpy as np

from inspiration import train
from inspiration.envs import EnvSpec
from inspiration.envs.episodes import play
from inspiration.envs.roundabout import road
from inspiration.envs.roundabout.expert import drive
from inspiration.files import write_csv

ROOT = Path(__file__).parents[1]
EPISODES, STEPS = 1000, 600_000
RATES = ("merge_rate", "collision_rate", "timeout_rate", "return_mean")


def ppo(hidden, actions, entropy):
    with tempfile.TemporaryDirectory() as out:
        result = train(
            "Roundabout-v0",
            out=out,
            method="true-reward",
            env_kwargs={"hide_traffic": hidden},
            actions=actions,
            steps=STEPS,
            ppo={"entropy": entropy},
            eval={"points": 1, "final_episodes": EPISODES},
        )
    return row(f"PPO, {actions}, entropy {entropy}", hidden, result)


def blind(wait):
    """The expert, shown a blocked ring for `wait` steps and an empty one after that."""
    clock = itertools.count()

    def act(states):
        states, blocked = states.copy(), next(clock) % road.HORIZON < wait
        states[:, road.TRAFFIC] = 0
        states[:, road.OFFSETS] = [10, 10, 10] if blocked else [100, -100, -100]
        return drive(states)

    return act


def score(act):
    return play(EnvSpec("Roundabout-v0"), act, EPISODES, np.random.SeedSequence(0)).summary()


def row(policy, hidden, result):
    return {"policy": policy, "traffic": "hidden" if hidden else "seen"} | {
        name: round(result[name], 3) for name in RATES
    }


def main():
    scripted = max(map(score, map(blind, range(0, 60, 2))), key=lambda s: s["merge_rate"])
    rows = [row("expert", False, score(drive)), row("best fixed wait", True, scripted)]
    grid = itertools.product([True, False], ["native", "shifts"], [0.01, 0.05, 0.2])
    with multiprocessing.get_context("spawn").Pool() as pool:
        rows += pool.starmap(ppo, grid, chunksize=1)
    print(*rows, sep="\n")
    write_csv(ROOT / "results/benchmarks/roundabout_difficulty.csv", rows)


if __name__ == "__main__":
    main()

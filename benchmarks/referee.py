"""Scoring and timing any policy, ours or a peer's, alike and with none of our code."""

import json
import time

import gymnasium

LOOK_EVERY, LOOK_EPISODES = 20_480, 5


def mean_return(name, act, episodes=100):
    env, total = gymnasium.make(name), 0.0
    for seed in range(episodes):
        observation, over = env.reset(seed=seed)[0], False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(act(observation))
            total, over = total + float(reward), terminated or truncated
    return total / episodes


def speed(advance, warm_up, steps, **_):
    """Print steps a second. `advance(n)` trains for n more."""
    advance(warm_up)
    began = time.perf_counter()
    advance(steps)
    print(json.dumps({"steps_per_second": steps / (time.perf_counter() - began)}))


def race(advance, act, name, launched, goal, seconds, steps, **_):
    """Train until a look finds the return `goal`, or time or steps run out, and print how it went.

    The clock runs from the process's launch, and stops while the referee looks.
    """
    best, taken, looking = float("-inf"), 0, 0.0
    while True:
        advance(LOOK_EVERY)
        taken, spent = taken + LOOK_EVERY, time.time() - launched - looking
        best = max(best, mean_return(name, act, LOOK_EPISODES))
        looking = time.time() - launched - spent
        if best >= goal or spent >= seconds or taken >= steps:
            print(json.dumps({"seconds": spent, "steps": taken, "best_return": best}))
            return

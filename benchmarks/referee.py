"""Scoring any policy, ours or a peer's, from the same starts and with none of our code."""

import gymnasium


def mean_return(name, act, episodes=100):
    env, total = gymnasium.make(name), 0.0
    for seed in range(episodes):
        observation, over = env.reset(seed=seed)[0], False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(act(observation))
            total, over = total + float(reward), terminated or truncated
    return total / episodes

"""Small environments whose right answers are known."""

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Text, Tuple

SPEED = 0.02


class Chase(gymnasium.Env):
    """Move along a line towards a target. With `cliff`, straying from it ends the episode."""

    observation_space = Box(-10, 10, (2,))
    action_space = Box(-1, 1, (1,))

    def __init__(self, scramble=False, cliff=False):
        self.noise = np.random.default_rng() if scramble else None
        self.cliff = cliff

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = self.np_random.uniform(-1, 1, 2).astype(np.float32)
        return self.state, {}

    def step(self, action):
        before = np.ptp(self.state)
        self.state = self.state + np.array([SPEED * action[0], 0], np.float32)
        distance = np.ptp(self.state)
        reward = self.noise.normal(0, 100) if self.noise else (before - distance) / SPEED
        return self.state, reward, self.cliff and distance > 1, False, {}


def chase(states):
    return np.tanh(20 * np.diff(states))


class Clock(gymnasium.Env):
    """The state is the episode's name and the time. Action 1 ends it, if `stoppable`."""

    observation_space = Box(0, 100, (2,))
    action_space = Discrete(2)

    def __init__(self, stoppable=True):
        self.stoppable = stoppable

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.state = np.array([self.np_random.random(), 0], np.float32)
        return self.state, {}

    def step(self, action):
        self.state = self.state + np.array([0, 1], np.float32)
        return self.state, 1.0, bool(self.stoppable and action == 1), False, {}


class Still(gymnasium.Env):
    """One state, which pays 1 a step. It terminates after `lasts` steps."""

    observation_space = Box(0, 1, (1,))
    action_space = Discrete(2)

    def __init__(self, lasts=None):
        self.lasts = lasts

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.time = 0
        return np.zeros(1, np.float32), {}

    def step(self, action):
        self.time += 1
        return np.zeros(1, np.float32), 1.0, self.time == self.lasts, False, {}


gymnasium.register("Chase-v0", Chase, max_episode_steps=20)
gymnasium.register("Clock-v0", Clock, max_episode_steps=5)
gymnasium.register("Still-v0", Still, max_episode_steps=1)
gymnasium.register("Endless-v0", Still)


SIDE = 7
MOVES = MultiDiscrete([3, 3], start=[-1, -1])


def canvas(walker, target, scale=1):
    image = np.zeros((SIDE, SIDE, 3), np.uint8)
    image[*walker, 0] = image[*target, 1] = 255
    return image.repeat(scale, 0).repeat(scale, 1)


# Each way of seeing Walk: its space, and the observation of a walker and a target.
SIGHTS = {
    "vector": (Box(0, SIDE, (4,)), lambda w, t: np.concatenate([w, t], dtype=np.float32)),
    "matrix": (Box(0, SIDE, (2, 2)), lambda w, t: np.array([w, t], np.float32)),
    "discrete": (Discrete(SIDE**2, start=5), lambda w, _: 5 + int(w[0] * SIDE + w[1])),
    "multi": (MultiDiscrete([SIDE] * 4), lambda w, t: np.concatenate([w, t])),
    "tuple": (Tuple([Discrete(SIDE), Box(0, SIDE, (1,))]), lambda w, _: (w[0], w[1:] * 1.0)),
    "dict": (
        Dict(walker=Box(0, SIDE, (2,)), goal=Dict(row=Discrete(SIDE), column=Discrete(SIDE))),
        lambda w, t: {"walker": w.astype(np.float32), "goal": {"row": t[0], "column": t[1]}},
    ),
    "image": (Box(0, 255, (SIDE, SIDE, 3), np.uint8), canvas),
    "large": (Box(0, 255, (140, 140, 3), np.uint8), lambda w, t: canvas(w, t, 20)),
    "planes": (Box(0, 1, (3, SIDE, SIDE)), lambda w, t: canvas(w, t).transpose(2, 0, 1) / 255),
    "camera": (
        Dict(camera=Box(0, 255, (35, 35, 3), np.uint8), walker=Box(0, SIDE, (2,))),
        lambda w, t: {"camera": canvas(w, t, 5), "walker": w.astype(np.float32)},
    ),
    "text": (Dict(mission=Text(9)), None),
}
# Each way of moving it: its space, the move that an action makes, and the action for a move.
GAITS = {
    "multi": (MOVES, lambda a: a, lambda m: m),
    "many": (
        MultiDiscrete([3] * 6),
        lambda a: a[:2] - 1,
        lambda m: np.concatenate([m + 1, [0] * 4]),
    ),
    "binary": (MultiBinary(4), lambda a: a[:2] - a[2:], lambda m: np.concatenate([m > 0, m < 0])),
    "wide": (
        Box(100, 300, (2, 1)),
        lambda a: np.round(a[:, 0] / 80 - 2.5).astype(int),
        lambda m: 200 + 80.0 * m[:, None],
    ),
}


class Walk(gymnasium.Env):
    """Walk to the middle of a grid and stay. Only 10 steps long, and with no registered limit."""

    def __init__(self, sight="vector", gait="multi", paid=True):
        self.observation_space, self.see = SIGHTS[sight]
        self.action_space, self.move, _ = GAITS[gait]
        self.target, self.paid = np.array([3, 3]), paid

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.walker, self.time = self.np_random.integers(SIDE, size=2), 0
        return self.see(self.walker, self.target), {}

    def step(self, action):
        assert self.action_space.contains(action), action
        self.walker = (self.walker + self.move(action)).clip(0, SIDE - 1)
        self.time += 1
        reward = float((self.walker == self.target).all()) if self.paid else None
        return self.see(self.walker, self.target), reward, False, self.time == 10, {}


def walks(sight, gait="multi", count=40):
    """The expert's episodes, as lists of observations, and its actions. Its return is about 8.7."""
    env, episodes, actions = Walk(sight, gait), [], []
    for seed in range(count):
        episodes.append([env.reset(seed=seed)[0]])
        for _ in range(10):
            action = GAITS[gait][2](np.sign(env.target - env.walker))
            actions.append(action.astype(env.action_space.dtype))
            episodes[-1].append(env.step(actions[-1])[0])
    return episodes, np.array(actions)


gymnasium.register("Walk-v0", Walk)

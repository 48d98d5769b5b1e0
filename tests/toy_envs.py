"""Small environments whose right answers are known."""

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete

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

"""The merging car's motion, outcome and reward, for a batch of roundabouts."""

import numpy as np
from gymnasium.spaces import Box

from inspiration.envs import EnvSpec
from inspiration.envs.base import BatchEnv
from inspiration.envs.roundabout import road
from inspiration.envs.roundabout.traffic import CARS, Traffic

START_X, START_SPEED = (-18.0, -12.0), (3.5, 5.5)
MERGE_REWARD, CRASH_COST, STEP_COST, DISCOMFORT_COST, NEAR_MISS_COST = 10.0, 10.0, 0.05, 0.02, 0.2
NEAR_MISS = 1.0  # metres between bumpers

OWN = ("car", "merged", "crashed")  # the merging car's state
SEEN = np.array([0, -1, -2])  # the cars observed, counted from the nearest ahead


class Roundabout(BatchEnv):
    """Actions are (steering, acceleration) in [-1, 1]².

    Every episode lasts the whole horizon. Merged and crashed are absorbing states, seen as
    all zeros but for their flag, so a reward that is always positive favours neither.
    """

    saved = (*BatchEnv.saved, *OWN, "traffic")
    controllers = ("shifts",)

    def __init__(self, spec: EnvSpec, size: int, rng: np.random.Generator) -> None:
        self._configure(**spec.kwargs)
        self.observation_space = Box(-road.RING, road.RING, (road.COLUMNS,), np.float32)
        self.action_space = Box(-1.0, 1.0, (2,), np.float32)
        self.car = np.zeros((size, 4))  # x, z, speed, heading
        self.merged, self.crashed = np.zeros((2, size), bool)
        self.traffic = Traffic(size)
        super().__init__(size, spec.horizon or road.HORIZON, rng)

    def _configure(self, hide_traffic: bool = False) -> None:
        self._hide_traffic = hide_traffic

    def outcomes(self, final_states: np.ndarray) -> dict[str, np.ndarray]:
        merged, crashed = final_states[:, road.MERGED] > 0, final_states[:, road.CRASHED] > 0
        return {"merge": merged, "collision": crashed, "timeout": ~(merged | crashed)}

    def _restart(self, which: np.ndarray) -> np.ndarray:
        low, high = zip(START_X, (road.LANE, road.LANE), START_SPEED, (0, 0), strict=True)
        self.car[which] = self.rng.uniform(low, high, (len(which), 4))
        self.merged[which] = self.crashed[which] = False
        self.traffic.restart(which, self.rng)
        return self._observe()[which]

    def _advance(
        self, actions: np.ndarray, which: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
        terminated = np.zeros(len(which), bool)
        if len(which) == self.size:
            return *self._drive(actions), terminated, False
        # The arithmetic is on whole arrays, so every copy drives and the idle ones are put back.
        idle, padded = np.delete(self._all, which), np.zeros((self.size, 2), actions.dtype)
        padded[which] = actions
        fields = [(self, name) for name in OWN] + [(self.traffic, name) for name in Traffic.saved]
        before = [getattr(*field)[idle] for field in fields]
        states, rewards = self._drive(padded)
        for field, rows in zip(fields, before, strict=True):
            getattr(*field)[idle] = rows
        return states[which], rewards[which], terminated, False

    def _drive(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        driving = ~(self.merged | self.crashed)
        x, z, speed, heading = self.car.T
        self.traffic.advance(x[:, None], z[:, None], speed[:, None])

        steering, pedal = actions.clip(-1, 1).T
        new_speed = (speed + pedal * road.MAX_ACCELERATION * road.DT).clip(0, road.MAX_SPEED)
        travel = new_speed * road.DT
        turn = (steering * road.MAX_HEADING - heading) * travel / road.STEERING_LAG
        heading = heading + turn
        x, z = x + travel * np.cos(heading), z + travel * np.sin(heading)
        # Longitudinal and lateral acceleration, squared, in units of the car's limit.
        discomfort = ((new_speed - speed) ** 2 + (new_speed * turn) ** 2) / (
            road.MAX_ACCELERATION * road.DT
        ) ** 2
        self.car = np.where(driving[:, None], np.stack([x, z, new_speed, heading], 1), self.car)

        clearance = np.abs(road.around(self.traffic.x - x[:, None])).min(1) - road.CAR_LENGTH
        in_ring = z < road.CAR_WIDTH
        off_road = (z > road.outer_edge(x)) | (z < road.inner_edge(x))
        crashes = driving & (off_road | (in_ring & (clearance < 0)))
        merges = driving & ~crashes & (x >= road.GOAL)
        self.merged, self.crashed = self.merged | merges, self.crashed | crashes

        near_miss = in_ring & (clearance < NEAR_MISS)
        costs = STEP_COST + DISCOMFORT_COST * discomfort + NEAR_MISS_COST * near_miss
        rewards = MERGE_REWARD * merges - CRASH_COST * crashes - costs * driving
        return self._observe(), rewards

    def _observe(self) -> np.ndarray:
        states = np.zeros((self.size, road.COLUMNS))
        states[:, :4] = self.car
        if not self._hide_traffic:
            offsets = self.traffic.x - self.car[:, :1]
            ahead = (offsets % road.RING).argmin(1)
            seen = np.arange(self.size)[:, None], (ahead[:, None] + SEEN) % CARS
            states[:, road.OFFSETS] = offsets[seen] % road.RING - road.RING * (SEEN < 0)
            states[:, road.SPEEDS] = self.traffic.speed[seen]
            states[:, road.ACCELERATIONS] = self.traffic.acceleration[seen]
        states[self.merged | self.crashed] = 0.0
        states[:, road.MERGED], states[:, road.CRASHED] = self.merged, self.crashed
        return states

"""The circulating drivers, who follow each other by the Intelligent Driver Model."""

import numpy as np

from inspiration.envs.roundabout.road import CAR_LENGTH, CAR_WIDTH, DT, RING

CARS = 7
COURTEOUS_SHARE = 0.4
CRUISE = (9.5, 10.5)  # the range of desired speeds, the same for both kinds of driver
MIN_SPACING = 14.0
PATIENCE = 3.0  # for how long a courteous driver holds back for a car that has not pulled out
NOTICE_FROM, NOTICE_GAP = -10.0, 22.0  # drivers notice a car past this x, within this gap
ACCELERATION, EASY_BRAKING, HARD_BRAKING, HEADWAY, MIN_GAP = 2.0, 3.0, 6.0, 0.7, 2.0

LEADER = np.roll(np.arange(CARS), -1)


class Traffic:
    """Arrays are [E, CARS]. Nobody overtakes, so car i always follows car i + 1."""

    saved = ("x", "speed", "acceleration", "cruise", "courteous", "patience")

    def __init__(self, size: int) -> None:
        self.x, self.speed, self.acceleration, self.cruise, self.patience = np.zeros(
            (5, size, CARS)
        )
        self.courteous = np.zeros((size, CARS), bool)

    def restart(self, which: np.ndarray, rng: np.random.Generator) -> None:
        shape = (len(which), CARS)
        slack = rng.dirichlet(np.full(CARS, 2.0), len(which)) * (RING - CARS * MIN_SPACING)
        self.x[which] = (MIN_SPACING + slack).cumsum(1) + rng.uniform(0, RING, (len(which), 1))
        self.cruise[which] = rng.uniform(*CRUISE, shape)
        self.speed[which] = 0.9 * self.cruise[which]
        self.acceleration[which] = 0.0
        self.courteous[which] = rng.random(shape) < COURTEOUS_SHARE
        self.patience[which] = PATIENCE

    def advance(self, x: np.ndarray, z: np.ndarray, speed: np.ndarray) -> None:
        """Move one step, given the merging car's position and speed, each [E, 1]."""
        gap = (self.x[:, LEADER] - self.x) % RING - CAR_LENGTH
        crowding = self._crowding(gap, self.speed - self.speed[:, LEADER])

        gap, closing = (x - self.x) % RING - CAR_LENGTH, self.speed - speed
        can_stop = np.maximum(closing, 0) ** 2 < 2 * EASY_BRAKING * gap
        offers = can_stop & (gap < NOTICE_GAP) & (x > NOTICE_FROM) & (self.patience > 0)
        yields = self.courteous & (offers | (z < CAR_WIDTH))
        self.patience -= DT * yields
        crowding = np.maximum(crowding, yields * self._crowding(gap, closing))

        wanted = ACCELERATION * (1 - np.square(np.square(self.speed / self.cruise)) - crowding)
        self.acceleration = np.maximum(wanted, np.maximum(-HARD_BRAKING, -self.speed / DT))
        self.speed = self.speed + self.acceleration * DT
        self.x = self.x + self.speed * DT

    def _crowding(self, gap: np.ndarray, closing: np.ndarray) -> np.ndarray:
        """The model's braking term: (wanted gap / gap)²."""
        headway = HEADWAY + closing / (2 * np.sqrt(ACCELERATION * EASY_BRAKING))
        return np.square((MIN_GAP + self.speed * np.maximum(headway, 0)) / np.maximum(gap, 0.1))

"""The road, the cars' limits and the observation's columns, in metres and seconds.

Positions are (x, z): x runs along the ring from the give-way line, and z outwards from the
ring's centre line. The entry lane comes in on a tangent at z = LANE, then tapers away.
"""

import numpy as np

DT = 0.25
HORIZON = 80

RADIUS = 20.0
RING = 2 * np.pi * RADIUS
LANE = 3.5
PLAY = 1.2  # how far a car's centre may stray from a lane's centre
KERB_END = -2.0  # up to here a kerb parts the entry lane from the ring
TAPER = (5.0, 13.0)  # where the entry lane starts to narrow, and where it is gone
GOAL = 24.0  # a car that gets here has merged

CAR_LENGTH, CAR_WIDTH = 4.5, 1.8
MAX_SPEED, MAX_ACCELERATION, MAX_HEADING = 6.0, 3.0, 0.45
STEERING_LAG = 2.5  # the distance over which the car takes up the heading it is steered to

# The observation: the merging car; the nearest circulating car ahead and the two behind; flags.
X, Z, SPEED, HEADING = range(4)
OFFSETS, SPEEDS, ACCELERATIONS = slice(4, 7), slice(7, 10), slice(10, 13)
TRAFFIC = slice(4, 13)
MERGED, CRASHED = 13, 14
COLUMNS = 15


def outer_edge(x: np.ndarray) -> np.ndarray:
    return PLAY + np.interp(x, TAPER, [LANE, 0.0])


def inner_edge(x: np.ndarray) -> np.ndarray:
    return np.where(x < KERB_END, LANE - PLAY, -PLAY)


def around(distance: np.ndarray) -> np.ndarray:
    """The signed distance the short way round the ring."""
    return (distance + RING / 2) % RING - RING / 2

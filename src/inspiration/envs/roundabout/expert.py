"""The rule-based expert. It sees the agent's observation, and not who is courteous."""

import numpy as np

from inspiration.envs.roundabout import road

WAIT_AT = -1.0
TURN_AT = -1.5
COMMITTED = 0.5  # past this x there is no more waiting
MARGIN = 1.0  # the least clearance that it accepts, in metres
BRAKING = 2.0
AIM = 5.0  # it steers at the lane's centre this far ahead

TIMES = road.DT * np.arange(1, 33)


def drive(states: np.ndarray) -> np.ndarray:
    """Go if full acceleration clears every car, and otherwise roll up to the line and wait."""
    x, z, speed = states[:, road.X], states[:, road.Z], states[:, road.SPEED]
    go = (x > COMMITTED) | _way_is_clear(states)

    room = np.maximum(WAIT_AT - x - speed * road.DT, 0)
    rolling = np.minimum(np.sqrt(2 * BRAKING * room), road.MAX_SPEED)
    gap_ahead = states[:, road.OFFSETS][:, 0] - road.CAR_LENGTH - MARGIN
    following = np.where(x > COMMITTED, states[:, road.SPEEDS][:, 0] + gap_ahead, np.inf)
    wanted = np.where(go, np.minimum(following, road.MAX_SPEED), rolling)
    pedal = (wanted - speed) / (road.MAX_ACCELERATION * road.DT)

    lane = np.where(go & (x > TURN_AT), 0.0, road.LANE)
    steering = np.arctan2(lane - z, AIM) / road.MAX_HEADING
    driving = (states[:, road.MERGED] + states[:, road.CRASHED] == 0)[:, None]
    return (np.stack([steering, pedal], 1).clip(-1, 1) * driving).astype(np.float32)


def _way_is_clear(states: np.ndarray) -> np.ndarray:
    """Predict the next eight seconds. A car that brakes is taken to go on braking."""
    x, speed = states[:, road.X, None], states[:, road.SPEED, None]
    travelled = road.DT * np.minimum(speed + road.MAX_ACCELERATION * TIMES, road.MAX_SPEED).cumsum(
        1
    )
    exposed = (x + travelled > 2.0) & (x + travelled < road.GOAL + 1.5)  # [E, time]

    braking = np.minimum(states[:, road.ACCELERATIONS, None], 0)
    speeds = np.maximum(states[:, road.SPEEDS, None] + braking * TIMES, 0)  # [E, car, time]
    offsets = states[:, road.OFFSETS, None] + road.DT * speeds.cumsum(2) - travelled[:, None]
    too_close = np.abs(offsets) < road.CAR_LENGTH + MARGIN
    return ~(too_close & exposed[:, None]).any((1, 2))

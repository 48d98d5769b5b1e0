"""The paper's six commands: longitudinal and transverse shifts from the car's position."""

import numpy as np

from inspiration.envs.roundabout import road

# (dx, dz): where to be in one second, in metres. Negative dz is towards the ring.
SHIFTS = np.array([(dx, dz) for dx in (0.0, 3.0, 6.0) for dz in (0.0, -2.5)])
RESPONSE = 0.5  # seconds in which to reach the speed that a shift asks for


def follow(shifts: np.ndarray, states: np.ndarray) -> np.ndarray:
    """The steering and acceleration that head for the shifts [E, 2], within the car's limits."""
    dx, dz = shifts.T
    steering = np.arctan2(dz, dx) / road.MAX_HEADING
    pedal = (dx - states[:, road.SPEED]) / (RESPONSE * road.MAX_ACCELERATION)
    return np.stack([steering, pedal], 1).clip(-1, 1).astype(np.float32)

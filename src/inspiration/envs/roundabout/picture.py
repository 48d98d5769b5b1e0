"""The roundabout from above. Drivers are coloured by their kind, which no policy can see."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from inspiration.envs.roundabout import road
from inspiration.envs.roundabout.simulator import Roundabout

PIXELS, METRES, OVERSAMPLING = 448, 56.0, 2
GRASS, ASPHALT, PAINT = "#DCE8D2", "#55585C", "#FFFFFF"
COURTEOUS, AGGRESSIVE = "#56B4E9", "#E69F00"
DRIVING, MERGED, CRASHED = "#FFFFFF", "#00C48F", "#E8302A"
SHOULDER = road.CAR_WIDTH / 2  # the edges in `road` bound a car's centre


def draw(env: Roundabout) -> np.ndarray:
    """The first roundabout of the batch, as RGB [PIXELS, PIXELS, 3]."""
    image = Image.new("RGB", (PIXELS * OVERSAMPLING,) * 2, GRASS)
    pen = ImageDraw.Draw(image)

    def fill(points: np.ndarray, colour: str) -> None:
        pixels = (points.conj() / METRES + 0.5 + 0.5j) * image.width
        pen.polygon([(point.real, point.imag) for point in pixels], colour)

    def car(centre: np.ndarray, direction: np.ndarray, colour: str) -> None:
        corners = np.array([1, 1, -1, -1]) * road.CAR_LENGTH / 2
        fill(centre + direction * (corners + np.array([1j, -1j, -1j, 1j]) * SHOULDER), colour)

    half_lane, circle = road.PLAY + SHOULDER, np.linspace(0, road.RING, 120)
    x = np.linspace(-METRES, road.TAPER[1], 240)
    inner = np.where(x < road.KERB_END, road.LANE - half_lane, 0)
    outline = _on_entry(x, road.outer_edge(x) + SHOULDER), _on_entry(x, inner)[::-1]
    fill(np.concatenate(outline), ASPHALT)
    fill(_on_ring(circle, half_lane), ASPHALT)
    fill(_on_ring(circle, -half_lane), GRASS)
    across = road.LANE + np.array([-1, 1, 1, -1]) * road.LANE / 2
    fill(_on_entry(road.CAR_LENGTH / 2 + np.array([0, 0, 0.3, 0.3]), across), PAINT)

    for place, courteous in zip(env.traffic.x[0], env.traffic.courteous[0], strict=True):
        car(_on_ring(place, 0), _forward(place), COURTEOUS if courteous else AGGRESSIVE)
    place, z, _, heading = env.car[0]
    direction = _forward(max(place, road.KERB_END)) * np.exp(-1j * heading)
    colour = CRASHED if env.crashed[0] else MERGED if env.merged[0] else DRIVING
    car(_on_entry(place, z), direction, colour)
    return np.array(image.reduce(OVERSAMPLING))


def _forward(x: ArrayLike) -> np.ndarray:
    """Points and directions are complex numbers. Traffic runs anticlockwise."""
    return np.exp(1j * (np.asarray(x) - road.KERB_END) / road.RADIUS)


def _on_ring(x: ArrayLike, z: ArrayLike) -> np.ndarray:
    return -1j * (road.RADIUS + np.asarray(z)) * _forward(x)


def _on_entry(x: ArrayLike, z: ArrayLike) -> np.ndarray:
    """As `_on_ring`, but straight along the tangent before the kerb ends."""
    bend = np.maximum(x, road.KERB_END)
    return _on_ring(bend, z) + (x - bend)

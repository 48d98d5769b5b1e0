"""A planar MuJoCo body from the side, drawn without OpenGL, which a cluster may lack."""

import math
from typing import Any

import mujoco
import numpy as np
from PIL import Image, ImageDraw

PIXELS, METRES, OVERSAMPLING = 240, 2.4, 2
GROUND = 0.2  # metres of it in view
SKY, TILES, LIMBS = "#F4F6F8", ("#55585C", "#8A8F96"), ("#0072B2", "#56B4E9")


def draw(model: Any, joints: np.ndarray) -> np.ndarray:
    """Its capsules at these joint positions, as RGB. The view follows the first joint."""
    world = mujoco.MjData(model)
    world.qpos = joints
    mujoco.mj_kinematics(model, world)
    image = Image.new("RGB", (PIXELS * OVERSAMPLING,) * 2, SKY)
    pen, unit, left = ImageDraw.Draw(image), image.width / METRES, joints[0] - METRES / 2

    def place(x: float, z: float) -> tuple[float, float]:
        return (x - left) * unit, (METRES - GROUND - z) * unit

    for x in range(math.floor(left), math.ceil(left + METRES)):
        pen.rectangle([place(x, 0), place(x + 1, -GROUND)], TILES[x % 2])
    for i in np.flatnonzero(model.geom_type == mujoco.mjtGeom.mjGEOM_CAPSULE):
        radius, half = model.geom_size[i, :2]
        axis = half * world.geom_xmat[i].reshape(3, 3)[:, 2]
        ends = [place(*(world.geom_xpos[i] + side * axis)[::2]) for side in (-1, 1)]
        pen.line(ends, LIMBS[i % 2], round(2 * radius * unit))
        for end in ends:
            pen.circle(end, radius * unit, LIMBS[i % 2])
    return np.array(image.reduce(OVERSAMPLING))

"""Filming an episode."""

import itertools
import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from inspiration.envs import EnvSpec
from inspiration.envs.base import Actor, BatchEnv
from inspiration.errors import InputError, naming
from inspiration.files import atomic

CODECS = {".mp4": "mp4v", ".webm": "VP80", ".gif": None}
SMALLEST = 240  # pixels; a smaller picture is enlarged
FASTEST = 50  # frames a second; a faster simulator has steps left out
GIF_FRAMES = 1000  # which are all held in memory; a longer episode is cut there


def film(spec: EnvSpec, act: Actor, seed: np.random.SeedSequence, path: Path) -> None:
    if path.suffix.lower() not in CODECS:
        raise InputError(f"{path}: a video's name must end in {', '.join(CODECS)}")
    env = spec.make_to_film(seed)
    rate = env.metadata.get("render_fps") or 30
    stride = math.ceil(rate / FASTEST)
    pictures = map(_enlarged, _pictures(env, act, stride))
    first, rate = next(pictures), rate / stride
    with naming(path), atomic(path) as file:
        if not (codec := CODECS[path.suffix.lower()]):
            rest = map(Image.fromarray, itertools.islice(pictures, GIF_FRAMES - 1))
            timing = {"duration": 1000 / rate, "loop": 0}
            Image.fromarray(first).save(file, "GIF", save_all=True, append_images=rest, **timing)
            return
        with tempfile.TemporaryDirectory() as folder:
            draft = Path(folder, f"video{path.suffix.lower()}")
            size = first.shape[1], first.shape[0]
            writer = cv2.VideoWriter(str(draft), cv2.VideoWriter.fourcc(*codec), rate, size)
            if not writer.isOpened():
                raise InputError(f"this OpenCV cannot write {codec}; ask for a .gif")
            for picture in itertools.chain([first], pictures):
                writer.write(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
            writer.release()
            file.write(draft.read_bytes())


def _pictures(env: BatchEnv, act: Actor, stride: int) -> Iterator[np.ndarray]:
    try:
        yield env.picture()
    except InputError:
        raise
    except Exception as error:  # each renderer has its own
        raise InputError(
            f"env {env.id!r} could not draw itself: {error}. On a machine without a screen, "
            "MuJoCo needs MUJOCO_GL=egl or MUJOCO_GL=osmesa, and that library"
        ) from error
    while True:
        for move in env.perform(act(env.states)):
            if move.step.ended[0]:
                return
            if env.elapsed[0] % stride == 0:
                yield env.picture()


def _enlarged(picture: np.ndarray) -> np.ndarray:
    factor = -(-SMALLEST // min(picture.shape[:2]))
    return picture.repeat(factor, 0).repeat(factor, 1)

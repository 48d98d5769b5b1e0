"""Filming episodes."""

import itertools
import math
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import Image, ImageDraw

from inspiration.envs import EnvSpec
from inspiration.envs.base import Actor, BatchEnv
from inspiration.errors import InputError, naming
from inspiration.files import atomic

CODECS = {".mp4": "mp4v", ".webm": "VP80", ".gif": None}
SMALLEST = 240  # pixels; a smaller picture is enlarged
FASTEST = 50  # frames a second; a faster simulator has steps left out
GIF_FRAMES = 1000  # which are all held in memory; a longer episode is cut there
# A film for a page is kept small: each side's height, its frames a second, and its most frames.
PAGE_PIXELS, PAGE_RATE, PAGE_FRAMES = 200, 25, 200


def film(spec: EnvSpec, act: Actor, seed: np.random.SeedSequence, path: Path) -> None:
    if path.suffix.lower() not in CODECS:
        raise InputError(f"{path}: a video's name must end in {', '.join(CODECS)}")
    env = spec.make_to_film(seed)
    stride, rate = _pace(env, FASTEST)
    pictures = map(_enlarged, _pictures(env, act, stride))
    first = next(pictures)
    with naming(path), atomic(path) as file:
        if not (codec := CODECS[path.suffix.lower()]):
            rest = itertools.islice(pictures, GIF_FRAMES - 1)
            _write_gif(file, map(Image.fromarray, itertools.chain([first], rest)), rate)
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


def side_by_side(
    spec: EnvSpec, actors: Mapping[str, Actor], seed: np.random.SeedSequence, path: Path
) -> None:
    """A GIF of each actor from the same start, under its name. One that ends first stays still."""
    reels = []
    for name, act in actors.items():
        stride, rate = _pace(env := spec.make_to_film(seed, sketch=True), PAGE_RATE)
        pictures = itertools.islice(_pictures(env, act, stride), PAGE_FRAMES)
        reels.append([_captioned(picture, name) for picture in pictures])
    rows = (
        np.hstack([reel[min(i, len(reel) - 1)] for reel in reels])
        for i in range(max(map(len, reels)))
    )
    with atomic(path) as file:
        _write_gif(file, (Image.fromarray(row).quantize(32) for row in rows), rate)


def _captioned(picture: np.ndarray, name: str) -> np.ndarray:
    image = Image.fromarray(_enlarged(picture))
    image = image.resize(
        (image.width * PAGE_PIXELS // image.height, PAGE_PIXELS), Image.Resampling.BOX
    )
    sheet = Image.new("RGB", (image.width + 4, PAGE_PIXELS + 22), "white")
    sheet.paste(image, (2, 20))
    ImageDraw.Draw(sheet).text((sheet.width / 2, 10), name, "black", anchor="mm", font_size=14)
    return np.array(sheet)


def _write_gif(file: IO[bytes], frames: Iterator[Image.Image], rate: float) -> None:
    first = next(frames)
    first.save(file, "GIF", save_all=True, append_images=frames, duration=1000 / rate, loop=0)


def _pace(env: BatchEnv, fastest: int) -> tuple[int, float]:
    """The steps between frames, and the frames a second that this leaves."""
    rate = env.metadata.get("render_fps") or 30
    stride = math.ceil(rate / fastest)
    return stride, rate / stride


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

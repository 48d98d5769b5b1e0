"""Atari 2600 games through the Arcade Learning Environment, with the standard preprocessing.

Each copy is an emulator of its own: ALE's vector environment can neither save its state nor step
some copies alone, as checkpoints and skills need. A test holds the frames to Gymnasium's.
"""

import math
from typing import Annotated

import cv2
import gymnasium
import numpy as np
from ale_py import ALEInterface, ALEState, LoggerMode, roms
from gymnasium.spaces import Box, Discrete
from pydantic import Field, NonNegativeInt

from inspiration.envs import EnvSpec
from inspiration.envs.base import BatchEnv
from inspiration.envs.screen import Screen
from inspiration.errors import InputError
from inspiration.settings import Settings, validate

SIDE, STACK, FRAME_SKIP = 84, 4, 4
HORIZON = 27_000  # half an hour of play
UNIT = 64

# Top, bottom, left and right, in the console's pixels. Enduro's covers the odometer, the day and
# the cars still to pass.
SCORE_REGIONS = {
    "breakout": [(5, 15, 36, 80)],
    "enduro": [(164, 188, 57, 103)],
    "seaquest": [(9, 17, 59, 105)],
}

Region = tuple[NonNegativeInt, NonNegativeInt, NonNegativeInt, NonNegativeInt]

ALEInterface.setLoggerMode(LoggerMode.Error)
cv2.setNumThreads(1)


class Options(Settings):
    """The `env_kwargs` of an Atari game."""

    repeat_action_probability: Annotated[float, Field(ge=0, lt=1)] = 0.25  # as in ALE/Game-v5
    noop_max: NonNegativeInt = 30
    score_regions: list[Region] | None = None


class Atari(BatchEnv):
    saved = (*BatchEnv.saved, "held", "consoles")
    widest = 16  # each takes a tenth of a second to start
    screen: Screen

    def __init__(self, spec: EnvSpec, size: int, rng: np.random.Generator) -> None:
        game = gymnasium.spec(spec.id).kwargs["game"]
        self._options = validate(Options, spec.kwargs, "env_kwargs")
        regions = self._options.score_regions
        if regions is None and game not in SCORE_REGIONS:
            raise InputError(
                f"env {spec.id!r}: its score digits must be hidden from the classifier; give "
                "their place as env_kwargs.score_regions: [[top, bottom, left, right]]"
            )
        self._emulators = [_emulator(game) for _ in range(size)]
        self._codes = self._emulators[0].getMinimalActionSet()
        height, width = self._emulators[0].getScreenDims()
        self._raw = np.zeros((2, height, width), np.uint8)
        self.held = np.zeros(size, np.int64)  # each copy's latest action, which may stick
        hidden = (_shrink(r, height, width) for r in SCORE_REGIONS.get(game, []) + (regions or []))
        self.screen = Screen((STACK, SIDE, SIDE), True, UNIT, tuple(hidden))
        self.observation_space = Box(0, 255, self.screen.shape, np.uint8)
        self.action_space = Discrete(len(self._codes))
        self.action_names = {code.name: i for i, code in enumerate(self._codes)}
        super().__init__(size, spec.horizon or HORIZON, rng)

    @property
    def consoles(self) -> list[np.ndarray]:
        return [np.frombuffer(ale.cloneState().serialize(), np.uint8) for ale in self._emulators]

    @consoles.setter
    def consoles(self, consoles: list[np.ndarray]) -> None:
        for ale, console in zip(self._emulators, consoles, strict=True):
            ale.restoreState(ALEState(console.tobytes()))

    def picture(self) -> np.ndarray:
        return self._emulators[0].getScreenRGB()

    def _restart(self, which: np.ndarray) -> np.ndarray:
        most, frames = self._options.noop_max, []
        for i in which:
            (ale := self._emulators[i]).reset_game()
            for _ in range(self.rng.integers(1, most + 1) if most else 0):
                ale.act(0)
            frames.append(_resize(ale.getScreenGrayscale()))
        self.held[which] = 0
        return np.array(frames)[:, None].repeat(STACK, 1)

    def _advance(
        self, actions: np.ndarray, which: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
        states = np.empty((len(which), *self.screen.shape), np.uint8)
        states[:, :-1] = self.states[which, 1:]
        rewards, over = np.zeros(len(which)), np.zeros(len(which), bool)
        # On each frame the console keeps its last action with the chance of a sticky one.
        sticks = self.rng.random((len(which), FRAME_SKIP)) < self._options.repeat_action_probability
        pressed = np.where(sticks.cumprod(1), self.held[which, None], actions[:, None])
        self.held[which] = pressed[:, -1]
        for row, (i, presses) in enumerate(zip(which.tolist(), pressed.tolist(), strict=True)):
            ale, score = self._emulators[i], 0
            lives = ale.lives()
            for frame, press in enumerate(presses):
                score += ale.act(self._codes[press])  # once the game is over, this does nothing
                if frame >= FRAME_SKIP - 2:
                    ale.getScreenGrayscale(self._raw[frame % 2])
            states[row, -1] = _resize(np.maximum(*self._raw))  # sprites show on alternate frames
            rewards[row], over[row] = score, ale.game_over()
            self.lost_life[i] = ale.lives() < lives
        return states, rewards, over, False


def _emulator(game: str) -> ALEInterface:
    ale = ALEInterface()
    ale.setFloat("repeat_action_probability", 0.0)
    ale.setInt("random_seed", 0)
    ale.loadROM(str(roms.get_rom_path(game)))
    return ale


def _resize(frame: np.ndarray) -> np.ndarray:
    return cv2.resize(frame, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def _shrink(region: Region, height: int, width: int) -> tuple[int, ...]:
    """Every pixel of a resized frame that the region touches."""
    top, bottom, left, right = region
    if not (top < bottom <= height and left < right <= width):
        raise InputError(
            f"env_kwargs.score_regions: {list(region)} is not a [top, bottom, left, right] "
            f"within {height} rows and {width} columns"
        )
    rows = top * SIDE // height, math.ceil(bottom * SIDE / height)
    return (*rows, left * SIDE // width, math.ceil(right * SIDE / width))

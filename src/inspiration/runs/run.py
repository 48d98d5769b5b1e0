"""Carrying a run to its end: the curve, checkpoints, and the files that it leaves."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch

from inspiration.demos.distance import Ruler
from inspiration.files import write_csv, write_json
from inspiration.learning import checkpoint, policy
from inspiration.learning.trainer import Training
from inspiration.runs.compose import Stream
from inspiration.runs.config import RunConfig
from inspiration.runs.scoring import score
from inspiration.runs.stopping import Stopped

FORMAT_VERSION = 1
RESULT, CURVE, PICTURE = "result.json", "curve.csv", "curve.png"
# The earlier one outlasts a crash of the machine that tears the latest.
CHECKPOINTS = LATEST, EARLIER = "checkpoint.pt", "checkpoint-earlier.pt"
CHECKPOINT_SECONDS = 10.0
SLOW_WRITE = 0.1  # seconds; checkpoints that take longer are up to 12 times rarer

# Called after each update with the steps taken and the curve so far. It may raise `Stopped`.
Watcher = Callable[[int, list[dict[str, float]]], None]


class Run:
    """Evaluation looks on from outside: no task return reaches an imitator's `trainer`."""

    saved = ("trainer", "curve", "seconds")

    def __init__(
        self, config: RunConfig, trainer: Training, out: Path, ruler: Ruler | None
    ) -> None:
        self.config, self.trainer, self.out, self._ruler = config, trainer, out, ruler
        self.curve: list[dict[str, float]] = []
        self.seconds = 0.0

    def finish(self, watch: Watcher, interval: float) -> dict[str, Any]:
        """Train on from the last checkpoint, writing one every `interval` seconds."""
        trainer = self.trainer
        if found := [self.out / name for name in CHECKPOINTS if (self.out / name).exists()]:
            checkpoint.load(self, found[0])
        began, due = time.monotonic() - self.seconds, time.monotonic() + interval
        while (final := self._add_point() if self._point_is_due() else None) is None:
            self.seconds = time.monotonic() - began
            if (now := time.monotonic()) >= due:
                self._save()
                slowness = (time.monotonic() - now) / SLOW_WRITE
                due = now + interval * min(max(slowness, 1), 12)
            try:
                watch(trainer.steps, self.curve)
            except Stopped:
                self._save()
                raise
            trainer.iterate()
        result = self._write_result(final, began)
        with suppress(Stopped):
            watch(trainer.steps, self.curve)
        return result

    def _save(self) -> None:
        with suppress(FileNotFoundError):
            (self.out / LATEST).replace(self.out / EARLIER)
        checkpoint.save(self, self.out / LATEST)
        write_csv(self.out / CURVE, self.curve)

    def _point_is_due(self) -> bool:
        if not self.curve or self.trainer.finished:
            return True
        spacing = self.config.steps / self.config.eval.points
        return self.trainer.steps // spacing > self.curve[-1]["env_steps"] // spacing

    def _add_point(self) -> dict[str, float] | None:
        """Extend the curve. Return the final evaluation if the run is over."""
        config, steps = self.config, self.trainer.steps
        final = None
        if self.trainer.finished:
            final = scores = self._evaluate(config.eval.final_episodes, Stream.FINAL)
        else:
            scores = self._evaluate(config.eval.episodes, Stream.CURVE)
            if self._good_enough(scores):  # a lucky few episodes must not make an expert
                scores = self._evaluate(config.eval.final_episodes, Stream.FINAL)
                final = scores if self._good_enough(scores) else None
        self.curve.append({"env_steps": steps, **scores, **self.trainer.take_metrics()})
        return final

    def _good_enough(self, scores: dict[str, float]) -> bool:
        stop_at = self.config.stop_at if self.trainer.steps else None  # untrained is no expert
        return stop_at is not None and scores["return_mean"] >= stop_at

    def _evaluate(self, episodes: int, stream: Stream) -> dict[str, float]:
        seed = stream.of(self.config.seed, self.trainer.steps)
        act = self.trainer.policy.seeded(seed)
        return score(self.config.env_spec, act, episodes, seed, self._ruler)

    def _write_result(self, final: dict[str, float], began: float) -> dict[str, Any]:
        episodes = self.config.eval.final_episodes
        result = {
            "format_version": FORMAT_VERSION,
            **final,
            "episodes": episodes,
            **self.trainer.diagnose(episodes, Stream.DIAGNOSIS.of(self.config.seed)),
            "env_steps": self.trainer.env_steps,
            "wall_seconds": round(time.monotonic() - began, 3),
        }
        self.trainer.policy.save(self.out / policy.FILE_NAME)
        write_csv(self.out / CURVE, self.curve)
        write_json(self.out / RESULT, result)
        for name in CHECKPOINTS:
            (self.out / name).unlink(missing_ok=True)
        return result


@contextmanager
def repeatable() -> Iterator[None]:
    """Fix the order of sums: one thread, and cuDNN's deterministic convolutions.

    Cores gain most from a run each anyway.
    """
    cudnn = torch.backends.cudnn
    threads, before = torch.get_num_threads(), (cudnn.deterministic, cudnn.benchmark)
    torch.set_num_threads(1)
    cudnn.deterministic, cudnn.benchmark = True, False
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        cudnn.deterministic, cudnn.benchmark = before

"""Quick looks at one run's curve, and at a set of demonstrations."""

from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from inspiration.demos.format import Demonstrations, evenly
from inspiration.demos.readers import Source, load_demos
from inspiration.envs.screen import as_rgb
from inspiration.errors import InputError, naming
from inspiration.files import atomic, read_csv
from inspiration.report.style import COLOURS, STYLE

BLUE = COLOURS["basic"]
MAX_EPISODES, MAX_COLUMNS, MAX_POINTS = 10, 24, 2000  # that are drawn
STRIP = 4, 8  # episodes, and frames of each


@mpl.rc_context(STYLE)
def draw_curve(table: Path, path: Path, title: str) -> None:
    points = read_csv(table)

    def column(name: str) -> np.ndarray:
        return np.array([float(point.get(name) or "nan") for point in points])

    labels = {"return_mean": "Return", "state_distance": "Distance from the demonstrations"}
    known = [name for name in labels if np.nan_to_num(column(name)).any()] or ["return_mean"]
    figure = Figure((0.6 + 3.8 * len(known), 3.2), layout="constrained")
    steps = column("env_steps")
    for name, axes in zip(known, figure.subplots(1, len(known), squeeze=False)[0], strict=True):
        axes.plot(steps, values := column(name), "o-", color=BLUE, ms=3)
        if name == "return_mean":
            spread = column("return_std")
            axes.fill_between(steps, values - spread, values + spread, color=BLUE, alpha=0.2, lw=0)
        else:
            axes.set_ylim(bottom=0)
        axes.set(xlabel="Steps", ylabel=labels[name])
        axes.xaxis.set(major_locator=MaxNLocator(5), major_formatter=EngFormatter(sep=""))
    figure.suptitle(title)
    _save(figure, path)


def plot_demos(source: Source, path: Path | str) -> None:
    """Draw each column against time, or for images a few frames, as .png, .pdf or .svg."""
    if Path(path).suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"{path}: a plot's name must end in .png, .pdf or .svg")
    demos = load_demos(source)
    with mpl.rc_context(STYLE):
        states = demos.observations
        images = states.ndim > 3 or (states.ndim == 3 and states.dtype.kind in "bu")
        _save(_strips(demos) if images else _columns(demos), Path(path))


def _columns(demos: Demonstrations) -> Figure:
    width = demos.observations[0].size
    names = (demos.column_names or [f"column {i}" for i in range(width)])[:MAX_COLUMNS]
    across = min(len(names), 4)
    down = -(-len(names) // across)
    figure = Figure((max(2.8 * across, 5), 0.7 + 1.8 * down), layout="constrained")
    panels = [figure.add_subplot(down, across, i + 1) for i in range(len(names))]
    episodes = demos.by_episode(demos.observations)[:MAX_EPISODES]
    for states in episodes:
        steps = evenly(np.arange(len(states)), MAX_POINTS)
        for axes, values in zip(panels, states[steps].reshape(len(steps), -1).T, strict=False):
            axes.plot(steps, values, lw=0.8, alpha=0.8)
    for axes, name in zip(panels, names, strict=True):
        axes.set_title(name, fontsize="medium")
    figure.supxlabel("Step", fontsize="medium")
    figure.suptitle(
        f"{len(episodes)} of {demos.episodes} episodes, {len(names)} of {width} columns"
    )
    return figure


def _strips(demos: Demonstrations) -> Figure:
    episodes = demos.by_episode(demos.observations)[: STRIP[0]]
    figure = Figure((1.4 * STRIP[1], 0.4 + 1.6 * len(episodes)), layout="constrained")
    for row, states in enumerate(episodes):
        steps = evenly(np.arange(len(states)), STRIP[1])
        frames = states[steps]
        if frames.ndim == 5:  # the newest of a stack
            frames = frames[:, -1]
        elif frames.ndim == 4 and frames.shape[1] < frames.shape[3]:
            frames = frames.transpose(0, 2, 3, 1)
        for i, (step, frame) in enumerate(zip(steps, frames, strict=True)):
            axes = figure.add_subplot(len(episodes), STRIP[1], row * STRIP[1] + i + 1)
            axes.imshow(as_rgb(frame, float(frames.max()) or 1), interpolation="nearest")
            axes.set_title(f"step {step}", fontsize="small")
            axes.set_axis_off()
    figure.suptitle(f"{len(episodes)} of {demos.episodes} episodes")
    return figure


def _save(figure: Figure, path: Path) -> None:
    with naming(path), atomic(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=130)

"""The curves of a replay, as a table and as a plot."""

import csv
import io
import math
import warnings
from typing import TYPE_CHECKING

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.audit.curves import ratios
from hintsight.numerics.arrays import Array
from hintsight.user.replay import Replay

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_POINTS = 100_000


def _shown_rounds(horizon: int) -> Array:
    """Every round, or of longer games evenly spaced rounds and the checkpoints."""
    stride = math.ceil(horizon / MOST_POINTS)
    # An odd stride meets both phases of an alternating sequence.
    return np.union1d(np.arange(1, horizon + 1, stride | 1), checkpoints(horizon))


def table(results: list[Replay]) -> str:
    """Several learners stand one below the other, with their names in a first column."""
    rounds, text = _shown_rounds(results[0].rounds), io.StringIO()
    several, bounded = len(results) > 1, any(result.bound_curve is not None for result in results)
    wanted = slice(0 if several else 1, 4 if bounded else 3)
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(("learner", "round", "regret", "bound")[wanted])
    for result in results:
        bounds = [""] * len(rounds) if result.bound_curve is None else result.bound_curve[rounds - 1].tolist()
        rows = zip(rounds.tolist(), result.curve[rounds - 1].tolist(), bounds, strict=True)
        writer.writerows((result.learner, *row)[wanted] for row in rows)
    return text.getvalue()


def plot(results: list[Replay], extension: str) -> bytes:
    from hintsight.report.figures import Drawing
    from hintsight.report.page import Page

    with warnings.catch_warnings(action="ignore"):  # of a name's letters that the font lacks
        return Drawing(_draw, "replay", "", aspect=0.38).canvas(results, Page()).saved(format=extension)


def _draw(results: list[Replay], canvas: "Figure") -> None:
    """The regret and, beside it, its share of any bound, which would dwarf it on the same axes."""
    from hintsight.report import style

    horizon, bounded = results[0].rounds, any(result.worst_ratio is not None for result in results)
    rounds, panels = _shown_rounds(horizon), canvas.subplots(1, 1 + bounded, squeeze=False)[0]
    for index, result in enumerate(results):
        look = style.series(index, markers=horizon <= 30) | {"label": style.literal(result.title)}
        panels[0].plot(rounds, regret := result.curve[rounds - 1], **look)
        if bounded and result.bound_curve is not None:
            panels[1].plot(rounds, ratios(regret, result.bound_curve[rounds - 1]), **look)
    if bounded:
        panels[1].axhline(1, label="bound", **style.BOUND)
    for axes, label in zip(panels, ("regret", "regret / bound"), strict=False):
        axes.set(xlabel="rounds $T$", ylabel=label, xscale="log" if horizon > 100 else "linear")
    canvas.legend()

"""A replay's curve, as a table and as a plot."""

import io
import warnings

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.numerics.arrays import Array
from hintsight.user.replay import Replay

MOST_POINTS = 100_000


def _columns(result: Replay) -> dict[str, Array]:
    """Every round, or of longer games evenly spaced rounds and the checkpoints."""
    stride = -(-result.rounds // MOST_POINTS)
    # An odd stride meets both phases of an alternating sequence.
    rounds = np.union1d(np.arange(1, result.rounds + 1, stride | 1), checkpoints(result.rounds))
    columns = {"round": rounds, "regret": result.curve[rounds - 1]}
    return columns | ({"bound": result.bound_at(rounds)} if result.bound_at else {})


def table(result: Replay) -> str:
    columns = _columns(result)
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return "".join(",".join(map(str, row)) + "\n" for row in [columns, *rows])


def plot(result: Replay, extension: str) -> bytes:
    """The regret and, beside it, its share of any bound, which would dwarf it on the same axes."""
    import matplotlib.style
    from matplotlib.figure import Figure

    from hintsight.report import style

    columns, content = _columns(result), io.BytesIO()
    rounds, look = columns["round"], style.series(0, markers=result.rounds <= 30)
    with matplotlib.style.context(["default", style.settings("neurips", "full", 0.42)]):
        canvas = Figure()
        panels = canvas.subplots(1, 1 if result.worst_ratio is None else 2, squeeze=False)[0]
        panels[0].plot(rounds, columns["regret"], label=style.literal(result.learner), **look)
        panels[0].set(ylabel="regret")
        for axes in panels[1:]:
            axes.plot(rounds, columns["regret"] / columns["bound"], **look)
            axes.axhline(1, label="bound", **style.BOUND)
            axes.set(ylabel="regret / bound")
        for axes in panels:
            axes.set(xlabel="rounds $T$", xscale="log" if result.rounds > 100 else "linear")
        canvas.legend(loc="outside upper center", ncols=2)
        with warnings.catch_warnings(action="ignore"):  # of a name's letters that the font lacks
            canvas.savefig(content, format=extension)
    return content.getvalue()

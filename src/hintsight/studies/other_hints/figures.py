"""What to draw for Section 1.1."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Wedge

from hintsight.audit import rates
from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.study import Results

REACH = 1.75  # how far the cone of hints is drawn


@figure(
    "notions-of-hint",
    claims=["relative-error", "optimistic-descent", "hazan-megiddo"],
    caption=r"Left: estimates within $\sigma \|c\|$ of the loss $c$ (disc) point into the cone of hints with margin "
    r"$\sqrt{1-\sigma^2}$ (shaded), well inside the paper's $1 - \sigma$ (dotted); this redraws its Figure 1. Middle: "
    r"the same estimates, used as a place by optimistic descent and as a direction by Algorithm 2. Right: the slope in "
    r"$\ln T$, and its bound with either margin. The games are deterministic, so there are no bands.",
    aspect=0.34,
)
def notions(results: Results, canvas: Figure) -> None:
    geometry, regret, slope = canvas.subplots(1, 3, width_ratios=[0.8, 1, 1])
    games = results["games"]
    directional = games.where(kind="estimate, Algorithm 2")
    errors = directional.column("sigma")
    shown = errors[np.argmin(np.abs(errors - 0.5))]
    _draw_geometry(geometry, shown, games.one(kind="estimate's margin", sigma=shown)["least_margin"])

    for index, (kind, label) in enumerate(
        {"estimate, Algorithm 2": "as a direction", "optimistic": "as a place"}.items()
    ):
        run = games.one(kind=kind, sigma=shown)
        regret.loglog(run["rounds"], run["regret"], label=label, **style.series(index))
    regret.set(xlabel="rounds $T$", ylabel=rf"regret at $\sigma = {shown:g}$")
    regret.legend()

    bound = np.array([run["bound"][0] for run in directional])  # at T = 1, the factor of 1 + ln T
    slope.loglog(1 - errors, bound, label=r"$1 - \sigma$", **style.GUIDE)
    slope.loglog(
        1 - errors,
        bound * np.sqrt((1 - errors) / (1 + errors)),
        label=r"$\sqrt{1 - \sigma^2}$",
        **style.BOUND,
    )
    measured = [rates.log_slope(run["rounds"], run["regret"]).estimate for run in directional]
    slope.loglog(1 - errors, measured, label="measured", **style.series(0, markers=True))
    slope.set(xlabel=r"$1 - \sigma$", ylabel=r"slope in $\ln T$")
    slope.legend(loc="lower left")


def _draw_geometry(axes: Axes, error: float, margin: float) -> None:
    """The loss points up; `margin` is the least that the sampled estimates had."""
    opening, claimed = math.degrees(math.acos(margin)), math.acos(1 - error)
    axes.add_patch(
        Wedge((0, 0), REACH, 90 - opening, 90 + opening, color=style.COLOURS[0], gid="hints", **style.BAND)
    )
    axes.add_patch(Circle((0, 1), error, fill=False, color=style.COLOURS[1], linewidth=1, gid="estimates"))
    side, height = 1.2 * math.sin(claimed), 1.2 * math.cos(claimed)
    axes.plot([-side, 0, side], [height, 0, height], gid="margin 1 − σ", **style.GUIDE)
    arrow = {"arrowstyle": "-|>", "color": "black", "shrinkA": 0, "shrinkB": 0, "linewidth": 0.8}
    hint = math.sqrt(1 - margin**2), margin
    for name, (x, y), shift in (("$c$", (0, 1), (0, 3)), ("$v$", hint, (5, -4))):
        axes.annotate("", (x, y), (0, 0), arrowprops=arrow)
        axes.annotate(name, (x, y), shift, textcoords="offset points", ha="center")
    axes.set(aspect="equal")
    axes.set_axis_off()

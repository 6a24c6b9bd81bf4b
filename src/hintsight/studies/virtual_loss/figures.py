"""What to draw for the virtual losses."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hintsight.numerics.arrays import Array
from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.study import Record, Results

SET_NAMES = {"l1.5": "$L_{1.5}$", "l1.1": "$L_{1.1}$"}


def _arrow(axes: Axes, start: Array, end: Array, colour: object = "black") -> None:
    look = {
        "arrowstyle": "-|>",
        "color": colour,
        "linewidth": 0.8,
        "mutation_scale": 7,
        "shrinkA": 0,
        "shrinkB": 1,
    }
    axes.annotate("", (end[0], end[1]), (start[0], start[1]), arrowprops=look)


def _point(axes: Axes, point: Array, name: str, offset: tuple[float, float], index: int) -> None:
    axes.plot(*point, gid=name, zorder=4, **style.series(index, markers=True))
    axes.annotate(name, (point[0], point[1]), offset, textcoords="offset points", ha="center", va="center")


def _set(axes: Axes, shape: Record) -> None:
    axes.fill(*shape["rim"].T, facecolor="0.95", edgecolor="0.3", gid="action set")
    axes.set(aspect="equal", xlim=(-1.3, 1.3), ylim=(-1.35, 1.1))
    axes.set_axis_off()


@figure(
    "virtual-loss",
    claims=["lemma-3.1", "lemma-3.2"],
    caption=r"The paper's Figures 2 and 3, computed. Left: $\hat{c}(x)$ is the loss $c \cdot w$ of the point $w$ that "
    r"$x$ reaches along $-v$. Middle: the midpoint $z$ of $x$ and $y$ is pushed further than the midpoint of "
    r"$w_x$ and $w_y$, by $\delta$, since the set is curved. Right: so the virtual loss is convex across the hint, "
    r"and straight where the set is flat.",
    aspect=0.3,
)
def construction(results: Results, canvas: Figure) -> None:
    pushing, midpoint, curves = canvas.subplots(1, 3)
    shapes = results["shapes"].where(kind="construction")
    disc = shapes[0]
    points, pushed = disc["points"], disc["pushed"]
    _set(pushing, disc)
    for name in ("hint", "loss"):
        _arrow(pushing, np.zeros(2), 0.6 * disc[name])
        pushing.text(*0.72 * disc[name], "$v$" if name == "hint" else "$c$", ha="center", va="center")
    level = pushed[0] + np.outer([-0.75, 0.62], [disc["loss"][1], -disc["loss"][0]])
    pushing.plot(*level.T, gid="equal loss", **style.GUIDE)
    pushing.text(*level[1] + [0.06, 0], r"loss $= \hat{c}(x)$", va="center")
    _arrow(pushing, points[0], pushed[0], style.COLOURS[0])
    _point(pushing, points[0], "$x$", (6, 3), 0)
    _point(pushing, pushed[0], "$w$", (-7, -4), 1)

    _set(midpoint, disc)
    middle = pushed[:2].mean(axis=0)
    for ends, name in ((points, "pair"), (pushed, "pushed pair")):
        midpoint.plot(*ends[:2].T, gid=name, **style.GUIDE)
    for row, (name, side) in enumerate((("x", -1), ("y", 1))):
        _arrow(midpoint, points[row], pushed[row], style.COLOURS[0])
        _point(midpoint, points[row], f"${name}$", (0, 7), 0)
        _point(midpoint, pushed[row], f"$w_{name}$", (8 * side, -6), 1)
    _arrow(midpoint, points[2], middle, style.COLOURS[0])
    _point(midpoint, points[2], "$z$", (0, 7), 0)
    midpoint.plot(*np.transpose([middle, pushed[2]]), color="black", linewidth=1.8, gid="further push")
    midpoint.text(*(middle + pushed[2]) / 2 + [0.06, 0], r"$\delta$", va="center")

    for index, shape in enumerate(shapes):
        curves.plot(
            shape["across"], shape["virtual"], label=f"$L_{{{shape['p']:g}}}$ ball", **style.series(index)
        )
    curves.set(xlabel="$x$, across the hint", ylabel=r"$\hat{c}(x)$")
    curves.legend(loc="upper left")


@figure(
    "ewoo-density",
    claims=["prop-2.2"],
    caption=r"EWOO's density on the disc against the mirror adversary, relative to its peak; the cross is its mean. It "
    r"piles up at the rim, where it narrows as $1/\sqrt{t}$ along the rim and as $1/t$ across it. The last panel is a "
    r"close-up in polar coordinates.",
    aspect=0.27,
)
def density(results: Results, canvas: Figure) -> None:
    *whole, close = results["shapes"].where(kind="portrait")
    *discs, zoom = canvas.subplots(1, len(whole) + 1)
    cells = {"vmin": 0, "vmax": 1, "rasterized": True, "gid": "density"}
    cross = {"marker": "x", "color": style.COLOURS[5], "markersize": 4, "markeredgewidth": 1, "gid": "mean"}
    for axes, portrait in zip(discs, whole, strict=True):
        radii, angles = 1 - portrait["depths"][:, None], portrait["angles"]
        axes.pcolormesh(radii * np.sin(angles), -radii * np.cos(angles), portrait["density"], **cells)
        axes.plot(np.sin(angles), np.cos(angles), color="0.3", linewidth=0.6, gid="rim")
        axes.plot(*portrait["mean"], **cross)
        axes.set(aspect="equal", xticks=[], yticks=[], xlabel=f"$t = {portrait['round']}$", frame_on=False)
        axes.set(xlim=(-1.04, 1.04), ylim=(-1.04, 1.04))
    mesh = zoom.pcolormesh(close["angles"], close["depths"], close["density"], **cells)
    zoom.plot(np.arctan2(close["mean"][0], -close["mean"][1]), 1 - np.hypot(*close["mean"]), **cross)
    zoom.set(xlabel=f"angle, $t = {close['round']}$", ylabel="depth")
    canvas.colorbar(mesh, label="density / peak")


@figure(
    "virtual-audit",
    claims=["prop-2.2", "lemma-3.1", "lemma-3.2", "alpha-doubling"],
    caption=r"Left: the true exp-concavity over Lemma 3.1's. Middle: real regret (lines) and virtual regret (markers) "
    r"on the disc, beside Proposition 2.2's bound; each is one game. Right: "
    r"the doubling trick over its bound, at the smallest $\alpha$; the staircase forces every restart.",
    aspect=0.38,
)
def audit(results: Results, canvas: Figure) -> None:
    parameter, regrets, doubling = canvas.subplots(1, 3)
    for index, (name, runs) in enumerate(results["shapes"].where(kind="parameter").by("set").items()):
        look = style.series(index, markers=True) | {"label": SET_NAMES.get(name, name)}
        if name == "disc":  # the ellipse lies on top of it
            look |= {"markersize": 6, "markerfacecolor": "none"}
        parameter.plot(runs.column("margin"), runs.column("ratio"), **look)
    parameter.axhline(1, gid="claimed", **style.BOUND)
    parameter.set(xlabel=r"margin $\alpha$", ylabel=r"true / claimed $\beta$", ylim=(0.5, None))
    style.sweep(parameter, results.settings.margins)
    parameter.legend(ncols=2, loc="upper left", columnspacing=0.6, handlelength=1.4)

    paths = results["games"].where(kind="path")
    regrets.semilogx(paths[0]["rounds"], paths[0]["bound"], label="bound", **style.BOUND)
    for index, run in enumerate(paths[:3]):
        regrets.plot(run["rounds"], run["regret"], label=run["adversary"], **style.series(index))
        look = style.series(index, markers=True) | {
            "linestyle": "none",
            "markerfacecolor": "none",
            "markevery": 2,
        }
        regrets.plot(run["rounds"], run["virtual_regret"], gid=f"{run['adversary']}, virtual", **look)
    regrets.set(xlabel="rounds $T$", ylabel="regret", ylim=(None, 2 * paths[0]["bound"][-1]))
    regrets.legend(loc="upper left")

    for index, run in enumerate(results["games"].where(kind="doubling", margin=results.settings.margins[0])):
        doubling.plot(
            run["rounds"], run["regret"] / run["bound"], label=run["adversary"], **style.series(index)
        )
    doubling.set(xlabel="rounds $T$", ylabel="regret / bound")
    doubling.margins(y=0.3)
    doubling.set_ylim(bottom=0)
    doubling.legend(loc="upper left")

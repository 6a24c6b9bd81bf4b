"""What to draw for Hedge's bounds."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from hintsight.geometry.domains import Boxes, hollow_cube, s_shape
from hintsight.geometry.horn import Horn
from hintsight.numerics.arrays import Array
from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.study import Record, Results

SET_COLOUR = "0.82"


def _played_and_evaluated(axes: Axes, run: Record, scale: Array, label: str, index: int) -> None:
    """A line for the closed form and markers for the games. `scale` divides the regret at each horizon."""
    far, look = run["evaluated"], style.series(index, markers=True)
    axes.semilogx(
        far["rounds"],
        far["regret"] / scale,
        color=look["color"],
        linestyle="-",
        linewidth=0.8,
        gid=f"{label}, evaluated",
    )
    played = run["regret"] / scale[: len(run["rounds"])]
    axes.semilogx(run["rounds"], played, label=label, **look | {"linestyle": "none"})


@figure(
    "hedge-final",
    claims=["hedge-final", "hedge-tuned"],
    caption=r"Hedge and the full paper's bound. Top left: the tuned rate against the forcing adversary, a game for "
    r"each marker, and the anytime rate against random losses on the square, whose band holds 10% to 90% of runs. "
    r"Top right: regret over the tuned bound on cubes; markers are played, and lines are evaluated from a closed form. "
    r"Bottom: the dependence on the dimension, and on the share $v$ of an island that holds the best points.",
    aspect=0.56,
)
def final(results: Results, canvas: Figure) -> None:
    (regret, ratio), (in_dimension, in_fatness) = canvas.subplots(2, 2)
    tuned = results["forced"].where(schedule="tuned")
    cubes, benign = tuned.where(shape="cube"), results["benign"].where(shape="cube")
    square, bent = cubes.one(dimension=2), tuned.one(shape="L shape")
    regret.loglog(square["rounds"], square["tuned_bound"], label="bound, square", **style.BOUND)
    regret.loglog(square["rounds"], square["regret"], label="square", **style.series(0, markers=True))
    hollow = {"markerfacecolor": "none", "linestyle": "none", "markersize": 5}
    regret.loglog(bent["rounds"], bent["regret"], label="L shape", **style.series(1, markers=True) | hollow)
    shown = benign[0]["rounds"] >= square["rounds"][0]
    style.runs(regret, benign[0]["rounds"][shown], benign.column("regret")[:, shown], "random", 2)
    regret.set(xlabel="rounds $T$", ylabel="regret")
    regret.set_ylim(top=12 * square["tuned_bound"][-1])
    regret.legend(ncols=2, loc="upper left")

    for index, run in enumerate(cubes if len(cubes) <= 3 else [cubes[0], cubes[len(cubes) // 2], cubes[-1]]):
        _played_and_evaluated(ratio, run, run["evaluated"]["tuned_bound"], f"$n = {run['dimension']}$", index)
    ratio.axhline(1, gid="bound", **style.BOUND)
    ratio.set(xlabel="rounds $T$", ylabel="regret / bound", ylim=(0, 1.05))
    ratio.legend(loc="lower right")

    measured, dimensions = style.series(0, markers=True), cubes.column("dimension")
    in_dimension.plot(dimensions, cubes.column("tuned_bound")[:, -1], label="bound", **style.BOUND)
    in_dimension.plot(dimensions, cubes.column("regret")[:, -1], label="regret", **measured)
    in_dimension.set(xlabel="dimension $n$", ylabel="regret", xticks=dimensions, ylim=(0, None))
    in_dimension.legend(loc="lower right")

    islands = results["short_games"].where(kind="island")
    entropies = -np.log(islands.column("fatness"))
    in_fatness.plot(entropies, islands.column("paper_bound"), label="bound", **style.BOUND)
    in_fatness.plot(entropies, islands.column("regret"), label="regret", **measured | {"linestyle": "none"})
    in_fatness.plot(entropies, entropies / islands[0]["rate"], label=r"$\ln(1/v)/\eta$", **style.GUIDE)
    in_fatness.set(xlabel=r"$\ln(1/v)$", ylabel="regret", ylim=(0, 1.3 * islands[-1]["paper_bound"]))
    in_fatness.legend(loc="upper left", ncols=3, handlelength=1.6, columnspacing=0.8)


@figure(
    "hedge-table-rate",
    claims=["hedge-table-rate"],
    caption=r"Regret over $\sqrt{T \ln T}$ on $[0, 1]$. At the table's rate it keeps growing when the slope comes "
    r"late, though not when the slope is fixed. At the theorem's rate it levels off. Markers are played, and lines "
    r"are evaluated from a closed form.",
    width="half",
    aspect=0.8,
)
def table_rate(results: Results, canvas: Figure) -> None:
    axes = canvas.subplots()
    names = {"table": r"$\eta_t = 1/\sqrt{t}$", "theorem": r"$\eta_t = 2\sqrt{\ln\,t\,/\,t}$"}
    for index, run in enumerate(results["table_rate"]):
        rounds = run["evaluated"]["rounds"]
        label = f"{names[run['schedule']]}, {run['adversary']}"
        _played_and_evaluated(axes, run, np.sqrt(rounds * np.log(rounds)), label, index)
    axes.set(xlabel="rounds $T$", ylabel=r"regret / $\sqrt{T\,\ln\,T}$", ylim=(0, 2.4))
    axes.legend(loc="upper left", handlelength=1)


def _fat_set(axes: Axes, domain: Boxes, point: tuple[float, float]) -> None:
    for low, high in domain.pieces:
        axes.add_patch(Rectangle(low, *(high - low), color=SET_COLOUR, gid="set"))
    low, high = next(part for part in domain.convex_parts if ((part[0] <= point) & (point <= part[1])).all())
    look = {"facecolor": "none", "edgecolor": style.COLOURS[0], "hatch": "////"}
    axes.add_patch(Rectangle(low, *(high - low), gid="convex part", **look))
    axes.plot(*point, "ko", gid="point")


@figure(
    "hedge-fatness",
    claims=["hedge-final"],
    caption=r"Left: in a uniformly fat set each point lies in a convex part (hatched) with a share $v$ of the area. "
    r"The horn has no such part at its tip. Right: against $\ell(s) = s_1$, which favours the tip, Hedge on the horn "
    r"breaks the bound that it keeps, with the same rates, on the box around it.",
    aspect=0.3,
)
def fatness(results: Results, canvas: Figure) -> None:
    *pictures, regret = canvas.subplots(1, 4, width_ratios=[0.6, 1, 1, 1.9])
    domains = (s_shape(), hollow_cube(2), Horn())
    _fat_set(pictures[0], domains[0], (2.6, 1.5))
    _fat_set(pictures[1], domains[1], (0.6, 0.1))
    x = np.linspace(0, 1, 101)
    half_width = np.exp(Horn.log_width(x)) / 2
    pictures[2].fill_between(x, -half_width, half_width, color=SET_COLOUR, gid="set")
    pictures[2].plot(0, 0, "ko", gid="point")
    for axes, domain in zip(pictures, domains, strict=True):
        axes.set(aspect="equal", xticks=[], yticks=[], xlabel=f"$v = {domain.fatness:.2g}$", frame_on=False)

    runs = results["short_games"].where(kind="horn")
    for index, run in enumerate(runs):
        regret.loglog(run["rounds"], run["regret"], label=run["shape"], **style.series(2 * index))
    regret.loglog(runs[0]["rounds"], runs[0]["bound"], label="bound, box", **style.BOUND)
    regret.set(xlabel="rounds $T$", ylabel="regret")
    regret.legend(loc="upper left", borderaxespad=0.2)

"""What to draw for the first conjecture."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.studies.conjecture_1.claims import SERIES, fitted
from hintsight.studies.thm_4_2.leader import paper_exponent
from hintsight.study import Record, Records, Results

DRAWN = {"leader": 0, "worst case": 1, "minimax": 2, "fair draws": 3}
HALF = style.BOUND | {"linestyle": "-", "linewidth": 0.6}


def _look(kind: str) -> Record:
    """Hollow markers, since several series coincide."""
    hollow = {"markerfacecolor": "none", "markersize": 4, "markeredgewidth": 0.7}
    return style.series(DRAWN[kind], markers=True) | hollow


def _draw_cycled(axes: Axes, runs: Records) -> None:
    for run in runs:
        count, name = run["coordinates"], f"$q = {run['q']:g}$"
        theory = run["regret"][0] * count ** (paper_exponent(run["q"]) / 2)
        axes.loglog(count, theory, gid=f"{name}, half the exponent", **HALF)
        axes.loglog(count, run["regret"], gid=name, **_look("fair draws") | {"linestyle": "none"})
        axes.annotate(
            name, (count[-1], theory[-1]), (4, 0), textcoords="offset points", va="center", size="small"
        )
    axes.set(
        xlabel="coordinates $d - 1$", ylabel=f"regret, $T = 2^{{{np.log2(runs[0]['cycled_horizon']):g}}}$"
    )


@figure(
    "conjecture-1-exponents",
    claims=["conjecture-1"],
    caption=r"Numerical evidence past the paper, on $L_q$ balls with losses $(\alpha, \pm s)$. Left: on the flattest "
    r"ball, the exact value, the Bayes regret, smoothed FTL's worst case, and FTL against alternating losses. Middle: "
    r"fitted exponents, beside the paper's (dashed), its half (solid) and $1/2$ (dotted). Right: the Bayes regret when "
    r"fair signs cycle through $d - 1$ coordinates, with lines of half the paper's exponent. Only these points are "
    r"sampled; there are no bands.",
    aspect=0.35,
)
def exponents(results: Results, canvas: Figure) -> None:
    regret, exponent, dimension = canvas.subplots(1, 3)
    runs, flattest = results["balls"], results.settings.exponents[-1]
    limit = results["nearly_cube"]
    grid = np.geomspace(2, max(flattest, limit.one()["q"]), 200)
    paper = np.array([paper_exponent(q) for q in grid])
    exponent.plot(grid, paper, label="$(q-2)/(q-1)$", **style.BOUND)
    exponent.plot(grid, paper / 2, label="half of it", **HALF)
    exponent.axhline(0.5, label="$1/2$", **style.GUIDE)
    for kind, index in DRAWN.items():
        run, look = runs.one(kind=kind, q=flattest), _look(kind)
        regret.loglog(
            run["rounds"], run["regret"], label=SERIES[kind], markevery=(0.04 * index, 0.16), **look
        )
        points = runs.where(kind=kind) + (limit if kind == "minimax" else [])
        estimates = [fitted(point).fit.estimate for point in points]
        exponent.plot(
            [point["q"] for point in points], estimates, gid=SERIES[kind], **look | {"linestyle": "none"}
        )
    regret.set(xlabel="horizon $T$", ylabel=f"regret, $q = {flattest:g}$")
    style.sweep(exponent, 2 ** np.arange(1, np.log2(grid[-1]) + 0.5, 2))
    exponent.set(xlabel="$q$", ylabel="exponent of $T$")
    _draw_cycled(dimension, runs.where(kind="cycled coordinates"))
    canvas.legend(*regret.get_legend_handles_labels(), loc="outside upper center", ncols=4)

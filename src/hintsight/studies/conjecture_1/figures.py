"""What to draw for the first conjecture."""

import numpy as np
from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.studies.conjecture_1.claims import SERIES, fitted
from hintsight.studies.thm_4_2.claims import paper_exponent
from hintsight.study import Results

DRAWN = {"leader": 0, "worst case": 1, "minimax": 2, "fair draws": 3}


@figure(
    "conjecture-1-exponents",
    claims=["conjecture-1"],
    caption=r"Numerical evidence past the paper, on $L_q$ balls with losses $(\alpha, \pm s)$. Left: on the flattest "
    r"ball, the exact value lies between the Bayes regret and smoothed FTL's worst case, far below FTL. Right: fitted "
    r"exponents against $q$; the value's is half the paper's, and tends to $1/2$. All curves are exact, so there are "
    r"no bands.",
    aspect=0.4,
)
def exponents(results: Results, canvas: Figure) -> None:
    regret, exponent = canvas.subplots(1, 2)
    runs, flattest = results["balls"], results.settings.exponents[-1]
    grid = np.geomspace(2, runs.column("q").max(), 200)
    paper = np.array([paper_exponent(q) for q in grid])
    exponent.plot(grid, paper, label="$(q-2)/(q-1)$", **style.BOUND)
    exponent.plot(grid, paper / 2, label="half of it", **style.BOUND | {"linestyle": "-", "linewidth": 0.6})
    exponent.axhline(0.5, label="$1/2$", **style.GUIDE)
    for kind, index in DRAWN.items():
        run, look = runs.one(kind=kind, q=flattest), style.series(index, markers=True)
        look |= {"markerfacecolor": "none", "markersize": 4.5, "markeredgewidth": 0.7}
        regret.loglog(
            run["rounds"], run["regret"], label=SERIES[kind], markevery=(0.04 * index, 0.16), **look
        )
        points = runs.where(kind=kind) + (runs.where(kind="nearly cube") if kind == "minimax" else [])
        estimates = [fitted(point).fit.estimate for point in points]
        exponent.plot(
            [point["q"] for point in points], estimates, gid=SERIES[kind], **look | {"linestyle": "none"}
        )
    regret.set(xlabel="horizon $T$", ylabel=f"regret, $q = {flattest:g}$")
    style.sweep(exponent, 2 ** np.arange(1, np.log2(grid[-1]) + 0.5))
    exponent.set(xlabel="$q$", ylabel="exponent of $T$")
    exponent.legend(loc="lower right")
    canvas.legend(*regret.get_legend_handles_labels(), loc="outside upper center", ncols=4)

"""What to draw for Theorem 4.2."""

import numpy as np
from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.studies.thm_4_2.claims import by_margin, forced_rate
from hintsight.studies.thm_4_2.leader import paper_exponent
from hintsight.study import Results


@figure(
    "thm-4-2-rates",
    claims=["thm-4.2", "beats-square-root", "ftl-cube"],
    caption=r"Algorithm 2 on $L_q$ balls against alternating losses. Left: regret. Middle: regret over the bound of "
    r"Theorem 4.2. Right: exponents fitted to increments, and the paper's $(q-2)/(q-1)$, which crosses the no-hint "
    r"$1/2$ at $q = 3$. The games are deterministic, so there are no bands.",
    aspect=0.38,
)
def growth(results: Results, canvas: Figure) -> None:
    regret, ratio, exponent = canvas.subplots(1, 3)
    runs = results["alternating"]
    for index, run in enumerate(runs):
        look = style.series(index) | {"label": f"$q = {run['q']:g}$"}
        regret.loglog(run["rounds"], run["regret"], **look)
        ratio.semilogx(run["rounds"], run["regret"] / run["bound"], **look)
    regret.set(xlabel="rounds $T$", ylabel="regret")
    ratio.set(xlabel="rounds $T$", ylabel="regret / bound", ylim=(0, None))
    canvas.legend(*regret.get_legend_handles_labels(), loc="outside upper center", ncols=6)

    powers = runs.column("q")
    grid = np.linspace(2, max(powers.max(), 4), 100)
    exponent.plot(grid, [paper_exponent(q) for q in grid], label="paper", **style.BOUND)
    exponent.axhline(0.5, label=r"$\sqrt{T}$", **style.GUIDE)
    fitted = [forced_rate(run).fit.estimate for run in runs]
    exponent.plot(powers, fitted, label="fitted", **style.series(0, markers=True) | {"linestyle": "none"})
    exponent.set(xlabel="$q$", ylabel="exponent of $T$")
    exponent.legend(loc="lower right")


@figure(
    "thm-4-2-dependence",
    claims=["thm-4.2"],
    caption=r"Algorithm 2 on the $L_3$ ball, beside its bound. Left: the dependence on $\alpha$, once the regret is "
    r"divided by the adversary's own $s^{3/2}$, where $s^2 = 1 - \alpha^2$. Middle: that on $|V|$. Right: regret "
    r"against random losses; lines are means, and bands hold 10% to 90% of runs.",
)
def dependence(results: Results, canvas: Figure) -> None:
    in_margin, in_hints, benign = canvas.subplots(1, 3)
    varied, measured = results["variations"], style.series(0, markers=True)
    (margins, curves), by_hints = by_margin(results), varied.where(kind="hints")
    in_margin.loglog(
        margins, varied.where(kind="margin").column("bound")[:, -1], label="bound", **style.BOUND
    )
    in_margin.loglog(margins, curves[:, -1], label="regret / $s^{3/2}$", **measured)
    in_margin.set(xlabel=r"margin $\alpha$", ylabel="regret")
    in_hints.loglog(
        by_hints.column("hint_count"), by_hints.column("bound")[:, -1], label="bound", **style.BOUND
    )
    in_hints.loglog(
        by_hints.column("hint_count"), by_hints.column("regret")[:, -1], label="regret", **measured
    )
    in_hints.set(xlabel="hints $|V|$")
    style.sweep(in_margin, margins)
    style.sweep(in_hints, by_hints.column("hint_count"))
    for index, (kind, label) in enumerate({"benign": "Algorithm 2", "benign, no hint": "no hint"}.items()):
        runs = varied.where(kind=kind)
        style.runs(benign, runs[0]["rounds"], runs.column("regret") / runs[0]["rounds"], label, index)
    benign.set(xscale="log", xlabel="rounds $T$", ylabel="regret / $T$")
    for axes in canvas.axes:
        axes.legend()

"""What to draw for Theorem 3.3."""

import numpy as np
from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.studies.thm_3_3.claims import factor_curves, mirror_slope, slopes
from hintsight.study import Results


@figure(
    "thm-3-3-rates",
    claims=["thm-3.3", "naive-linear"],
    caption=r"Algorithm 1 on the disc. Left: against the mirror adversary the regret is linear in $\ln T$. Middle: "
    r"at the main $\alpha$, beside the bound of Theorem 3.3 and what the mirror does to the naive strategy and to "
    r"gradient descent without hints. Right: against random losses the hints make the regret negative; lines are "
    r"means, and bands hold 10% to 90% of runs.",
    aspect=0.38,
)
def growth(results: Results, canvas: Figure) -> None:
    by_margin, compared, benign = canvas.subplots(1, 3)
    forced, varied = results["forced"], results["variations"]
    for index, run in enumerate(sorted(forced.where(adversary="mirror"), key=lambda run: run["margin"])):
        look = style.series(index) | {"label": rf"$\alpha = {run['margin']:g}$"}
        by_margin.semilogx(run["rounds"], run["regret"], **look)
    by_margin.set(ylabel="regret")

    mirror, fixed = forced.where(margin=results.settings.margin)
    others = {"naive": varied.one(kind="naive"), "no hint": varied.one(kind="no hint")}
    for index, (label, run) in enumerate(({"mirror": mirror, "fixed hint": fixed} | others).items()):
        even = run["rounds"] % 2 == 0  # between these the adversary has finished its pair
        compared.loglog(run["rounds"][even], run["regret"][even], label=label, **style.series(index))
    compared.loglog(mirror["rounds"], mirror["bound"], label="bound", **style.BOUND)
    compared.set(ylabel="regret", ylim=(0.1, 3e6))

    for index, (kind, label) in enumerate({"benign": "Algorithm 1", "benign, no hint": "no hint"}.items()):
        runs = varied.where(kind=kind)
        style.runs(benign, runs[0]["rounds"], runs.column("regret") / runs[0]["rounds"], label, index)
    benign.set(xscale="log", ylabel="regret / $T$")
    for axes in canvas.axes:
        axes.set(xlabel="rounds $T$")
        axes.legend(loc="upper right" if axes is benign else "upper left")


@figure(
    "thm-3-3-factors",
    claims=["thm-3.3"],
    caption=r"The regret's slope in $\ln T$, against each factor of the bound. Left: the mirror makes Algorithm 1 pay "
    r"in proportion to $d$, but not a learner built on a strongly convex surrogate. Middle and right: under one hint "
    r"with $c = (\alpha, \pm s)$, on the disc and on the diagonal of $L_p$ balls, both Algorithm 1 and the exact "
    r"minimax player pay $1/\alpha$ and $1/C$. The games are deterministic, so there are no bands.",
    aspect=0.38,
)
def factors(results: Results, canvas: Figure) -> None:
    in_dimension, *others = canvas.subplots(1, 3)
    runs, free = (results["factors"].where(kind=kind) for kind in ("dimension", "dimension-free"))
    dimensions, margin = runs.column("d"), results.settings.margin
    grid = np.geomspace(dimensions[0], dimensions[-1])
    in_dimension.loglog(grid, grid / runs[0]["beta"], label="bound", **style.BOUND)
    in_dimension.loglog(grid, mirror_slope(margin, grid), label="theory", **style.GUIDE)
    points = style.series(0, markers=True) | {"linestyle": "none"}
    in_dimension.loglog(dimensions, slopes(runs), label="Algorithm 1", **points)
    in_dimension.loglog(dimensions, slopes(free), label="surrogate descent", **style.series(2, markers=True))
    in_dimension.set(xlabel="dimension $d$", ylabel="slope")
    style.sweep(in_dimension, dimensions)

    labels = {"alpha": (r"margin $\alpha$", "slope / $s^2$"), "C": ("curvature $8C = p - 1$", "slope / $r$")}
    for axes, (name, curves) in zip(others, factor_curves(results).items(), strict=True):
        scale = 8 if name == "C" else 1
        values = scale * curves["Algorithm 1"][0]
        leader = 0.5 if name == "alpha" else (1 - margin**2) / (2 * margin)
        axes.loglog(values, leader / values, label="theory", **style.GUIDE)
        axes.loglog(values, curves["Algorithm 1"][1], label="Algorithm 1", **points)
        best_values, best = curves["minimax"]
        axes.loglog(scale * best_values, best, label="minimax", **style.series(1, markers=True))
        axes.set(xlabel=labels[name][0], ylabel=labels[name][1])
        style.sweep(axes, values)
    entries = {str(line.get_label()): line for axes in canvas.axes for line in axes.lines}
    canvas.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=5)

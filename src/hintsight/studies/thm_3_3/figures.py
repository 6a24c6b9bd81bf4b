"""What to draw for Theorem 3.3."""

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.studies.thm_3_3.slopes import factor_runs, factor_slopes, mirror_slope
from hintsight.study import Results


@figure(
    "thm-3-3-rates",
    claims=["thm-3.3", "naive-linear"],
    caption=r"Algorithm 1 on the disc. Left: the regret against the mirror adversary. Middle: "
    r"both adversaries at the main $\alpha$, beside the bound of Theorem 3.3 and what the mirror does to the naive "
    r"strategy and to gradient descent without hints. Right: random losses and hints; lines are "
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
        even = run["rounds"] % 2 == 0  # at these the adversary has finished its pair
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
    caption=r"The regret's slope in $\ln T$ against each factor of the bound. First panel: the mirror on the Euclidean "
    r"ball, turned through every axis for surrogate descent. The others: one hint with $c = (\alpha, \pm s)$, on "
    r"the disc, on the diagonal of $L_p$ balls, and on the short axis of ellipses. Theory is the limit for "
    r"Algorithm 1. The games are deterministic, so there are no bands.",
    aspect=0.34,
)
def factors(results: Results, canvas: Figure) -> None:
    margin = results.settings.margin
    labels = {
        "d": ("dimension $d$", "slope"),
        "alpha": (r"margin $\alpha$", "slope / $s^2$"),
        "C": ("$8C = p - 1$", "slope / $s^2 r$"),
        "radii": ("$R^2 / r$", "slope / $s^2$"),
    }
    for axes, (name, (across, up)) in zip(canvas.subplots(1, len(labels)), labels.items(), strict=True):
        (values, ours), (best_values, best) = (
            factor_slopes(factor_runs(results, name, best)) for best in (False, True)
        )
        if name == "C":
            values, best_values = 8 * values, 8 * best_values
        if name == "d":
            axes.loglog(values, values / margin, label="bound", **style.BOUND)
            theory, label, index = [mirror_slope(margin, d, margin) for d in values], "surrogate descent", 2
        else:
            flatness = {"alpha": margin / values, "C": 1 / values, "radii": values}[name]
            theory, label, index = list(flatness / (2 * margin)), "minimax", 1
        axes.loglog(values, theory, label="theory", **style.GUIDE)
        axes.loglog(
            values, ours, label="Algorithm 1", **style.series(0, markers=True) | {"linestyle": "none"}
        )
        axes.loglog(best_values, best, label=label, **style.series(index, markers=True))
        axes.set(xlabel=across, ylabel=up)
        style.sweep(axes, values)
        axes.yaxis.set_major_locator(LogLocator(subs=[1] if name == "d" else [1, 2, 5]))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())
    entries = {str(line.get_label()): line for axes in canvas.axes for line in axes.lines}
    canvas.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=5)

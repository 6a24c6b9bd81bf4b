"""What to draw for Hedge's relatives."""

from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.study import Results

REGRET_AXES = {"xlabel": "rounds $t$", "ylabel": "regret"}


@figure(
    "hedge-relatives-table",
    claims=["hedge-table-convex", "hedge-table-expconcave"],
    caption=r"The other two columns of the poster's table, on $[0, 1]$. Left: alternating slopes. Middle: a loss "
    r"with two valleys, where gradient descent stays in the wrong one. Right: log-wealth of two assets that take "
    r"turns to fall, where Hedge has $\eta = \alpha$. The black bounds are those of gradient descent and, on the "
    r"right, of EWOO. The games are deterministic, so there are no bands.",
    aspect=0.42,
)
def learners(results: Results, canvas: Figure) -> None:
    panels = canvas.subplots(1, 3)
    games = (
        results["convex"].where(kind="zigzag", dimension=1),
        results["convex"].where(kind="two valleys"),
        results["exp_concave"].where(kind="turns", dimension=1),
    )
    names = list(dict.fromkeys(run["learner"] for runs in games for run in runs))
    lines = {}
    for axes, runs in zip(panels, games, strict=True):
        for run in runs:
            name = run["learner"]
            (lines[name],) = axes.loglog(
                run["rounds"], run["regret"], label=name, **style.series(names.index(name))
            )
        (bound,) = axes.loglog(runs[0]["rounds"], runs[0]["bound"], label="bound", **style.BOUND)
        axes.set(xlabel="rounds $t$")
    panels[0].set(ylabel="regret")
    canvas.legend(handles=[*lines.values(), bound], loc="outside upper center", ncols=4)


@figure(
    "hedge-cover",
    claims=["hedge-cover-printed", "hedge-cover"],
    caption=r"Hedge on a cover. Left: ten cells against $\ell(s) = s$. Middle: regret against the funnel in the unit "
    r"cube, evaluated from formulas, with $d_T = 1/\sqrt{T}$. Right: work a round, as cells updated, or as "
    r"coefficients updated plus proposals for one exact draw. Proposals are counted on the quadratics, and are "
    r"an expected number in the funnel.",
    aspect=0.34,
)
def cover(results: Results, canvas: Figure) -> None:
    witness, regret, work = canvas.subplots(1, 3)
    run, compared = results["covers"].one(kind="witness"), results["covers"].where(kind="comparison")
    witness.plot(run["rounds"], run["bound"], label="corrected", **style.BOUND)
    witness.plot(run["rounds"], run["regret"], label="regret", **style.series(0))
    witness.plot(run["rounds"], run["printed"], label="as printed", **style.series(3))
    witness.set(ylim=(0, 1.4 * run["corrected_bound"]), **REGRET_AXES)

    dimensions, looks = (
        compared.column("dimension"),
        [style.series(index, markers=True) for index in range(3)],
    )
    regret.plot(dimensions, compared.column("cover_regret"), label="cover", **looks[0])
    regret.plot(dimensions, compared.column("continuum_regret")[:, 0], label="continuum", **looks[1])
    regret.set(xlabel="dimension $n$", ylabel="regret", xticks=dimensions, ylim=(0, None))
    work.semilogy(dimensions, compared.column("cells"), label="cover", **looks[0])
    work.semilogy(dimensions, compared.column("funnel_work"), label="draw, funnel", **looks[2])
    work.semilogy(dimensions, compared.column("work"), label="draw, quadratics", **looks[1])
    work.set(xlabel="dimension $n$", ylabel="work a round", xticks=dimensions)
    work.set_ylim(top=compared.column("cells").max() ** 1.45)
    for axes, corner in ((witness, "upper left"), (regret, "lower right"), (work, "upper left")):
        axes.legend(loc=corner, handlelength=1.6, borderaxespad=0.1)


@figure(
    "dual-averaging",
    claims=["dual-averaging"],
    caption=r"Dual averaging on $[0, 1]$. Left: the densities played for one cumulative loss; markers are cvxpy's "
    r"solutions. Middle: regret against $\ell(s) = s$, at the rates that balance Theorem 3. Right: that regret over "
    r"the theorem's bound. The games are deterministic, so there are no bands.",
    aspect=0.38,
)
def regularisers(results: Results, canvas: Figure) -> None:
    density, regret, ratio = canvas.subplots(1, 3)
    runs = results["regularisers"].where(dimension=1)
    for index, update in enumerate(runs.where(kind="update")):
        label = "entropy" if update["p"] == 1 else f"$p = {update['p']:g}$"
        look, game = style.series(index) | {"label": label}, runs.one(kind="corner", p=update["p"])
        density.plot(update["points"], update["played"], **look)
        dots, marked = style.series(index, markers=True) | {"linestyle": "none"}, slice(6 * index, None, 24)
        density.plot(update["points"][marked], update["solved"][marked], label=f"{label}, cvxpy", **dots)
        regret.loglog(game["rounds"], game["regret"], **look)
        ratio.semilogx(game["rounds"], game["regret"] / game["bound"], **look)
    density.set(xlabel="$s$", ylabel="density", yscale="log", ylim=(1e-4, 5))
    regret.set(**REGRET_AXES)
    ratio.set(xlabel="rounds $t$", ylabel="regret / bound", ylim=(0, None))
    canvas.legend(*regret.get_legend_handles_labels(), loc="outside upper center", ncols=6)

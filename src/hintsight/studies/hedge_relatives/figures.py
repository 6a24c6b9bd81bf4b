"""What to draw for Hedge's relatives."""

from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure, plots
from hintsight.studies.hedge_relatives.settings import ENTROPY
from hintsight.study import StudyResults

REGRET_AXES = {"xlabel": "rounds $t$", "ylabel": "regret"}


@figure(
    "hedge-relatives-table",
    claims=["hedge-table-convex", "hedge-table-expconcave"],
    caption=r"The other two columns of the poster's table, on $[0, 1]$. (a) Alternating slopes force gradient "
    r"descent's $\sqrt{t}$, and defeat Follow-the-Leader. (b) A loss with two valleys is not convex. Gradient descent "
    r"stays in the wrong one, and Hedge does not. (c) Two assets take turns to fall. Hedge, and EWOO, which plays its "
    r"mean, have logarithmic regret. The other learners see only gradients, and pay more in the end.",
    aspect=0.33,
)
def learners(results: StudyResults, canvas: Figure) -> None:
    zigzag, valleys, by_gradients = results.zigzag, results.two_valleys, results.gradient_portfolios
    (market,) = (market for market in results.markets if market.dimension == 1 and not market.one_winner)
    games = {
        "Alternating slopes": {
            "gradient descent": zigzag.descent,
            "Hedge": zigzag.hedge,
            "Follow-the-Leader": zigzag.leader,
        },
        "Two valleys": {"gradient descent": valleys.descent, "Hedge": valleys.hedge},
        "Two assets": {
            "gradient descent": by_gradients.descent,
            "Hedge": market.drawn,
            "EWOO": market.mean,
            "approximate leader": by_gradients.approximate_leader,
            "Online Newton Step": by_gradients.newton_step,
        },
    }
    names = list(dict.fromkeys(name for curves in games.values() for name in curves))
    for axes, (title, curves) in zip(canvas.subplots(1, 3), games.items(), strict=True):
        for name, curve in curves.items():
            axes.loglog(curve.rounds, curve.regret, label=name, **style.series(names.index(name)))
        plots.bound(axes, curves["Hedge"], "EWOO's bound" if "EWOO" in curves else "descent's bound")
        axes.set(title=title, **REGRET_AXES)
        axes.legend()


@figure(
    "hedge-cover",
    claims=["hedge-cover-printed", "hedge-cover"],
    caption=r"Hedge on a cover plays one point for each small cell. (a) With ten cells and $\ell(s) = s$, its regret "
    r"keeps the full paper's bound, and exceeds that in our copy of the poster, where a misprint drops a factor $t$. "
    r"(b) On random quadratics in the unit cube, with cells of side $1/\sqrt{T}$, the continuum has about the cover's "
    r"regret. (c) In the same games it does far less work a round: it updates a few coefficients and makes a few "
    r"proposals, where the cover updates every cell.",
    aspect=0.33,
)
def cover(results: StudyResults, canvas: Figure) -> None:
    witness, regret, work = canvas.subplots(1, 3)
    game, compared = results.fixed_slope_on_cells, results.cover_on_quadratics
    rounds = game.printed.rounds
    plots.bound(witness, game.corrected, "corrected bound")
    witness.plot(rounds, game.printed.regret, label="cover", **style.series(0))
    witness.plot(rounds, game.printed.bound, label="printed bound", **style.series(3))
    witness.set(ylim=(0, None), **REGRET_AXES)

    dimensions = [one.dimension for one in compared]
    on_cover = style.series(0, markers=True) | {"label": "cover"}
    on_continuum = style.series(1, markers=True) | {"label": "continuum"}
    regret.plot(dimensions, [one.cover_regret for one in compared], **on_cover)
    regret.plot(dimensions, [one.regret for one in compared], **on_continuum)
    regret.set(xlabel="dimension $n$", ylabel="regret", xticks=dimensions, ylim=(0, None))
    work.semilogy(dimensions, [one.cells for one in compared], **on_cover)
    work.semilogy(dimensions, [one.work for one in compared], **on_continuum)
    work.set(xlabel="dimension $n$", ylabel="work a round", xticks=dimensions)
    plots.legends(witness, regret, work)


@figure(
    "dual-averaging",
    claims=["dual-averaging"],
    caption=r"Dual averaging on $[0, 1]$, with the entropy or a squared $p$-norm as its regulariser. (a) The densities "
    r"that it plays for one cumulative loss agree with a convex solver's (markers). A $p$-norm cuts the tails off. "
    r"(b) Against $\ell(s) = s$, the regret grows faster with a $p$-norm than with the entropy. (c) Each $p$-norm "
    r"takes a steady share of Theorem 3's bound, while this fixed loss is easy for the entropy.",
    aspect=0.33,
)
def regularisers(results: StudyResults, canvas: Figure) -> None:
    density, regret, ratio = canvas.subplots(1, 3)
    updates = [update for update in results.updates if update.points.shape[1] == 1]
    for index, update in enumerate(updates):
        label, points = _label(update.p), update.points[:, 0]
        density.plot(points, update.played, label=label, **style.series(index))
        # The solver's last digits differ between processors.
        dots, marked = style.series(index, markers=True) | {"linestyle": "none"}, slice(6 * index, None, 24)
        density.plot(points[marked], update.solved[marked].round(3), gid=f"{label}, solver", **dots)
    density.set(xlabel="point $s$", ylabel="density", yscale="log", ylim=(5e-3, 5))

    corners = (
        game for game in results.forced_regularisers if (game.adversary, game.dimension) == ("corner", 1)
    )
    games = {_label(game.p): game.curve for game in corners}
    plots.regrets(regret, games, xlabel="rounds $t$")
    plots.ratios(ratio, games, xlabel="rounds $t$")
    canvas.legend()


def _label(p: float) -> str:
    return "entropy" if p == ENTROPY else f"$p = {p:g}$"

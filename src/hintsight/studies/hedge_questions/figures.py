"""What to draw for the Hedge paper's open questions."""

import numpy as np
from matplotlib.figure import Figure

from hintsight.audit.curves import RegretCurve
from hintsight.numerics.arrays import Array
from hintsight.report import style
from hintsight.report.figures import figure, plots
from hintsight.study import StudyResults

OVER_ROOT = {"xlabel": "rounds $T$", "ylabel": r"regret / $\sqrt{T}$"}


def _over_root(curve: RegretCurve) -> tuple[Array, Array]:
    return curve.rounds, curve.regret / np.sqrt(curve.rounds)


@figure(
    "perturbed-leader",
    claims=["perturbed-leader", "hedge-horn", "hedge-lower-bound"],
    caption=r"The perturbed leader keeps the regret at $\sqrt{T}$, a level line here, where Hedge from a uniform "
    r"prior cannot. Markers are played, as the mean of several runs for the perturbed leader, and lines come from "
    r"formulas. (a) Against the funnel, tuned Hedge pays a further $\sqrt{\ln T}$. No learner can promise less than "
    r"the lower bound. (b) On the horn, Hedge's regret grows as $T^{2/3}$ even at the best rate for each horizon.",
    aspect=0.38,
)
def without_logarithm(results: StudyResults, canvas: Figure) -> None:
    funnel, horn = canvas.subplots(1, 2)
    for axes, game in ((funnel, results.leader_in_funnel), (horn, results.leader_on_horn)):
        plots.played_and_evaluated(
            axes, game.mean, game.formula, np.sqrt(game.formula.rounds), "perturbed leader", 0
        )
    funnel.plot(*_over_root(results.hedge_in_funnel), label="Hedge", **style.series(1) | {"linestyle": "-"})
    on_line = results.fair_signs[0]
    funnel.plot(*_over_root(on_line.curve), label=f"lower bound, $n = {on_line.dimension}$", **style.GUIDE)
    funnel.set(title="The funnel", ylim=(0, None), **OVER_ROOT)

    least = results.hedge_on_horn
    plots.played_and_evaluated(horn, results.horn_games, least, np.sqrt(least.rounds), "Hedge", 1)
    horn.plot(least.rounds, least.bound / np.sqrt(least.rounds), label="Hedge's bound", **style.BOUND)
    horn.set(title="The horn", yscale="log", **OVER_ROOT)
    plots.legends(funnel, horn)


@figure(
    "hedge-bandit",
    claims=["hedge-bandit"],
    caption=r"Hedge learns $\ell(s) = s$ from the losses of its own actions alone, and stays under its bound of the "
    r"order $T^{2/3}$. Each horizon is a game of its own, and the thin band holds 10% to 90% of the runs.",
    width="half",
    aspect=0.75,
)
def bandit(results: StudyResults, canvas: Figure) -> None:
    axes, runs = canvas.subplots(), results.bandit_on_slope
    rounds = runs.mean.rounds
    axes.loglog(rounds, rounds / 2, label="uniform play", **style.GUIDE)
    plots.bound(axes, runs.mean)
    style.runs(axes, rounds, runs.finals, "bandit Hedge", 0)
    axes.set(xlabel="rounds $T$", ylabel="regret")
    axes.legend()


@figure(
    "hedge-sampling",
    claims=["hedge-sampling"],
    caption=r"Drawing one action from Hedge's density takes a proposal or two on convex quadratics, at each $n$ here. "
    r"In a narrow funnel, the number of uniform proposals grows exponentially with the dimension.",
    width="half",
    aspect=0.75,
)
def sampling(results: StudyResults, canvas: Figure) -> None:
    axes, dimensions = canvas.subplots(), [run.dimension for run in results.draws]
    counted = [run.on_quadratics.mean for run in results.draws]
    expected = [run.in_funnel for run in results.draws]
    axes.semilogy(dimensions, expected, label="funnel, from a formula", **style.series(1, markers=True))
    axes.semilogy(dimensions, counted, label="quadratics, counted", **style.series(0, markers=True))
    axes.set(xlabel="dimension $n$", ylabel="proposals a draw", xticks=dimensions)
    axes.legend()

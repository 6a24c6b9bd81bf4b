"""The worst game that was found for each of a user's theorems."""

from matplotlib.figure import Figure

from hintsight.audit.curves import ratios
from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.study import StudyResults


@figure(
    "your-theorems",
    caption="Each theorem's regret as a share of its bound, in the worst game that the search found. A curve that "
    "rises above 1 refutes its theorem.",
    aspect=0.4,
)
def worst_games(results: StudyResults, canvas: Figure) -> None:
    axes = canvas.subplots()
    for index, search in enumerate(results.searched):
        curve, name = search.answer.curve, style.literal(search.answer.learner)
        assert curve.bound is not None
        axes.semilogx(
            curve.rounds, ratios(curve.regret, curve.bound), label=name, **style.series(index, markers=True)
        )
    axes.axhline(1, label="the bound", **style.BOUND)
    axes.set(xlabel="rounds $T$", ylabel="regret / bound")
    axes.legend()

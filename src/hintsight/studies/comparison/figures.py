"""What to draw for the comparison."""

from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.studies.comparison.claims import all_runs
from hintsight.study import Results


@figure(
    "comparison",
    caption=r"The regret of each learner against the four adversaries, on a scale that is linear between $-1$ and $1$ "
    r"and logarithmic beyond. Against random losses, lines are means and bands hold 10% to 90% of runs; the other "
    r"games are deterministic.",
    aspect=0.66,
)
def regrets(results: Results, canvas: Figure) -> None:
    by_adversary = all_runs(results).by("adversary")
    for axes, (kind, games) in zip(canvas.subplots(2, 2).flat, by_adversary.items(), strict=True):
        axes.set(xscale="log", xlabel="rounds $T$", ylabel=f"regret, {kind}")
        axes.set_yscale("symlog", linthresh=1, linscale=0.5)
        for index, (learner, runs) in enumerate(games.by("learner").items()):
            style.runs(axes, runs[0]["rounds"], runs.column("regret"), style.literal(learner), index)
    handles, labels = canvas.axes[0].get_legend_handles_labels()
    # As many columns as fit, however long the names are.
    canvas.legend(
        handles, labels, loc="outside upper center", ncols=min(6, 96 // (max(map(len, labels)) + 8))
    )

"""What to draw for Theorem 5.1."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.study import Record, Records, Results


def draw_duels(axes: Axes, runs: Records, values: Record) -> None:
    """With one hint Algorithm 2 is FTL, and the minimax player lies on the value, so both are left out."""
    duels = [
        run for run in runs.where(kind="duel") if run["learner"] not in ("Algorithm 2", "minimax player")
    ]
    for index, run in enumerate(duels):
        look = style.series(index, markers=True) | {"markevery": (index % 3, 3), "linewidth": 0.8}
        axes.loglog(run["rounds"], run["regret"], label=run["learner"], **look)
    axes.loglog(values["rounds"], values["regret"], label="minimax value", **style.BOUND)
    axes.set(xlabel="horizon $T$", ylabel="regret")


@figure(
    "thm-5-1-values",
    claims=["thm-5.1"],
    caption=r"Left: on the $L_1$ ball with losses $(\alpha, \pm s)$, the minimax adversary holds every learner to the "
    r"exact value, which grows as $\sqrt{T}$. Fair signs do not; their band holds 10% to 90% of runs. Middle: the best "
    r"response to independent draws pays only where their mean is on a kink. Right: the regret that each certificate "
    r"forces on a random polytope, beside the exact value; trivial games have value 0 and are not shown.",
    aspect=0.35,
)
def values(results: Results, canvas: Figure) -> None:
    duels, mixtures, random = canvas.subplots(1, 3)
    runs = results["examples"]
    tilted = runs.one(kind="minimax", game="tilted")
    draw_duels(duels, runs, tilted)
    benign = runs.where(kind="benign", learner="FTL")
    style.runs(duels, benign[0]["rounds"], benign.column("regret"), "FTL, fair signs", 3)
    canvas.legend(*duels.get_legend_handles_labels(), loc="outside upper center", ncols=5)

    drawn = runs.one(kind="mixtures")
    mixtures.plot(drawn["chances"], drawn["regret"], gid="best response", color=style.COLOURS[4])
    mixtures.axhline(drawn["value"], gid="minimax value", **style.BOUND)
    mixtures.set(xlabel=r"probability of $(\alpha, {+}s)$", ylabel=f"regret, $T = {drawn['played']}$")

    games = results["random_polytopes"]
    forced = games.where(trivial=False)
    look = {"color": style.COLOURS[5], "marker": "o", "linestyle": "none", "markersize": 2}
    random.loglog(forced.column("value"), forced.column("forced"), gid="random polytopes", **look)
    ends = sorted(forced.column("value"))
    random.plot(ends[:1] + ends[-1:], ends[:1] + ends[-1:], gid="minimax value", **style.BOUND)
    random.set(xlabel=f"minimax value, $T = {games[0]['horizon']}$", ylabel="forced regret")

"""What to draw for Theorem 5.2."""

import numpy as np
from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.studies.thm_5_1.figures import draw_duels
from hintsight.study import Results


@figure(
    "thm-5-2-values",
    claims=["thm-5.2"],
    caption=r"The disc with losses $(\alpha, \pm s)$. Left: the exact value lies between FTL's worst case and the "
    r"Bayes regret for an unknown bias; against fair signs the best response pays only a constant. Middle: the growth "
    r"for each unit of $\ln T$, with the Bayes regret's limit dotted. Right: the minimax adversary holds every learner "
    r"to the value. All curves are exact, so there are no bands.",
    aspect=0.38,
)
def values(results: Results, canvas: Figure) -> None:
    regret, slope, duels = canvas.subplots(1, 3)
    runs = results["disc"]
    exact, bayes = runs.one(game="pair"), runs.one(kind="Bayes")
    curves = [
        ("FTL's worst case", runs.one(kind="worst case", learner="FTL"), style.series(0)),
        ("minimax value", exact, style.BOUND),
        ("Bayes, unknown bias", bayes, style.series(5)),
        ("Bayes, fair signs", runs.one(kind="fair draws"), style.series(6)),
    ]
    for label, run, look in curves:
        regret.semilogx(run["rounds"], run["regret"], label=label, **look)
        doubled = np.log2(run["rounds"]) % 1 == 0
        increments = np.diff(run["regret"][doubled]) / np.log(2)
        slope.semilogx(run["rounds"][doubled][1:], increments, gid=label, **look)
    slope.axhline(bayes["slope"], gid="limit of the Bayes slope", **style.GUIDE)
    regret.set(xlabel="horizon $T$", ylabel="regret")
    slope.set(xlabel="horizon $T$", ylabel=r"$\Delta$ regret / $\Delta \ln T$")
    draw_duels(duels, runs, exact)
    lines = {line.get_label(): line for line in (*regret.lines, *duels.lines)}
    canvas.legend(handles=list(lines.values()), loc="outside upper center", ncols=5)

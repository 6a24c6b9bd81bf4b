"""What to draw for the second conjecture and for wrong hints."""

import numpy as np
from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.study import Results


@figure(
    "conjecture-2",
    claims=["conjecture-2"],
    caption=r"Left: against hints that never repeat, Algorithm 2 has linear regret on the disc, and the surrogate "
    r"learners keep Theorem 4.2's rates; lines are the smallest dimension and dots the largest. Right: against the "
    r"mirror adversary, surrogate descent beside Algorithm 1. The games are deterministic, so there are no bands.",
)
def any_hints(results: Results, canvas: Figure) -> None:
    fresh, mirror = canvas.subplots(1, 2)
    runs = results["any_hints"]
    for index, (q, games) in enumerate(runs.where(kind="fresh hints").by("q").items()):
        fresh.loglog(games[0]["rounds"], games[0]["regret"], label=f"$q = {q:g}$", **style.series(index))
        dots = style.series(index, markers=True) | {"linestyle": "none", "gid": f"q = {q:g}, largest d"}
        fresh.loglog(games[-1]["rounds"][::5], games[-1]["regret"][::5], **dots)
    control = runs.one(kind="fresh hints, Algorithm 2")
    fresh.loglog(control["rounds"], control["regret"], label="Algorithm 2", **style.GUIDE)
    for index, (kind, label) in enumerate(
        {"mirror": "surrogate descent", "mirror, Algorithm 1": "Algorithm 1"}.items()
    ):
        mirror.semilogx(
            runs.one(kind=kind)["rounds"], runs.one(kind=kind)["regret"], label=label, **style.series(index)
        )
    for axes in canvas.axes:
        axes.set(xlabel="rounds $T$", ylabel="regret")
        axes.legend()


@figure(
    "wrong-hints",
    claims=["wrong-hints"],
    caption="Regret on the disc when a share of the hints is wrong. Left: those hints are reversed, and Algorithm 1 "
    "follows them across the disc. Middle: they are useless, and Algorithm 2's leader for them chases the noise. "
    "Right: the worse of the two, a round, at each learner's last round. Nothing is random, so there are no bands.",
)
def wrong_hints(results: Results, canvas: Figure) -> None:
    *curves, shares = canvas.subplots(1, 3)
    runs = results["wrong_hints"]
    share = runs.column("share").max()
    for axes, (corruption, games) in zip(
        curves, runs.where(share=share).by("corruption").items(), strict=True
    ):
        for index, run in enumerate(games):
            axes.plot(run["rounds"], run["regret"], label=run["learner"], **style.series(index))
        axes.set(xscale="log", xlabel=f"rounds $T$, {share:.0%} {corruption}")
        axes.set_yscale("asinh", linear_width=4)  # logarithmic, but with room for a negative start
        axes.set_yticks([0, *10.0 ** np.arange(1, np.log10(max(run["regret"].max() for run in games) + 10))])
        axes.set_yticks([], minor=True)
        axes.set_ylim(bottom=min(run["regret"].min() for run in games) - 1)
    curves[0].set(ylabel="regret")
    canvas.legend(*curves[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    for index, (learner, games) in enumerate(runs.by("learner").items()):
        worst = {
            key: (same.column("regret") / same[0]["rounds"])[:, -1].max()
            for key, same in games.by("share").items()
        }
        shares.plot(
            list(worst),
            list(worst.values()),
            label=learner,
            **style.series(index) | {"marker": style.MARKERS[index]},
        )
    shares.set(xlabel="share of wrong hints", ylabel="regret / $T$")

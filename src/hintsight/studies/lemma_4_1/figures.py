"""What to draw for the net of hints."""

from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.study import Results


@figure(
    "hint-net",
    claims=["hint-net"],
    caption=r"Left: Algorithm 2 on the disc against hints that never repeat, with an $\alpha/2$-net and without. "
    r"Right: the size of our net, and the size below which no net can go, since each point covers only a cap of the "
    r"sphere. Nothing is random, so there are no bands.",
)
def net(results: Results, canvas: Figure) -> None:
    regret, size = canvas.subplots(1, 2)
    runs = results["net"]
    for index, kind in ((0, "net"), (3, "no net")):
        run = runs.one(kind=kind, q=2)
        regret.loglog(run["rounds"], run["regret"], label=kind, **style.series(index))
    regret.loglog(run["rounds"], run["bound"], label="bound with the net", **style.BOUND)
    regret.set(xlabel="rounds $T$", ylabel="regret")
    sizes = runs.where(kind="size")
    for index, (key, label) in enumerate({"size": "our net", "least_size": "any net, at least"}.items()):
        size.semilogy(
            sizes.column("dimension"), sizes.column(key), label=label, **style.series(index, markers=True)
        )
    size.set(xlabel="dimension $d$", ylabel="hints in the net")
    regret.legend(loc="upper left")
    size.legend()

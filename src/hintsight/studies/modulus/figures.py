"""What to draw for the modulus of convexity."""

import numpy as np
from matplotlib.figure import Figure

from hintsight.report import style
from hintsight.report.figures import figure
from hintsight.study import Results

MOST_CURVES = 3


@figure(
    "modulus",
    claims=["lp-modulus-printed", "lp-modulus", "l1-proxy"],
    caption=r"Left: the witness. A chord of length 1 in the disc has depth $\delta(1)$; the printed modulus would put "
    r"its midpoint at the centre. Middle: the modulus by optimisation (markers) and Hanner's formula (lines), beside "
    r"the corrected constant and the printed one. Right: what an inscribed $L_p$ ball guarantees on the $L_1$ "
    r"ball, evaluated. Nothing is random, so there are no bands.",
    aspect=0.36,
)
def modulus(results: Results, canvas: Figure) -> None:
    disc, curves, proxy = canvas.subplots(1, 3, width_ratios=[0.8, 1.1, 1])
    chord, angles = results["moduli"].one(kind="chord", p=2), np.linspace(0, 2 * np.pi, 200)
    # Turned so that the chord lies level, which the disc allows.
    half, height = chord["distance"] / 2, 1 - chord["depth"]
    disc.plot(np.cos(angles), np.sin(angles), gid="disc", **style.BOUND | {"linestyle": "-"})
    disc.plot([-half, half], [height, height], gid="chord", **style.series(0, markers=True))
    disc.plot([0, 0], [height, 1], gid="depth", **style.series(1) | {"linestyle": "-", "linewidth": 1.6})
    disc.plot([0], [1 - chord["printed"]], "x", color="black", markeredgewidth=0.8, gid="printed midpoint")
    disc.text(0, 1.06, rf"$\delta(1) = {chord['depth']:.3f}$", ha="center", va="bottom")
    disc.text(0, height - 0.07, r"$\epsilon = 1$", ha="center", va="top")
    disc.text(0, -0.1, "printed midpoint", ha="center", va="top")
    disc.set(aspect="equal", ylim=(-1.05, 1.3))
    disc.set_axis_off()

    balls = [run for run in results["moduli"].where(kind="modulus") if 1 < run["p"] <= 2]
    for index, run in enumerate([run for run in balls if run["set"] != "ellipsoid"][-MOST_CURVES:]):
        unit, look = run["printed"], style.series(index, markers=True)
        curves.plot(
            run["lengths"], run["hanner"] / unit, gid=f"Hanner, p = {run['p']:g}", **look | {"marker": ""}
        )
        points = look | {"linestyle": "none", "markersize": 2.2, "label": f"$p = {run['p']:g}$"}
        curves.plot(run["lengths"], run["optimised"] / unit, **points)
    for level, name in (1, "printed"), (1 / 8, "corrected"):
        curves.axhline(level, gid=name, **style.BOUND)
        curves.annotate(name, (2, level), (0, -2), textcoords="offset points", ha="right", va="top")
    curves.set(xlabel=r"$\epsilon$", ylabel=r"$\delta(\epsilon) \,/\, (p-1)\epsilon^2$", xlim=(0, 2))
    curves.set_yscale("log")
    curves.set_yticks([1 / 8, 1 / 4, 1 / 2, 1], ["1/8", "1/4", "1/2", "1"])
    curves.set_yticks([], minor=True)
    curves.set_ylim(0.09, 1.1)
    curves.legend(loc="center left", handlelength=1)

    for index, kind in enumerate(("tuned", "fixed")):
        run = results["proxy"].one(kind=kind)
        label = "best $p$" if kind == "tuned" else f"$p = {run['p'][0]:g}$"
        proxy.loglog(run["rounds"], run["regret"], label=label, **style.series(index))
    proxy.loglog(run["rounds"], np.sqrt(run["rounds"]), label=r"$\sqrt{T}$", **style.GUIDE)
    proxy.set(xlabel="horizon $T$", ylabel="guarantee")
    proxy.legend(loc="upper left")

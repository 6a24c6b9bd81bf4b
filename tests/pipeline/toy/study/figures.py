from hintsight.report.figures import figure


@figure("curves", claims=["root"], caption="Two curves.")
def curves(results, canvas):
    axes = canvas.subplots()
    for run in results["curve"]:
        axes.loglog(run["rounds"], run["regret"], label=f"$T^{{{run['power']:g}}}$")
    axes.legend()

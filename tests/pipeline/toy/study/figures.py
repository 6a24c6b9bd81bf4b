from hintsight.report.figures import figure


@figure("curves", claims=["root"], caption="Two curves.")
def curves(results, canvas):
    axes = canvas.subplots()
    for run in results.curve:
        axes.loglog(run.curve.rounds, run.curve.regret, label=f"$T^{{{run.power:g}}}$")
    axes.set(xlabel="rounds", ylabel="regret")
    axes.legend()

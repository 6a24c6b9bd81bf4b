from hintsight.audit.claims import Finding, claim, table
from hintsight.checker.evidence import unbroken
from hintsight.report.figures import figure, plots
from hintsight.toolkit.witnesses import worst_game


@claim(
    "greedy-projection",
    work="Online Convex Programming and Generalized Infinitesimal Gradient Ascent",
    location="Theorem 1",
    title=r"Gradient descent has regret of order $\sqrt{T}$",
    statement=r"With the steps $t^{-1/2}$, the regret is at most $D^2 \sqrt{T}/2 + (\sqrt{T} - 1/2) G^2$.",
    assumptions=["the set is convex, with diameter $D$", r"$\|c_t\|_2 \leq G$"],
)
def root_regret(results):
    return Finding(
        checks=[unbroken("shrinking steps", results.searched)],
        controls=[unbroken("constant steps", results.constant_steps)],
        witness=worst_game(results, "searched"),
    )


@table("greedy-projection-slack", caption="The worst regret/bound that the search found in each dimension.")
def slack(results):
    answers = zip(results.settings.dimensions, results.searched, strict=True)
    return [{"$d$": dimension, "Regret/bound": answer.worst_ratio} for dimension, answer in answers]


@figure("greedy-projection", claims=["greedy-projection"], caption="The worst game in each dimension.")
def worst_games(results, canvas):
    answers = zip(results.settings.dimensions, results.searched, strict=True)
    plots.ratios(canvas.subplots(), {f"$d = {dimension}$": answer.curve for dimension, answer in answers})
    canvas.legend()

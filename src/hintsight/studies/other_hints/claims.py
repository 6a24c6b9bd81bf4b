"""How Section 1's comparisons are judged, and what in the paper cannot be checked."""

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import TRANSIENT, Rate, at_least, at_most, bound_holds, growth, long_enough, near
from hintsight.audit.claims import HINT_PAPER, Finding, claim
from hintsight.audit.curves import RegretCurve
from hintsight.checker.evidence import unbroken
from hintsight.hints.theory.mirror import Mirror
from hintsight.numerics.arrays import Array
from hintsight.study import Result, StudyResults
from hintsight.toolkit.limits import leader_growth, mirror_slope

EXPONENT_TOLERANCE = 0.01
SAMPLED_MARGIN_TOLERANCE = 1e-3
ROUNDING = 1e-9
ALGORITHMS = ("hintsight.hints.algorithm_one.AlgorithmOne", "hintsight.hints.algorithm_two.AlgorithmTwo")


def dependence(
    name: str, values: Array, curves: list[RegretCurve], scales: Array, theory: float, time: float
) -> Rate:
    """How the curves' growth over `scales` depends on a parameter. `time` is their slowest time scale."""
    regrets = np.array([curve.regret for curve in curves]) / scales[:, None]
    fit = rates.growth_dependence(name, values, curves[0].rounds, regrets)
    return Rate(
        "regret of the last doubling", fit, theory, rates.DEPENDENCE_TOLERANCE, True, TRANSIENT * time
    )


def all_curves(games: list[Result]) -> list[RegretCurve]:
    return [curve for two in games for curve in (two.one_sign, two.both_signs)]


@claim(
    "hazan-megiddo",
    work=HINT_PAPER,
    location="Section 1.1",
    title="Knowing one coordinate of the loss gives logarithmic regret",
    statement=r"On the Euclidean ball, if the first coordinate of the loss is known and $|c_{t1}| \geq \alpha$, the "
    r"hints $\pm e_1$ give regret $O(\log T / \alpha)$.",
    assumptions=[
        r"$\|c_t\|_2 \leq 1$",
        "the constants are those of Theorem 3.3, and of Theorem 4.2 with two hints",
    ],
    code=ALGORITHMS,
)
def known_coordinate(results: StudyResults) -> Finding:
    margins, forced = np.array(results.settings.margins), [two.one_sign for two in results.coordinate_leaders]
    held = [
        bound_holds("Algorithm 1", all_curves(results.coordinate_ewoo)),
        bound_holds("Algorithm 2", all_curves(results.coordinate_leaders)),
    ]
    in_rounds = [
        leader_growth(curve, margin, f"α = {margin:g}", 2, EXPONENT_TOLERANCE, decisive=True)
        for margin, curve in zip(margins, forced, strict=True)
    ]
    # 1 - α² is the adversary's room to vary the loss, which is no part of the claimed rate.
    in_margin = dependence("alpha", margins, forced, 1 - margins**2, -1, 1 / margins.min())
    return Finding(
        checks=[*held, long_enough(results.settings.horizon)],
        controls=[bound_holds("the coordinate ignored", [results.coordinate_ignored])],
        rates=[*in_rounds, in_margin],
    )


@claim(
    "relative-error",
    work=HINT_PAPER,
    location="Section 1.1",
    covers=["Figure 1"],
    title="An estimate of the loss with a relative error below 1 gives logarithmic regret",
    statement=r"If $\|c_t - c'_t\|_2 \leq \sigma \|c_t\|_2$ with $\sigma < 1$, the direction of $c'_t$ is a hint, and "
    r"gives regret $O(\log T / (1 - \sigma))$ on a strongly convex set.",
    assumptions=[
        r"Algorithm 1 is told $\alpha = 1 - \sigma$, and the constants are those of Theorems 3.3 and 4.2 for it",
        r"the hint's true margin is $\sqrt{1 - \sigma^2}$, so the rate in $\sigma$ is loose: Algorithm 2, which is "
        r"told no margin, pays only $\log T / \sqrt{1 - \sigma}$",
    ],
    code=ALGORITHMS,
)
def relative_error(results: StudyResults) -> Finding:
    errors, leaders = np.array(results.settings.errors), results.estimate_leader
    margins, sampled = np.sqrt(1 - errors**2), np.array(results.estimate_margins)
    held = [bound_holds("Algorithm 1", results.estimate_ewoo), bound_holds("Algorithm 2", leaders)]
    in_rounds = [
        leader_growth(curve, margin, f"Algorithm 2, σ = {error:g}", 2, EXPONENT_TOLERANCE)
        for error, margin, curve in zip(errors, margins, leaders, strict=True)
    ]
    told_too_little = [
        mirror_slope(Mirror(margin, rate=1 - error), curve, f"Algorithm 1, σ = {error:g}")
        for error, margin, curve in zip(errors, margins, results.estimate_ewoo, strict=True)
    ]
    scales = errors**2 / np.sqrt(1 + errors)  # the factors that stay bounded as σ nears 1
    in_error = dependence("one_minus_sigma", 1 - errors, leaders, scales, -1, 1 / margins.min())
    return Finding(
        checks=[
            at_least("least margin less 1 − σ", (sampled - 1 + errors).min(), 0),
            *held,
            long_enough(results.settings.horizon),
        ],
        controls=[bound_holds("the estimate ignored", [results.estimate_ignored])],
        premises=[
            near(
                "sampled least margin less √(1 − σ²)",
                abs(sampled - margins).max(),
                0,
                SAMPLED_MARGIN_TOLERANCE,
            )
        ],
        rates=[*in_rounds, *told_too_little, in_error],
    )


@claim(
    "optimistic-descent",
    work=HINT_PAPER,
    location="Section 1.1",
    title=r"With the same estimate, optimistic gradient descent has regret $\sigma \sqrt{T}$",
    statement=r"With an estimate within $\sigma$ of each loss, Rakhlin and Sridharan's optimistic gradient descent has "
    r"regret $O(\sigma \sqrt{T})$.",
    assumptions=[
        r"the step is $\sqrt{2} R / (\sigma \sqrt{t})$, for which the bound is $2 R \sigma \sqrt{2T}$"
    ],
    code=["hintsight.hints.baselines.GradientDescent"],
)
def optimistic(results: StudyResults) -> Finding:
    errors, forced = np.array(results.settings.errors), [two.one_sign for two in results.optimistic]
    held = [
        bound_holds("alternating losses", all_curves(results.optimistic)),
        unbroken("games searched for", results.optimistic_searched),
    ]
    # For about 1/σ² rounds each step crosses the whole disc.
    in_error = dependence("sigma", errors, forced, np.ones(len(errors)), 1, 1 / errors.min() ** 2)
    in_rounds = [
        growth(curve, f"σ = {error:g}", 0.5, EXPONENT_TOLERANCE, True, TRANSIENT / error**2)
        for error, curve in zip(errors, forced, strict=True)
    ]
    return Finding(
        checks=[*held, long_enough(results.settings.horizon)],
        controls=[bound_holds("the same steps without the estimate", [results.not_optimistic])],
        rates=[*in_rounds, in_error],
    )


@claim(
    "no-hint-rate",
    work=HINT_PAPER,
    location="Section 1",
    title=r"Without hints the regret is $\Theta(\sqrt{T})$",
    statement=r"On linear losses, gradient descent has regret $O(\sqrt{T})$, and no algorithm has $o(\sqrt{T})$.",
    assumptions=[
        r"the disc; the lower bound is the exact expected regret of any learner against fair signs $\pm e_1$"
    ],
    code=["hintsight.hints.baselines.GradientDescent", "hintsight.hints.bounds.gradient_descent"],
)
def no_hints(results: StudyResults) -> Finding:
    fair = results.fair_signs
    lower = growth(fair, "any learner, evaluated", 0.5, EXPONENT_TOLERANCE)
    held = [
        bound_holds("gradient descent", [results.descent]),
        unbroken("games searched for", results.descent_searched),
    ]
    gap = max(abs(mean.at(t) - fair.at(t)) for mean in results.fair_signs_played for t in mean.rounds)
    return Finding(
        checks=[*held, lower.check, long_enough(results.settings.horizon)],
        controls=[bound_holds("Follow-the-Leader", [results.leader])],
        premises=[at_most("closed form against the mean of every game of signs", gap, ROUNDING)],
        rates=[lower, growth(results.descent, "gradient descent", 0.5, EXPONENT_TOLERANCE, decisive=True)],
    )


@claim(
    "ewoo-runtime",
    work=HINT_PAPER,
    location="Proposition 2.2",
    covers=["Proposition 2.2"],
    title="EWOO runs in polynomial time",
    statement=r"The algorithm of Proposition 2.2 has a runtime polynomial in $d$.",
)
def runtime(results: StudyResults) -> Finding:
    return Finding(
        unchecked="A cited result, which rests on a sampler with a proven mixing time. Ours has a measured error "
        "instead, and timings in a few dimensions cannot tell a polynomial."
    )


@claim(
    "hint-appendices",
    work=HINT_PAPER,
    location="Appendices A to D",
    title="The appendices extend the theorems and hold deferred proofs",
    statement="The appendices hold related work, the doubling trick, extensions of Theorem 4.2, and deferred proofs.",
)
def appendices(results: StudyResults) -> Finding:
    return Finding(
        unchecked="Our copy has none. What the main text says of them is checked, with constructions of our own for "
        "the doubling trick, the net and the lower bounds."
    )


@claim(
    "uniformly-convex-losses",
    work=HINT_PAPER,
    location="Section 6",
    title="Uniformly convex losses have the rate of Theorem 4.2 without hints",
    statement=r"Sridharan and Tewari obtain $O(T^{(q-2)/(q-1)})$ for $(C, q)$-uniformly convex losses.",
)
def convex_losses(results: StudyResults) -> Finding:
    return Finding(unchecked="A cited result about another game, quoted without its algorithm or constants.")

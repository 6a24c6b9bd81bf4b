"""How Section 1's comparisons are judged, and what in the paper cannot be checked."""

import math
from dataclasses import replace

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import Rate, at_least, long_enough, near
from hintsight.audit.claims import HINT_PAPER, Finding, claim, growth, stays_within_bound, worst_ratio
from hintsight.numerics.arrays import Array
from hintsight.studies.thm_4_2.leader import TRANSIENT, leader_growth
from hintsight.study import Records, Results

EXPONENT_TOLERANCE = 0.01
DEPENDENCE_TOLERANCE = 0.05
SAMPLED_MARGIN_TOLERANCE = 1e-3
ALGORITHMS = ("hintsight.hints.algorithm_one.AlgorithmOne", "hintsight.hints.algorithm_two.AlgorithmTwo")


def dependence(name: str, values: Array, runs: Records, scales: Array, theory: float, time: float) -> Rate:
    """How the runs' growth over `scales` depends on a parameter. `time` is their slowest time scale."""
    fit = rates.growth_dependence(name, values, runs[0]["rounds"], runs.column("regret") / scales[:, None])
    return Rate("regret of the last doubling", fit, theory, DEPENDENCE_TOLERANCE, True, TRANSIENT * time)


@claim(
    "hazan-megiddo",
    work=HINT_PAPER,
    location="Section 1.1",
    title="Knowing one coordinate is a hint",
    statement=r"On the Euclidean ball, if the first coordinate of the loss is known and $|c_{t1}| \geq \alpha$, the "
    r"hints $\pm e_1$ give regret $O(\log T / \alpha)$.",
    assumptions=[
        r"$\|c_t\|_2 \leq 1$",
        "the constants are those of Theorem 3.3, and of Theorem 4.2 with two hints",
    ],
    code=ALGORITHMS,
)
def known_coordinate(results: Results) -> Finding:
    first, second = (results["games"].where(kind=f"coordinate, Algorithm {number}") for number in (1, 2))
    forced = second.where(signs="one")
    margins = forced.column("margin")
    # 1 - α² is the adversary's room to vary the loss, which is no part of the claimed rate.
    in_margin = dependence("alpha", margins, forced, 1 - margins**2, -1, 1 / margins.min())
    return Finding(
        checks=[
            stays_within_bound("Algorithm 1", first),
            stays_within_bound("Algorithm 2", second),
            long_enough(results.settings.horizon),
        ],
        controls=[
            stays_within_bound("the coordinate ignored", results["games"].where(kind="coordinate, ignored"))
        ],
        rates=[
            *(leader_growth(run, f"α = {run['margin']:g}", 2, EXPONENT_TOLERANCE, True) for run in forced),
            in_margin,
        ],
        evidence={"exponent_in_alpha": in_margin.fit.estimate},
        worst_ratio=worst_ratio(first + second),
    )


@claim(
    "relative-error",
    work=HINT_PAPER,
    location="Section 1.1",
    title="An estimate with a relative error is a hint",
    statement=r"If $\|c_t - c'_t\|_2 \leq \sigma \|c_t\|_2$ with $\sigma < 1$, the direction of $c'_t$ is a hint, and "
    r"gives regret $O(\log T / (1 - \sigma))$ on a strongly convex set.",
    assumptions=[r"the constants are those of Theorems 3.3 and 4.2 with $\alpha = 1 - \sigma$"],
    code=ALGORITHMS,
    erratum=r"True but loose: the hint's margin is $\sqrt{1 - \sigma^2}$, so the same theorems give "
    r"$O(\log T / \sqrt{1 - \sigma})$.",
)
def relative_error(results: Results) -> Finding:
    games = results["games"]
    first, second = (games.where(kind=f"estimate, Algorithm {number}") for number in (1, 2))
    errors, margins = second.column("sigma"), games.where(kind="estimate's margin").column("least_margin")
    scales = errors**2 / np.sqrt(1 + errors)  # the factors that stay bounded as σ nears 1
    in_error = dependence("one_minus_sigma", 1 - errors, second, scales, -1, 1 / margins.min())
    gap = np.abs(margins - np.sqrt(1 - errors**2)).max()
    return Finding(
        checks=[
            at_least("least margin less 1 − σ", (margins - 1 + errors).min(), 0),
            stays_within_bound("Algorithm 1", first),
            stays_within_bound("Algorithm 2", second),
            long_enough(results.settings.horizon),
        ],
        controls=[stays_within_bound("the estimate ignored", games.where(kind="estimate, ignored"))],
        premises=[near("sampled least margin less √(1 − σ²)", gap, 0, SAMPLED_MARGIN_TOLERANCE)],
        rates=[
            *(leader_growth(run, f"σ = {run['sigma']:g}", 2, EXPONENT_TOLERANCE) for run in second),
            in_error,
        ],
        evidence={"exponent_in_one_minus_sigma": in_error.fit.estimate},
        worst_ratio=worst_ratio(first + second),
    )


@claim(
    "optimistic-descent",
    work=HINT_PAPER,
    location="Section 1.1",
    title="What an estimate gives optimistic gradient descent",
    statement=r"With an estimate within $\sigma$ of each loss, Rakhlin and Sridharan's optimistic gradient descent has "
    r"regret $O(\sigma \sqrt{T})$.",
    assumptions=[
        r"the step is $\sqrt{2} R / (\sigma \sqrt{t})$, for which the bound is $2 R \sigma \sqrt{2T}$"
    ],
    code=["hintsight.hints.baselines.GradientDescent"],
)
def optimistic(results: Results) -> Finding:
    games = results["games"]
    forced = games.where(kind="optimistic")
    bounded = forced + games.where(kind="optimistic, both signs")
    errors = forced.column("sigma")
    # For about 1/σ² rounds each step crosses the whole disc.
    in_error = dependence("sigma", errors, forced, np.ones(len(errors)), 1, 1 / errors.min() ** 2)
    in_rounds = [
        replace(growth(run, f"σ = {error:g}", 0.5, EXPONENT_TOLERANCE, True), transient=TRANSIENT / error**2)
        for error, run in zip(errors, forced, strict=True)
    ]
    directional = games.where(kind="estimate, Algorithm 2").column("regret")[:, -1]
    return Finding(
        checks=[stays_within_bound("optimistic descent", bounded), long_enough(results.settings.horizon)],
        controls=[
            stays_within_bound("the same steps without the estimate", games.where(kind="not optimistic"))
        ],
        rates=[*in_rounds, in_error],
        evidence={
            "horizon": forced[0]["horizon"],
            "least_advantage": (forced.column("regret")[:, -1] / directional).min(),
        },
        worst_ratio=worst_ratio(bounded),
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
def no_hints(results: Results) -> Finding:
    descent, leader, fair = (
        results["games"].one(kind=kind) for kind in ("no hint, descent", "no hint, leader", "fair signs")
    )
    lower = growth(fair, "any learner, evaluated", 0.5, EXPONENT_TOLERANCE)
    return Finding(
        checks=[
            stays_within_bound("gradient descent", [descent]),
            lower.check,
            long_enough(results.settings.horizon),
        ],
        controls=[stays_within_bound("Follow-the-Leader", [leader])],
        rates=[lower, growth(descent, "gradient descent", 0.5, EXPONENT_TOLERANCE, decisive=True)],
        evidence={"lower_constant": fair["regret"][-1] / math.sqrt(fair["rounds"][-1])},
        worst_ratio=descent["worst_ratio"],
    )


@claim(
    "ewoo-runtime",
    work=HINT_PAPER,
    location="Proposition 2.2",
    title="EWOO runs in polynomial time",
    statement=r"The algorithm of Proposition 2.2 has a runtime polynomial in $d$.",
)
def runtime(results: Results) -> Finding:
    return Finding(
        unchecked="A cited result, which rests on a sampler with a proven mixing time. Ours has a measured error "
        "instead, and timings in a few dimensions cannot tell a polynomial."
    )


@claim(
    "hint-appendices",
    work=HINT_PAPER,
    location="Appendices A to D",
    title="The appendices",
    statement="The appendices hold related work, the doubling trick, extensions of Theorem 4.2, and deferred proofs.",
)
def appendices(results: Results) -> Finding:
    return Finding(
        unchecked="Our copy has none. What the main text says of them is checked, with constructions of our own for "
        "the doubling trick, the net and the lower bounds."
    )


@claim(
    "uniformly-convex-losses",
    work=HINT_PAPER,
    location="Section 6",
    title="Uniformly convex losses have the same rate",
    statement=r"Sridharan and Tewari obtain $O(T^{(q-2)/(q-1)})$ for $(C, q)$-uniformly convex losses.",
)
def convex_losses(results: Results) -> Finding:
    return Finding(unchecked="A cited result about another game, quoted without its algorithm or constants.")

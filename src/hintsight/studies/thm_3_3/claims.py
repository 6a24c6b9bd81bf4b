"""How Theorem 3.3 and the naive strategy's example are judged."""

import math

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import TRANSIENT, Check, Rate, at_most, bound_holds, growth, long_enough
from hintsight.audit.claims import HINT_PAPER, Finding, claim, table
from hintsight.audit.curves import RegretCurve
from hintsight.audit.slopes import fitted_slope
from hintsight.checker.evidence import unbroken
from hintsight.hints.theory.leader import leader_slope
from hintsight.hints.theory.mirror import Mirror
from hintsight.studies.thm_3_3.factors import factors
from hintsight.study import Record, Result, StudyResults
from hintsight.toolkit.limits import TOLERANCE, mirror_share, mirror_slope
from hintsight.toolkit.witnesses import worst_game

STANDARD_ERRORS = 6  # estimated from 16 islands, so they have Student's tails
NAIVE_SLOPE = (math.sqrt(5) - 1) / 2
ANSWERS = {"holds": "yes", "fails": "no", "undecided": "undecided"}
GAMES = {
    "mirror": "On the disc, the hint and the loss lean equally far to opposite sides, and swap in every round.",
    "narrow_mirror": "On the disc, the hint leans to one side and the loss further to the other, and they swap "
    "sides in every round.",
    "fixed_hint": "On the disc, the hint stays fixed, and the loss swings to either side of it.",
    "other_sets": "The hints swap sides in every round, and each loss is turned to hurt the learner most.",
    "by_dimension": "On the Euclidean ball, the hint and the loss lean to opposite sides, and swap in every round.",
    "by_curvature": r"On an $L_p$ ball, the loss swings to either side of a fixed hint.",
    "by_elongation": "On an ellipse, the loss swings to either side of a fixed hint.",
}


def mirror_rate(game: Result) -> Rate:
    return mirror_slope(
        Mirror(game.margin, game.margin), game.curve, f"mirror, α = {game.margin:g}", decisive=True
    )


def fixed_hint_rate(game: Result) -> Rate:
    """Under one hint EWOO ends by paying what Follow-the-Leader does."""
    series, theory = f"fixed hint, α = {game.margin:g}", leader_slope(game.margin)
    transient = TRANSIENT * Mirror(game.margin, game.margin).time_scale
    return Rate(series, fitted_slope(game.curve), theory, TOLERANCE * theory, transient=transient)


def sampler_gap(game: Result) -> float:
    """Between the sampled regret and the exact one, in units of their errors."""
    return abs(game.sampled.regret[-1] - game.exact.regret[-1]) / (
        game.sampled.error[-1] + game.exact.error[-1]
    )


@claim(
    "thm-3.3",
    work=HINT_PAPER,
    location="Theorem 3.3",
    covers=["Theorem 3.3", "Algorithm 1"],
    title="On a strongly convex set, Algorithm 1 has logarithmic regret",
    statement=r"Algorithm 1 has regret at most $\frac{d G R^2}{8 \alpha C r} (1 + \ln(T+1))$.",
    assumptions=[
        r"$K$ is symmetric and $(C, 2)$-uniformly convex, with $B_r \subseteq K \subseteq B_R$",
        r"$\|v_t\|_2 = 1$, $\|c_t\|_2 \leq G$ and $c_t \cdot v_t \geq \alpha \|c_t\|_2$",
        r"the inner learner is EWOO, with $\beta$ from Lemma 3.1",
    ],
    code=[
        "hintsight.hints.algorithm_one.AlgorithmOne",
        "hintsight.numerics.gibbs.ewoo.EWOO",
        "hintsight.hints.bounds.theorem_3_3",
    ],
    headline=True,
)
def theorem(results: StudyResults) -> Finding:
    margin, horizon = results.settings.margin, results.settings.horizon
    forced = [game.curve for game in (*results.mirror, *results.fixed_hint, results.narrow_mirror)]
    random = [run.with_hints for run in results.random_losses]
    varied = [game.curve for game in (*results.by_dimension, *results.by_curvature, *results.by_elongation)]
    varied += [game.curve for game in results.other_sets] + [game.sampled for game in results.sampled]
    held = [
        bound_holds("mirrors and fixed hint", forced),
        unbroken("games searched for", results.searched),
        bound_holds("other sets and losses", varied + random),
    ]
    worst_ratio, largest_gap = max(check.value for check in held), max(map(sampler_gap, results.sampled))

    slopes = {game.margin: mirror_rate(game) for game in results.mirror}
    shares = [
        mirror_share(Mirror(game.margin, game.margin), game.curve, f"mirror, α = {game.margin:g}")
        for game in results.mirror
    ]
    narrow = mirror_share(
        Mirror(margin, margin, hint_share=results.narrow_mirror.hint_share),
        results.narrow_mirror.curve,
        f"narrow mirror, α = {margin:g}",
    )
    in_dimension = [
        mirror_slope(Mirror(margin, margin, int(game.value)), game.curve, f"mirror, d = {game.value:g}")
        for game in results.by_dimension
    ]
    dependences = factors(results)
    random_slope = rates.linear_slope(random[0].rounds, np.array([curve.regret for curve in random]))
    return Finding(
        checks=[*held, long_enough(horizon)],
        controls=[
            bound_holds("naive strategy on its example", [results.naive_on_example]),
            bound_holds("learner and bound with the printed modulus", [results.printed_modulus]),
        ],
        premises=[at_most("sampler against exact integrals, in errors", largest_gap, STANDARD_ERRORS)],
        rates=[
            *slopes.values(),
            *shares,
            narrow,
            *map(fixed_hint_rate, results.fixed_hint),
            *in_dimension,
            *(rate for factor in dependences for rate in (factor.algorithm_one, factor.best)),
            growth(results.descent_on_mirror, "mirror, gradient descent", 0.5, 0.01),
            Rate("random losses", random_slope),
        ],
        constants={"G": 1, "alpha": margin} | vars(results.geometry),
        evidence={"mirror_slope": slopes[margin].fit.estimate, "bound_slope": 2 / margin},
        witness=worst_game(results, "searched", played=GAMES, reaching=worst_ratio),
    )


@claim(
    "naive-linear",
    work=HINT_PAPER,
    location="Section 3",
    title="Following the hint alone has linear regret",
    statement=r"On the disc, with $c_t = (1, 1/2)$ and $v_t = (0, 1)$, playing $-v_t$ has regret "
    r"$\frac{\sqrt{5}-1}{2} T$.",
    code=["hintsight.hints.baselines.Naive"],
)
def naive(results: StudyResults) -> Finding:
    game, learning = results.naive_on_example, results.learning_on_example

    def linear(name: str, curve: RegretCurve) -> Check:
        gap = abs(curve.regret / curve.rounds - NAIVE_SLOPE).max()
        return at_most(f"gap between regret/T and (√5-1)/2, {name}", gap, 1e-9)

    fit = rates.linear_slope(game.rounds, game.regret)
    return Finding(
        checks=[linear("naive strategy", game), long_enough(game.horizon)],
        controls=[linear("Algorithm 1", learning)],
        rates=[Rate("naive strategy", fit, NAIVE_SLOPE, 1e-9, decisive=True)],
    )


@table(
    "thm-3-3-factors",
    r"The exponent of each factor in the regret's slope in $\ln T$. The best learner is the exact minimax player, and "
    r"for $d$ surrogate descent, whose own bound is free of $d$. For Algorithm 1 in $d$, the slope at $d = 2$ is "
    r"taken off and the rest is fitted against $d - 2$.",
)
def factor_table(results: StudyResults) -> list[Record]:
    rows = []
    for factor in factors(results):
        ours, best = factor.algorithm_one, factor.best
        needed = best.within(ours.theory - best.tolerance, ours.theory + best.tolerance)
        rows.append(
            {
                "factor": f"${factor.symbol}$",
                "bound": ours.theory,
                "Algorithm 1": ours.fit.estimate,
                "best learner": best.fit.estimate,
                "attained by Algorithm 1": ANSWERS[ours.check.outcome],
                "needed by any": ANSWERS[needed.outcome],
            }
        )
    return rows


@table(
    "ewoo-sampler",
    "Algorithm 1's regret on the Euclidean ball from the particle sampler, and from the exact reduced integral.",
)
def sampler(results: StudyResults) -> list[Record]:
    return [
        {
            "adversary": game.adversary,
            "$d$": game.dimension,
            "$T$": game.exact.horizon,
            "exact": game.exact.regret[-1],
            "sampled": game.sampled.regret[-1],
            "standard error": game.sampled.error[-1],
        }
        for game in results.sampled
    ]

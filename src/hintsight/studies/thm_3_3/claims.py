"""How Theorem 3.3 and the naive strategy's example are judged."""

import math

from hintsight.audit import rates
from hintsight.audit.checks import Check, Rate, at_most, long_enough
from hintsight.audit.claims import (
    HINT_PAPER,
    Finding,
    Witness,
    claim,
    growth,
    stays_within_bound,
    table,
    worst_ratio,
)
from hintsight.numerics.arrays import Array
from hintsight.studies.thm_3_3.slopes import FACTORS, factor_rate, forced_rate, slope
from hintsight.study import Record, Records, Results

STANDARD_ERRORS = 6  # estimated from 16 islands, so they have Student's tails
TOO_SMALL = 5  # the search must break the bound divided by this
NAIVE_SLOPE = (math.sqrt(5) - 1) / 2
ANSWERS = {"holds": "yes", "fails": "no", "undecided": "undecided"}


def sampler_gaps(results: Results) -> Array:
    """The sampled regret less the exact one, in units of their errors."""
    runs = results["variations"].where(kind="sampled")
    gaps = runs.column("regret")[:, -1] - runs.column("exact")
    return gaps / (runs.column("error") + runs.column("exact_error"))


@claim(
    "thm-3.3",
    work=HINT_PAPER,
    location="Theorem 3.3",
    title="Algorithm 1 on strongly convex sets",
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
def theorem(results: Results) -> Finding:
    forced, varied, factors, searched = (results[k] for k in ("forced", "variations", "factors", "search"))
    played = Records(run for run in (*forced, *varied, *factors, *searched) if "beta" in run)
    main = forced.one(adversary="mirror", margin=results.settings.margin)
    margin, horizon, main_rate = main["margin"], int(main["rounds"][-1]), forced_rate(main, "")
    worst = max((*forced, *searched), key=lambda run: run["worst_ratio"])
    on_disc = [
        forced_rate(run, f"{run['adversary']}, α = {run['margin']:g}", run["adversary"] == "mirror")
        for run in forced
    ]
    mirrors = forced.where(adversary="mirror")
    by_dimension = factors.where(factor="d", best=False)
    in_dimension = [forced_rate(run, f"mirror, d = {run['d']}") for run in by_dimension]
    exponents = {(name, best): factor_rate(results, name, best) for name in FACTORS for best in (False, True)}
    benign, no_hint = varied.where(kind="benign"), varied.one(kind="no hint")
    benign_slope = rates.linear_slope(benign[0]["rounds"], benign.column("regret"))
    sampler_gap = abs(sampler_gaps(results)).max()
    return Finding(
        checks=[
            stays_within_bound("mirror and fixed hint", forced),
            stays_within_bound("adversaries searched for", searched),
            stays_within_bound("all runs", played),
            long_enough(horizon),
        ],
        controls=[
            stays_within_bound("naive strategy on its example", varied.where(kind="example, naive")),
            at_most(f"search against the bound divided by {TOO_SMALL}", TOO_SMALL * worst_ratio(searched), 1),
        ],
        premises=[at_most("sampler against exact integrals, in errors", sampler_gap, STANDARD_ERRORS)],
        rates=[
            *on_disc,
            *in_dimension,
            *exponents.values(),
            growth(no_hint, "mirror, gradient descent", 0.5, 0.01),
            Rate("benign", benign_slope),
        ],
        constants={"G": 1, "alpha": margin, "d": 2, "C": 1 / 8, "r": 1, "R": 1, "beta": main["beta"]},
        evidence={
            "horizon": horizon,
            "mirror_regret": main["regret"][-1],
            "mirror_slope": main_rate.fit.estimate,
            "mirror_slope_theory": main_rate.theory,
            "bound_slope": 2 / main["beta"],
            "bound_over_trivial": main["bound"][-1] / (2 * horizon),
            "largest_slope_gap_percent": max(
                100 * abs(rate.fit.estimate / rate.theory - 1) for rate in on_disc if rate.decisive
            ),
            "largest_share_of_bound_slope": max(slope(run).estimate * run["beta"] / 2 for run in mirrors),
            "no_hint_regret": no_hint["regret"][-1],
            "benign_runs": len(benign),
            "benign_regret_per_round": benign_slope.estimate,
            "search_ratio": worst_ratio(searched),
            "mirror_ratio": main["worst_ratio"],
            "slack": 1 / worst_ratio(played),
            "largest_dimension": by_dimension[-1]["d"],
            "slope_at_largest_dimension": in_dimension[-1].fit.estimate,
            "bound_slope_at_largest_dimension": by_dimension[-1]["d"] / main["beta"],
            "dimension_free_slope": slope(factors.where(factor="d", best=True)[-1]).estimate,
            "largest_relative_error": max(
                run["error"] / max(abs(run["regret"][-1]), 1) for run in (*forced, *benign, *searched)
            ),
            "largest_sampler_gap": sampler_gap,
        }
        | {
            f"{'minimax_' * best}exponent_in_{name}": rate.fit.estimate
            for (name, best), rate in exponents.items()
            if (name, best) != ("d", True)
        },
        worst_ratio=worst_ratio(played),
        witness=Witness(
            f"The worst periodic sequence on the disc: the {worst.get('adversary', 'one that the search found')}.",
            "replay",
            worst["case"],
            {name: worst[name] for name in ("worst_ratio", "worst_round")},
        ),
    )


@claim(
    "naive-linear",
    work=HINT_PAPER,
    location="Section 3",
    title="Following the hint alone has linear regret",
    statement=r"On the disc, with $c_t = (1, 1/2)$ and $v_t = (0, 1)$, playing $-v_t$ has regret "
    r"$\frac{\sqrt{5}-1}{2} T$.",
    code=["hintsight.hints.baselines.Naive"],
    erratum=r"Damage in our copy, not an error: it gives the best action's loss as $-T/2$, for $-\sqrt{5} T/2$.",
    headline=True,
)
def naive(results: Results) -> Finding:
    run, learning = (results["variations"].one(kind=kind) for kind in ("example, naive", "example"))

    def linear(name: str, game: Record) -> Check:
        gap = abs(game["regret"] / game["rounds"] - NAIVE_SLOPE).max()
        return at_most(f"gap between regret/T and (√5-1)/2, {name}", gap, 1e-9)

    fit = rates.linear_slope(run["rounds"], run["regret"])
    return Finding(
        checks=[linear("naive strategy", run), long_enough(run["rounds"][-1])],
        controls=[linear("Algorithm 1", learning)],
        rates=[Rate("naive strategy", fit, NAIVE_SLOPE, 1e-9, decisive=True)],
        evidence={
            "regret_per_round": run["regret"][-1] / run["rounds"][-1],
            "regret_over_bound": run["worst_ratio"],
            "algorithm_one_regret": learning["regret"][-1],
            "algorithm_one_rounds": learning["rounds"][-1],
        },
    )


@table(
    "thm-3-3-factors",
    r"The exponent of each factor in the regret's slope in $\ln T$. The best learner is the exact minimax player, and "
    r"for $d$ surrogate descent, whose own bound is free of $d$. For Algorithm 1 in $d$, the slope at $d = 2$ is "
    r"taken off and the rest is fitted against $d - 2$.",
)
def factor_table(results: Results) -> list[Record]:
    rows = []
    for name, (symbol, power) in FACTORS.items():
        ours, best = (factor_rate(results, name, best) for best in (False, True))
        rows.append(
            {
                "factor": f"${symbol}$",
                "bound": power,
                "Algorithm 1": ours.fit.estimate,
                "best learner": best.fit.estimate,
                "attained by Algorithm 1": ANSWERS[ours.check.outcome],
                "needed by any": ANSWERS[best.within(power - best.tolerance, power + best.tolerance).outcome],
            }
        )
    return rows


@table(
    "ewoo-sampler",
    "Algorithm 1's regret on the Euclidean ball from the particle sampler, and from the exact reduced integral.",
)
def sampler(results: Results) -> list[Record]:
    return [
        {
            "adversary": run["adversary"],
            "$d$": run["d"],
            "$T$": run["rounds"][-1],
            "exact": run["exact"],
            "sampled": run["regret"][-1],
            "standard error": run["error"],
        }
        for run in results["variations"].where(kind="sampled")
    ]

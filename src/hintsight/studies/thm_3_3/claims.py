"""How Theorem 3.3 and the naive strategy's example are judged."""

import math
from dataclasses import replace

import numpy as np

from hintsight import rates
from hintsight.arrays import Array
from hintsight.evidence import (
    HINT_PAPER,
    SHORTEST_DECISIVE_HORIZON,
    Check,
    Finding,
    Rate,
    Witness,
    at_least,
    at_most,
    claim,
    table,
)
from hintsight.study import Record, Records, Results

SLOPE_TOLERANCE = 0.01  # relative
DEPENDENCE_TOLERANCE = 0.1  # these fits are at finite horizons, so they keep lower-order terms
STANDARD_ERRORS = 6  # estimated from 16 islands, so they have Student's tails
TOO_SMALL = 10  # the search must break the bound divided by this
NAIVE_SLOPE = (math.sqrt(5) - 1) / 2


def mirror_slope(margin: float, dimension: float | Array) -> float | Array:
    """The limit of ΔR/Δln T on the ball, by Laplace's method at the rim.

    The depth costs 1/β and each direction along the rim (1-α)/(2β(1+α)), with β = α. The last term,
    sin²θ/(2cos θ), is what Follow-the-Leader pays on these losses.
    """
    tangential = (dimension - 1) * (1 - margin) / (2 * (1 + margin))
    return (1 + tangential) / margin + (1 - margin) / math.sqrt(8 * (1 + margin))


def slope(run: Record, series: str, theory: float = math.nan, decisive: bool = False) -> Rate:
    """The slope in ln T, with the quadrature's error added to its range."""
    fit, error = rates.log_slope(run["rounds"], run["regret"]), run.get("error", 0) / math.log(2)
    fit = replace(fit, low=fit.low - error, high=fit.high + error)
    return Rate(series, fit, theory, SLOPE_TOLERANCE * theory, decisive)


def slopes(runs: Records) -> Array:
    return np.array([slope(run, "").fit.estimate for run in runs])


def forced_rates(results: Results) -> list[Rate]:
    found = []
    for run in results["forced"]:
        margin, mirror = run["margin"], run["adversary"] == "mirror"
        theory = float(mirror_slope(margin, 2)) if mirror else (1 - margin**2) / (2 * margin)
        found.append(slope(run, f"{run['adversary']}, α = {margin:g}", theory, decisive=mirror))
    return found


def factor_curves(results: Results) -> dict[str, dict[str, tuple[Array, Array]]]:
    """Slopes against α and C under a fixed hint, without the factors s² and r that are not in question."""
    factors = results["factors"]
    fixed = Records(sorted(results["forced"].where(adversary="fixed hint"), key=lambda run: run["margin"]))
    curved = factors.where(kind="curvature")
    best_by_margin, best_by_curvature = (factors.where(kind=f"minimax, {k}") for k in ("margin", "curvature"))

    def per_spread(runs: Records, values: Array) -> tuple[Array, Array]:
        return runs.column("margin"), values / (1 - runs.column("margin") ** 2)

    def per_radius(runs: Records, values: Array) -> tuple[Array, Array]:
        return runs.column("C"), values / runs.column("r")

    return {
        "alpha": {
            "Algorithm 1": per_spread(fixed, slopes(fixed)),
            "minimax": per_spread(best_by_margin, best_by_margin.column("slope")),
        },
        "C": {
            "Algorithm 1": per_radius(curved, slopes(curved)),
            "minimax": per_radius(best_by_curvature, best_by_curvature.column("slope")),
        },
    }


def under_bound(name: str, runs: Records, divisor: float = 1) -> Check:
    """The worst regret/bound. Its error is the regret's, over the bound at its smallest."""
    ratios = divisor * runs.column("worst_ratio")
    errors = divisor * np.array([run.get("error", 0) / run["bound"][0] for run in runs])
    return at_most(name, ratios.max(), 1, (ratios + errors).max() - ratios.max())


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
        "hintsight.gibbs.ewoo.EWOO",
        "hintsight.hints.bounds.theorem_3_3",
    ],
    headline=True,
)
def theorem(results: Results) -> Finding:
    forced, varied, factors, searched = (results[k] for k in ("forced", "variations", "factors", "search"))
    played = Records(run for run in (*forced, *varied, *factors, *searched) if "beta" in run)
    main = forced.one(adversary="mirror", margin=results.settings.margin)
    margin, horizon = main["margin"], int(main["rounds"][-1])
    worst = max(searched, key=lambda run: run["worst_ratio"])
    on_disc = forced_rates(results)
    mirrors = [rate for rate in on_disc if rate.decisive]
    by_dimension, free = factors.where(kind="dimension"), factors.where(kind="dimension-free")
    in_dimension = [
        slope(run, f"mirror, d = {run['d']}", float(mirror_slope(margin, run["d"]))) for run in by_dimension
    ]
    exponents = {
        (name, learner): rates.dependence(name, *curve, horizon)
        for name, curves in factor_curves(results).items()
        for learner, curve in curves.items()
    }
    benign, no_hint = varied.where(kind="benign"), varied.one(kind="no hint")
    benign_slope = rates.linear_slope(benign[0]["rounds"], benign.column("regret"))
    relative_error = max(
        run["error"] / max(abs(run["regret"][-1]), 1) for run in (*forced, *benign, *searched)
    )
    worst_ratio = played.column("worst_ratio").max()
    return Finding(
        checks=[
            under_bound("regret/bound, mirror and fixed hint", forced),
            under_bound("regret/bound, adversaries searched for", searched),
            under_bound("regret/bound, all runs", played),
        ],
        controls=[
            under_bound("regret/bound, naive strategy on its example", varied.where(kind="example, naive")),
            under_bound(f"search against the bound divided by {TOO_SMALL}", searched, TOO_SMALL),
        ],
        premises=[
            at_least("rounds played", horizon, SHORTEST_DECISIVE_HORIZON),
            at_most(
                "sampler against exact integrals, in errors",
                abs(sampler_gaps(results)).max(),
                STANDARD_ERRORS,
            ),
        ],
        rates=[
            *on_disc,
            *in_dimension,
            *(Rate(f"fixed hint, {key[1]}", fit, -1, DEPENDENCE_TOLERANCE) for key, fit in exponents.items()),
            Rate("mirror, gradient descent", rates.exponent(no_hint["rounds"], no_hint["regret"]), 0.5, 0.01),
            Rate("benign", benign_slope),
        ],
        constants={"G": 1, "alpha": margin, "d": 2, "C": main["C"], "r": 1, "R": 1, "beta": main["beta"]},
        evidence={
            "horizon": horizon,
            "mirror_regret": main["regret"][-1],
            "mirror_slope": slope(main, "").fit.estimate,
            "mirror_slope_theory": float(mirror_slope(margin, 2)),
            "bound_slope": 2 / main["beta"],
            "bound_over_trivial": main["bound"][-1] / (2 * horizon),
            "largest_slope_gap_percent": max(
                100 * abs(rate.fit.estimate / rate.theory - 1) for rate in mirrors
            ),
            "no_hint_regret": no_hint["regret"][-1],
            "benign_regret_per_round": benign_slope.estimate,
            "search_ratio": worst["worst_ratio"],
            "slack": 1 / worst_ratio,
            "largest_dimension": by_dimension[-1]["d"],
            "slope_at_largest_dimension": in_dimension[-1].fit.estimate,
            "bound_slope_at_largest_dimension": by_dimension[-1]["d"] / main["beta"],
            "dimension_free_slope": slopes(free).max(),
            "largest_relative_error": relative_error,
            "largest_sampler_gap": abs(sampler_gaps(results)).max(),
        }
        | {
            f"{'minimax_' * (learner == 'minimax')}exponent_in_{name}": fit.estimate
            for (name, learner), fit in exponents.items()
        },
        worst_ratio=worst_ratio,
        witness=Witness(
            "The worst periodic sequence that the search found on the disc.",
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
    code=["hintsight.hints.learners.Naive"],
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
        checks=[linear("naive strategy", run)],
        controls=[linear("Algorithm 1", learning)],
        premises=[at_least("rounds played", run["rounds"][-1], SHORTEST_DECISIVE_HORIZON)],
        rates=[Rate("naive strategy", fit, NAIVE_SLOPE, 1e-9, decisive=True)],
        evidence={
            "regret_per_round": run["regret"][-1] / run["rounds"][-1],
            "regret_over_bound": run["worst_ratio"],
            "algorithm_one_regret": learning["regret"][-1],
            "algorithm_one_rounds": learning["rounds"][-1],
        },
    )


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

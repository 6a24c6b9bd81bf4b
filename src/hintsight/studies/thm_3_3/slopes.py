"""Algorithm 1's slopes in ln T, and their dependence on the factors of its bound."""

import math
from dataclasses import replace

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import Rate
from hintsight.numerics.arrays import Array
from hintsight.studies.thm_4_2.leader import TRANSIENT, leader_slope
from hintsight.study import Record, Records, Results

SLOPE_TOLERANCE = 0.01  # relative
DEPENDENCE_TOLERANCE = 0.1  # these fits are at finite horizons, so they keep lower-order terms
# Each factor's symbol, and its exponent in the bound.
FACTORS = {"d": ("d", 1), "alpha": (r"\alpha", -1), "C": ("C", -1), "radii": ("R^2/r", 1)}


def mirror_slope(margin: float, dimension: int, rate: float) -> float:
    """The limit of ΔR/Δln T on the ball, by Laplace's method at the rim. `rate` is the learner's β.

    The depth costs 1/β and each direction along the rim (1-α)/(2β(1+α)). The last term, sin²θ/(2cos θ), is
    what Follow-the-Leader pays on these losses.
    """
    tangential = (dimension - 1) * (1 - margin) / (2 * (1 + margin))
    return (1 + tangential) / rate + (1 - margin) / math.sqrt(8 * (1 + margin))


def slope(run: Record) -> rates.Fit:
    """The slope in ln T, with the quadrature's error added to its range."""
    fit, error = rates.log_slope(run["rounds"], run["regret"]), run.get("error", 0) / math.log(2)
    return replace(fit, low=fit.low - error, high=fit.high + error)


def forced_rate(run: Record, series: str, decisive: bool = False) -> Rate:
    """The slope on a Euclidean ball against the mirror or the fixed hint, beside its limit."""
    margin, dimension = run["margin"], run["d"]
    # Under one hint EWOO ends by paying what Follow-the-Leader does.
    theory, rate = leader_slope(margin), run["beta"]
    if run["adversary"] == "mirror":
        theory = mirror_slope(margin, dimension, rate)
    # For a small α the density is slow to reach the rim, and near 1 the mirror's two hints look like one.
    transient = TRANSIENT * dimension / (margin * rate * (1 - margin))
    return Rate(series, slope(run), theory, SLOPE_TOLERANCE * theory, decisive, transient)


def factor_runs(results: Results, name: str, best: bool) -> Records:
    """The games that vary one factor, played by Algorithm 1 or by the best learner."""
    if name != "alpha" or best:
        return results["factors"].where(factor=name, best=best)
    fixed = sorted(results["forced"].where(adversary="fixed hint"), key=lambda run: run["margin"])
    return Records(run | {"value": run["margin"], "scale": 1 - run["margin"] ** 2} for run in fixed)


def factor_slopes(runs: Records) -> tuple[Array, Array]:
    return runs.column("value"), np.array([slope(run).estimate / run.get("scale", 1) for run in runs])


def factor_rate(results: Results, name: str, best: bool) -> Rate:
    """The factor's exponent in the slope. It drifts as much as its least settled game."""
    runs, theory = factor_runs(results, name, best), FACTORS[name][1]
    values, slopes = factor_slopes(runs)
    fits, series = [slope(run) for run in runs], "fixed hint, " + ("minimax" if best else "Algorithm 1")
    if name == "d" and best:
        series, theory = "turning mirror, surrogate descent", 0
    elif name == "d":
        # The slope is affine in d, so a power law fits only what the dimensions past the plane add.
        plane = slope(results["forced"].one(adversary="mirror", margin=results.settings.margin))
        series, values, slopes = "mirror, Algorithm 1", values - 2, slopes - plane.estimate
    # The closer the values are, the more a slope's drift moves the exponent.
    spread = float(np.ptp(np.log(values))) if len(values) > 1 else 1.0
    fit = replace(
        rates.dependence(name, values, slopes, max((fit.t_max for fit in fits), default=0)),
        t_min=min((fit.t_min for fit in fits), default=0),
        drift=max((fit.drift / fit.estimate for fit in fits if fit.estimate > 0), default=0.0) / spread,
    )
    transient = max((TRANSIENT / run["beta"] ** 2 for run in runs if "beta" in run), default=0)
    return Rate(series, fit, theory, DEPENDENCE_TOLERANCE, transient=transient)

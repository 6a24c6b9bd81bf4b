"""Checks and fits that Hedge's claims share."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import SHORTEST_DECISIVE_HORIZON, Check, Rate, at_most
from hintsight.numerics.arrays import Array
from hintsight.study import Record

# Each is under half of what a missing or extra factor √(ln T) adds to the exponent at its horizon.
PLAYED_TOLERANCE, EVALUATED_TOLERANCE = 0.02, 0.005
LOG_POWER_TOLERANCE = 0.1  # for lower-order terms; the rival powers of ln T are ½ and 1
ACCURACY = 1e-6


def bound_holds(name: str, runs: Iterable[Record], key: str) -> Check:
    """`run[key]` holds pairs: the largest regret/bound of a game's rounds, and its error."""
    ratios, errors = np.vstack([run[key] for run in runs]).T
    return at_most(name, ratios.max(), 1, (ratios + errors).max() - ratios.max())


def play_matches_formula(runs: Iterable[Record]) -> Check:
    gaps = [
        (np.abs(run["regret"] - run["evaluated"]["regret"][: len(run["rounds"])]) + run["error"])
        / run["regret"]
        for run in runs
        if "evaluated" in run
    ]
    return at_most("played less evaluated regret, relative", np.concatenate(gaps).max(), ACCURACY)


def root_log_growth(curve: Record, series: str, tolerance: float, decisive: bool = False) -> Rate:
    """The exponent of regret/√(ln T), which is ½ for √(T ln T). The family is that of the regret itself."""
    rounds, regret = curve["rounds"], curve["regret"]
    fit = rates.exponent(rounds, regret / np.sqrt(np.log(np.maximum(rounds, 2))))
    return Rate(
        f"{series}, over √ln T", replace(fit, family=rates.family(rounds, regret)), 0.5, tolerance, decisive
    )


def forced_rates(runs: Iterable[Record]) -> list[Rate]:
    """The bound is O(√(T log T)) at its best rate, so the tuned games decide. Large n settles late."""
    found = []
    for run in runs:
        name, tuned = f"{run['shape']}, n = {run['dimension']}, {run['schedule']}", run["schedule"] == "tuned"
        found.append(
            root_log_growth(run, f"{name}, played", PLAYED_TOLERANCE, tuned and run["dimension"] <= 2)
        )
        if "evaluated" in run:
            found.append(root_log_growth(run["evaluated"], f"{name}, evaluated", EVALUATED_TOLERANCE, tuned))
    return found


def beats_trivial(runs: Iterable[Record], key: str) -> Check:
    return at_most("bound over the trivial MT", max(run[key][-1] / run["rounds"][-1] for run in runs), 1)


def log_power(rounds: Array, regret: Array) -> rates.Fit:
    """p in R ~ √T·(ln T)^p, from how the slope of R/√T in ln T changes over the last doublings."""
    rounds, regret = rounds[-rates.WINDOWS - 2 :], regret[-rates.WINDOWS - 2 :]
    logs, estimates = np.log(rounds), np.full(1, math.nan)
    slopes = np.diff(regret / np.sqrt(rounds)) / np.diff(logs)
    if len(slopes) > rates.WINDOWS and (slopes > 0).all():
        estimates = 1 + np.diff(np.log(slopes)) / np.diff(np.log(logs[1:] + logs[:-1]))
    low, high, window = estimates.min(), estimates.max(), (int(rounds[0]), int(rounds[-1]))
    return rates.Fit("log_power", estimates[-1], low, high, "drift", *window, high - low)


def at_most_root_log(name: str, fit: rates.Fit) -> Check:
    check = at_most(f"power of ln T, {name}", fit.estimate, 0.5 + LOG_POWER_TOLERANCE, fit.drift)
    return check.only_if(fit.t_min >= SHORTEST_DECISIVE_HORIZON, "the horizon is too short")

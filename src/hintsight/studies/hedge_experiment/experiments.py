"""Hedge on the S shape against random convex quadratics, as in Section 6 of the full paper."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.continuum.adversaries import random_quadratics
from hintsight.continuum.bounds import final_bound, power_rate_bound, theorem_2_bound
from hintsight.continuum.game import Outcome, Setting, play
from hintsight.continuum.hedge import Hedge, power, tuned
from hintsight.continuum.losses.quadratic import Quadratic
from hintsight.geometry.domains import s_shape
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.studies.hedge_experiment.theorems import any_prior, island_game, printed_rates
from hintsight.study import Record

LOSS_BOUND, LIPSCHITZ, SCALE = 10.0, 5.0, 0.25
DECAYS, TUNED_FOR, LARGE_RATE = (0.15, 0.3), (10_000, 1500), 0.2
SHOWN_ACTIONS = 25
FIT_SHARE = 0.1  # the slopes are fitted on the last tenth of the rounds


def _losses(horizon: int, seed: int, sequence: int) -> Quadratic:
    rng = generator(seed, "random quadratics", sequence)
    return random_quadratics(s_shape(), horizon, rng, LOSS_BOUND, LIPSCHITZ)


def _slope(rounds: Array, curve: Array, error: Array | float = 0.0) -> Array:
    """The least-squares slope of ln(curve/t) against ln t, and how far the curve's error could move it."""
    centred = np.log(rounds) - np.log(rounds).mean()
    weights = centred / (centred @ centred)
    return np.array([weights @ np.log(curve / rounds), np.abs(weights) @ (error / curve)])


def _window(horizon: int) -> Array:
    return np.arange(horizon - round(FIT_SHARE * horizon), horizon) + 1


def _play(hedge: Hedge, losses: Quadratic, **sampling: Any) -> Outcome:
    return play(s_shape(), hedge, losses, loss_bound=LOSS_BOUND, lipschitz=LIPSCHITZ, **sampling)


def slopes(horizon: int, sequences: list[int], seed: int) -> Iterator[Record]:
    """Table 2's first column, for each sequence of losses."""
    rounds = _window(horizon)
    for sequence, decay in product(sequences, DECAYS):
        outcome = _play(Hedge(power(SCALE, decay)), _losses(horizon, seed, sequence))
        slope, slope_error = _slope(rounds, outcome.regret[rounds - 1], outcome.error[rounds - 1])
        yield {
            "decay": decay,
            "window": rounds[[0, -1]],
            "slope": slope,
            "slope_error": slope_error,
            "regret": outcome.regret[-1],
            "error": outcome.error[-1],
            "ratio": outcome.worst_ratio(),
        }


def _bound_slopes(horizon: int) -> Iterator[Record]:
    """Table 2's other columns, and what equation (10) gives as printed."""
    setting, rounds = Setting(s_shape(), horizon, LOSS_BOUND, LIPSCHITZ), _window(horizon)
    for decay in DECAYS:
        rates, far = Hedge(power(SCALE, decay)).rates(setting, np.arange(1, horizon + 2)), 1e100 * rounds
        yield {
            "decay": decay,
            "bound": _slope(rounds, final_bound(setting, rates)[rounds - 1])[0],
            "printed": _slope(rounds, theorem_2_bound(setting, SCALE, decay, rounds))[0],
            "limit": _slope(far, power_rate_bound(setting, SCALE, decay, far))[0],
            "D": setting.domain.diameter,
            "v": setting.domain.fatness,
        }


def _sampled(horizon: int, runs: int, seed: int) -> Iterator[Record]:
    """Figure 3: one sequence of losses, and for each rate many runs of sampled actions."""
    losses, saved = _losses(horizon, seed, 0), checkpoints(horizon)
    best = [tuned(Setting(s_shape(), target, LOSS_BOUND, LIPSCHITZ), np.ones(1))[0] for target in TUNED_FOR]
    schedules = [(rate, 0.0) for rate in (*best, LARGE_RATE)] + [(SCALE, decay) for decay in DECAYS]
    for index, (scale, decay) in enumerate(schedules):
        outcome = _play(
            Hedge(power(scale, decay)), losses, runs=runs, rng=generator(seed, "sampled actions", index)
        )
        assert outcome.bound is not None
        yield {
            "scale": scale,
            "decay": decay,
            "rounds": saved,
            "regret": outcome.regret[saved - 1],
            "bound": outcome.bound[saved - 1],
            "ratio": outcome.worst_ratio(),
            "realised": outcome.realised.T,
        }


def _densities(horizon: int, seed: int) -> Iterator[Record]:
    """The density after each checkpoint, as its exponent's terms, with the best point and some draws."""
    setting, saved = Setting(s_shape(), horizon, LOSS_BOUND, LIPSCHITZ), checkpoints(horizon)
    totals = _losses(horizon, seed, 0).cumulative()[saved - 1]
    played = Hedge(power(SCALE, DECAYS[-1])).densities(setting, saved + 1, totals)
    assert isinstance(played.exponents, Quadratic)
    yield {
        "rounds": saved,
        "hessians": played.exponents.hessians,
        "linear": played.exponents.linear,
        "best_points": totals.minimum(setting.domain).point,
        "actions": played.sample(generator(seed, "shown actions"), SHOWN_ACTIONS),
    }


def illustrations(horizon: int, runs: int, seed: int, rising_rates: Record) -> Iterator[Record]:
    """All that needs at most one sequence of losses; `kind` says which."""
    parts = {
        "bounds": _bound_slopes(horizon),
        "sampled": _sampled(horizon, runs, seed),
        "densities": _densities(horizon, seed),
        "any prior": any_prior(horizon),
        "printed rates": printed_rates(horizon),
        "rising rates": iter(island_game(**rising_rates)),
    }
    return ({"kind": kind} | record for kind, records in parts.items() for record in records)

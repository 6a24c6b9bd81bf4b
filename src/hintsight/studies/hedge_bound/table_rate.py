"""The experiments on the rate in the table: zero losses on [0, 1], and then the slope ℓ(s) = s."""

import math

import numpy as np

from hintsight.audit.curves import RegretCurve, evaluated
from hintsight.audit.ladders import EVALUATED_HORIZON, across, doublings
from hintsight.continuum import adversaries, closed_forms
from hintsight.continuum.game import Setting
from hintsight.continuum.hedge import Hedge, Schedule, anytime, power
from hintsight.geometry.domains import unit_cube
from hintsight.studies.hedge_bound.games import held_to_bounds, smooth_rates
from hintsight.studies.hedge_bound.results import Ladder, LateSlopeGame

TABLES_RATE, SLOWER_RATE = power(1, 0.5), power(1, 0.6)
LATE = 9  # tenths of the rounds are quiet


def _played(schedule: Schedule, rounds: int, quiet_tenths: int) -> RegretCurve:
    quiet = rounds * quiet_tenths // 10
    _, paper = held_to_bounds(
        Hedge(schedule),
        Setting(unit_cube(1), rounds, 1, 1),
        lambda rows: adversaries.late_slope(1, rows.stop - rows.start, quiet - rows.start),
    )
    return paper


def _formula(schedule: Schedule, horizon: int, quiet_tenths: int) -> RegretCurve:
    horizons, rates = (
        doublings(horizon, EVALUATED_HORIZON),
        smooth_rates(schedule, Setting(unit_cube(1), 1, 1, 1)),
    )
    regrets = [closed_forms.late_slope_regret(t, t * quiet_tenths // 10, rates) for t in horizons]
    return evaluated(np.array(horizons), *np.transpose(regrets))


def _ladder(schedule: Schedule, horizon: int, quiet_tenths: int) -> Ladder:
    games = [_played(schedule, rounds, quiet_tenths) for rounds in doublings(horizon)]
    return Ladder(across(games), _formula(schedule, horizon, quiet_tenths))


def late_slope(horizon: int) -> Ladder:
    return _ladder(TABLES_RATE, horizon, LATE)


def fixed_slope(horizon: int) -> Ladder:
    return _ladder(TABLES_RATE, horizon, 0)


def late_slope_at_theorems_rate(horizon: int) -> Ladder:
    return _ladder(anytime, horizon, LATE)


def late_slope_at_slower_rate(horizon: int) -> RegretCurve:
    return _formula(SLOWER_RATE, horizon, LATE)


def late_slope_floor(horizon: int) -> RegretCurve:
    horizons = doublings(horizon, EVALUATED_HORIZON)
    floors = [closed_forms.late_slope_floor(rounds, rounds * LATE // 10) for rounds in horizons]
    return evaluated(np.array(horizons), np.array(floors))


def late_slope_game(rounds: int) -> LateSlopeGame:
    """One game of `late_slope`, as a witness."""
    regret = float(_played(TABLES_RATE, rounds, LATE).regret[-1])
    return LateSlopeGame(rounds, regret, regret / math.sqrt(rounds * math.log(rounds)))

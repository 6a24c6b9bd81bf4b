"""The games for the full paper's Lemma 2, Corollary 1, Theorems 1 and 2, and Remark 1."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.checker.continuum import check
from hintsight.continuum import adversaries, bounds
from hintsight.continuum.game import Outcome, Setting, play
from hintsight.continuum.hedge import Hedge, power, tuned
from hintsight.continuum.losses.quadratic import Quadratic
from hintsight.continuum.losses.ramps import Ramp, Ramps, ramps
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Domain, box, unit_cube
from hintsight.geometry.horn import Horn
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.study import Result, experiment
from hintsight.toolkit.continuum_games import LINE, rates_of

TILT = 20  # the prior is ∝ exp(TILT·s), and so favours the worst point
DEPTHS = np.geomspace(1e-4, 1, 200)  # Lemma 2's set is the part of the domain with s₁ ≤ one of these
DECAYS = (0.2, 0.3, 0.5, 0.75)
ISLAND_SHARE = 1e-12
SWING = 8


def _against_lemma_2(hedge: Hedge, outcome: Outcome, diameters: Array, log_masses: Array) -> RegretCurve:
    rates = rates_of(hedge, outcome.setting)
    return outcome.curve(bounds.any_prior_bound(outcome.setting, rates, diameters, log_masses))


def _towards_tip(hedge: Hedge, horizon: int) -> Outcome:
    return play(Horn(), hedge, adversaries.late_slope(2, horizon), loss_bound=1, lipschitz=1)


def _alternating(hedge: Hedge, horizon: int) -> Outcome:
    losses = adversaries.centred_slopes(np.outer(np.resize([1.0, -1.0], horizon), [1, 0]))
    return play(Horn(), hedge, losses, loss_bound=1, lipschitz=1)


@experiment(horizon="side_horizon")
def misleading_prior(horizon: int) -> Result:
    """Does Lemma 2 hold if the prior favours the worst point?"""
    hedge = Hedge(power(1, 0.5), lambda points: TILT * points[:, 0], prior_width=np.inf)
    outcome = play(LINE, hedge, adversaries.late_slope(1, horizon), loss_bound=1, lipschitz=1)
    return Result(
        curve=_against_lemma_2(hedge, outcome, DEPTHS, np.log(np.expm1(TILT * DEPTHS) / np.expm1(TILT))),
        as_if_uniform=_against_lemma_2(hedge, outcome, DEPTHS, np.log(DEPTHS)),
    )


@experiment(horizon="side_horizon")
def tips_of_the_horn(horizon: int) -> RegretCurve:
    """Does Lemma 2 hold on a set that is not fat?"""
    hedge = Hedge(power(1, 0.5))
    return _against_lemma_2(hedge, _towards_tip(hedge, horizon), *Horn().tips(DEPTHS))


@experiment(horizon="side_horizon")
def falling_rates(horizon: int) -> Result:
    """Is the regret on the horn sublinear, at rates that meet Corollary 1's conditions?

    η = t^(−1/3). The tip of depth t^(−1/3) has an entropy of about 2t^(1/3), which is o(tη).
    """
    hedge = Hedge(power(1, 1 / 3))
    return Result(
        alternating=_alternating(hedge, horizon).curve(), towards_tip=_towards_tip(hedge, horizon).curve()
    )


@experiment(horizon="side_horizon")
def rates_without_decay(horizon: int) -> RegretCurve:
    """Control: is it sublinear if the rates' sum is not o(t)?"""
    return _alternating(Hedge(1.0), horizon).curve()


@experiment(horizon="side_horizon")
def rates_that_fall_too_fast(horizon: int) -> RegretCurve:
    """Control: is it sublinear if tη stays bounded?"""
    return _towards_tip(Hedge(power(1, 1)), horizon).curve()


@experiment(rounds=32_768)
def swinging_rates(rounds: int) -> RegretCurve:
    """Is the regret sublinear at rates that meet those conditions, but rise every other round?

    The slopes alternate, and drift so that they add up to about √t/2. The bound is Theorem 3's at d = 1/t.
    """
    t = np.arange(1, rounds + 1)
    slopes = (np.resize([1.0, -1.0], rounds) + np.sqrt(t) - np.sqrt(t - 1)) / 2
    hedge = Hedge(lambda _, t: np.where(t % 2, 1, SWING) / np.sqrt(t))
    outcome = play(LINE, hedge, adversaries.centred_slopes(slopes[:, None]), loss_bound=1, lipschitz=1)
    rates = hedge.rates(outcome.setting, t)
    return outcome.curve(np.cumsum(rates) / 2 + 1 + np.log(t) / rates)


def _printed_rates(scale: float, decay: float, rounds: Array) -> Array:
    rounds = np.maximum(rounds, 2)  # the formula gives η₁ = 0, but round 1 plays the prior at any rate
    return scale * rounds**-decay * np.sqrt(np.log(rounds))


def _printed_bound(setting: Setting, scale: float, decay: float) -> Array:
    """Equation (10) divides by zero in round 1, which is held to the bound of round 2."""
    return bounds.theorem_2_bound(setting, scale, decay, np.maximum(np.arange(1, setting.horizon + 1), 2))


def _at_printed_rates(
    domain: Domain, losses: Losses, scale: float, decay: float, factor: float = 1
) -> RegretCurve:
    """The learner plays `factor` times the rates of the bound."""
    outcome = play(domain, Hedge(lambda _, t: _printed_rates(factor * scale, decay, t)), losses, loss_bound=1)
    return outcome.curve(_printed_bound(outcome.setting, scale, decay))


@experiment("funnels")
def funnel_at_printed_rates(steepness: int, scale: str, decay: str, rounds: int) -> RegretCurve:
    """Do Theorems 1 and 2 hold on an interval while their rates rise?"""
    losses = adversaries.fixed_funnel(rounds, steepness)
    return _at_printed_rates(LINE, losses, float(Fraction(scale)), float(Fraction(decay)))


@experiment("island")
def island_at_printed_rates(digits: int, scale: str, decay: str, rounds: int) -> RegretCurve:
    """Does Theorem 2 hold on a set with a tiny island?"""
    domain, losses = adversaries.island(1, 10.0**-digits), adversaries.favour_island(rounds)
    return _at_printed_rates(domain, losses, float(Fraction(scale)), float(Fraction(decay)))


def _ending_at(
    domain: Domain, losses: Losses, decay: float, last_rate: float, factor: float = 1
) -> RegretCurve:
    """θ is such that the bound's rates end at `last_rate`."""
    scale = last_rate / _printed_rates(1, decay, np.array([len(losses)]))[0]
    return _at_printed_rates(domain, losses, scale, decay, factor)


def _alternation(horizon: int, decay: float, factor: float = 1) -> RegretCurve:
    """At so large a rate, the bound is mostly its sum of rates, which alternating losses force."""
    return _ending_at(unit_cube(2), adversaries.alternate_then_funnel(horizon), decay, 0.5, factor)


def _island(horizon: int, decay: float, factor: float = 1) -> RegretCurve:
    """At this rate, the island is found late in the game."""
    domain, rate = adversaries.island(1, ISLAND_SHARE), -2 * np.log(ISLAND_SHARE) / horizon
    return _ending_at(domain, adversaries.favour_island(horizon), decay, rate, factor)


@experiment(horizon="side_horizon")
def large_decays(horizon: int) -> Iterator[RegretCurve]:
    """Do the theorems hold as printed for α ≥ 1/5?

    Each α meets alternating losses, and both kinds of game that break the theorems at small α.
    """
    funnel = adversaries.fixed_funnel(horizon, np.sqrt(horizon))
    for decay in DECAYS:
        yield _alternation(horizon, decay)
        yield _island(horizon, decay)
        yield _ending_at(LINE, funnel, decay, horizon**-0.5)


@experiment(horizon="side_horizon")
def large_decay_searched(horizon: int, seed: int) -> Answer:
    """Can the checker break them? At the least α that is proved, the rates rise for longest."""
    scale, decay = 0.2, DECAYS[0]
    return check(
        Hedge(lambda _, rounds: _printed_rates(scale, decay, rounds)),
        lambda game: _printed_bound(game, scale, decay),
        LINE,
        horizon=horizon,
        budget=200_000,
        seed=seed,
    )


@experiment(horizon="side_horizon")
def large_decay_mistuned(horizon: int) -> Result:
    """Control: does their bound notice a learner that plays other rates?"""
    return Result(
        hasty=_alternation(horizon, DECAYS[0], factor=4), slow=_island(horizon, DECAYS[0], factor=1 / 4)
    )


def in_chart(losses: Quadratic, corner: float) -> Ramps:
    """Affine losses on the curve from (0, 0) by (1, 0) to (1, 1), in a chart on [0, 2] that turns at `corner`."""
    slopes = losses.linear / [corner, 2 - corner]
    return ramps([Ramp(0, 0, corner), Ramp(0, corner, 2)], slopes, losses(np.zeros((1, 2)))[:, 0])


def _through_chart(losses: Quadratic, corner: float) -> RegretCurve:
    """Hedge's game there, held to the bound for a chart of unit speed, which has `corner` = 1."""
    outcome = play(box(0, 2), Hedge(tuned), in_chart(losses, corner), loss_bound=1)
    return outcome.curve(Hedge(tuned).bound(Setting(box(0, 2), len(losses), 1, 1)))


@experiment(horizon="side_horizon")
def on_a_curve(horizon: int, seed: int) -> Iterator[RegretCurve]:
    """Can Hedge play on a curve in the plane, through a chart?"""
    random = adversaries.random_affine(unit_cube(2), horizon, generator(seed, "on a curve"))
    for losses in (adversaries.late_slope(2, horizon), adversaries.alternate_then_slope(2, horizon), random):
        yield _through_chart(losses, 1)


@experiment(horizon="side_horizon")
def through_a_steep_chart(horizon: int) -> RegretCurve:
    """Control: will any chart do?"""
    return _through_chart(adversaries.late_slope(2, horizon), 1e-6)

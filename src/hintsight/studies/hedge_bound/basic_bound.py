"""The experiments on the basic bound, which compares Hedge with a density and not with a point."""

from collections.abc import Iterator

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.audit.curves import played
from hintsight.continuum import adversaries, bounds
from hintsight.continuum.closed_forms import alternate_then_funnel_soft_minima
from hintsight.continuum.game import play
from hintsight.continuum.hedge import Hedge, HedgeDensities, anytime, tuned
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Boxes, box, l_shape, unit_cube
from hintsight.numerics.seeds import generator
from hintsight.study import Result, experiment
from hintsight.toolkit.continuum_games import rates_of


def _against_every_density(hedge: Hedge, declared: Hedge, horizon: int) -> Result:
    """The largest R(x) − ψ(x)/η of any density x, which the sum of the `declared` rates must cover."""
    losses = adversaries.alternate_then_funnel(horizon)
    outcome = play(unit_cube(2), hedge, losses, loss_bound=1, lipschitz=adversaries.STEEPNESS)
    rates, paid = rates_of(declared, outcome.setting), np.cumsum(outcome.incurred)
    poster, paper = (paid - alternate_then_funnel_soft_minima(2, used) for used in (rates[1:], rates[:-1]))
    return Result(
        poster=played(poster, outcome.error, bounds.poster_basic_bound(1, rates, 0)),
        paper=played(paper, outcome.error, bounds.paper_basic_bound(1, rates, 0)),
    )


@experiment(horizon="side_horizon")
def every_density(horizon: int) -> list[Result]:
    """Does the basic bound hold against all densities at once?"""
    return [_against_every_density(hedge, hedge, horizon) for hedge in (Hedge(anytime), Hedge(tuned))]


@experiment(horizon="short_horizon")
def every_density_at_twice_the_rate(horizon: int) -> Result:
    """Control: does it notice a learner that doubles its rate?"""
    hasty = Hedge(lambda setting, rounds: 2 * tuned(setting, rounds))
    return _against_every_density(hasty, Hedge(tuned), horizon)


def _steps(domain: Boxes, hedge: Hedge, losses: Losses) -> Iterator[Result]:
    """At each checkpoint, the share of its limit that each step takes for the best point's part shrunk by 1/t."""
    outcome = play(domain, hedge, losses, loss_bound=1)
    setting, totals, paid = outcome.setting, losses.cumulative(), np.cumsum(outcome.incurred)
    rates = rates_of(hedge, setting)
    for t in checkpoints(setting.horizon)[1:]:
        total = totals[t - 1 : t]
        _, (best,), (point,) = total.minimum(domain)
        shrunk = bounds.shrunken_part(domain, point, 1 / t)
        (mean,), _ = HedgeDensities(shrunk, total.scaled(0)).expect(total)
        entropy = np.log(domain.volume / shrunk.volume)
        yield Result(
            entropy=float(entropy / bounds.complexity(setting, t)),
            extra_loss=(mean - best) / (setting.lipschitz * t * shrunk.diameter),
            diameter=t * shrunk.diameter / domain.diameter,
            regret=(paid[t - 1] - mean) / bounds.paper_basic_bound(1, rates[: t + 1], entropy)[-1],
        )


@experiment(horizon="side_horizon")
def proof_steps(horizon: int, seed: int) -> Iterator[Result]:
    """Does each step from the basic to the final bound hold?

    Two games are against the funnel, and one is on an L shape.
    """
    funnel = adversaries.alternate_then_funnel(horizon)
    slopes = adversaries.random_affine(l_shape(), horizon, generator(seed, "random affine", 0))
    for domain, schedule, losses in (
        (unit_cube(2), anytime, funnel),
        (unit_cube(2), tuned, funnel),
        (l_shape(), anytime, slopes),
    ):
        yield from _steps(domain, Hedge(schedule), losses)


@experiment(length=10, rate=0.1, rounds=100)
def long_line(length: int, rate: float, rounds: int) -> Result:
    """Control: does the basic bound fail on a set whose measure is not 1?

    All losses are zero. Against Lebesgue's measure, the uniform density has the entropy −ln(length).
    """
    hedge, zeros = Hedge(rate), adversaries.late_slope(1, rounds, quiet_rounds=rounds)
    outcome = play(box(0, length), hedge, zeros, loss_bound=1)
    bound = bounds.poster_basic_bound(1, rates_of(hedge, outcome.setting), -np.log(length))
    return Result(regret=outcome.regret[-1], error=outcome.error[-1], bound=bound[-1])


@experiment(rate=1e-6, rounds=1000)
def large_last_rate(rate: float, rounds: int) -> Result:
    """Control: does the basic bound fail if the last rate rises?

    ℓ(s) = s, with η_(T+1) = 1. The rival is uniform on [0, 1/T]: it pays ½ in all, and has the entropy ln T.
    """
    hedge = Hedge(lambda _, t: np.where(t > rounds, 1, rate))
    outcome = play(unit_cube(1), hedge, adversaries.late_slope(1, rounds), loss_bound=1)
    bound = bounds.poster_basic_bound(1, rates_of(hedge, outcome.setting), np.log(rounds))
    return Result(regret=outcome.regret[-1] - 0.5, error=outcome.error[-1], bound=bound[-1])

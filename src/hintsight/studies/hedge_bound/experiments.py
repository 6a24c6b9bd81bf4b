"""Hedge against the adversaries that force each term of its final bound, and against random losses."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from hintsight.audit.curves import RegretCurve, evaluated, played
from hintsight.checker.answer import Answer
from hintsight.checker.continuum import PlayedGame, check
from hintsight.continuum import adversaries, bounds, closed_forms
from hintsight.continuum.game import Setting, play
from hintsight.continuum.hedge import Hedge, Schedule, anytime, tuned
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Boxes, box, l_shape, unit_cube
from hintsight.geometry.horn import Horn
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.studies.hedge_bound.games import held_to_bounds, smooth_rates
from hintsight.study import Result, experiment
from hintsight.toolkit.continuum_games import rates_of
from hintsight.toolkit.ladders import across, doublings, far_horizons

SCHEDULES: dict[str, Schedule] = {"anytime": anytime, "tuned": tuned}
SHAPES: dict[str, Callable[[int], Boxes]] = {"cube": unit_cube, "L shape": l_shape}
ISLAND_SHARES = (0.5, 1e-1, 1e-2, 1e-4, 1e-6, 1e-9, 1e-12)
ISLAND_RATE, ISLAND_ROUNDS = 0.05, 2000  # long enough to find the smallest island
HASTY = Hedge(lambda setting, rounds: 4 * tuned(setting, rounds))
BUDGET = 40_000  # of a search: about thirty games
PLAYED_ON_HORN = 1024  # rounds; they need quadrature, so a formula takes over


def _funnel_game(domain: Boxes, hedge: Hedge, rounds: int) -> list[RegretCurve]:
    setting = Setting(domain, rounds, 1, adversaries.STEEPNESS)
    losses_of = partial(adversaries.alternate_then_funnel, rounds)
    return held_to_bounds(hedge, setting, losses_of, bounds.tuned_bound(setting))


def _funnel_formula(cube: Boxes, schedule: Schedule, horizon: int) -> RegretCurve:
    horizons, rows = far_horizons(horizon), []
    for rounds in horizons.tolist():
        setting = Setting(cube, rounds, 1, adversaries.STEEPNESS)
        rates = smooth_rates(schedule, setting)
        regret, error = closed_forms.alternate_then_funnel_regret(cube.dimension, rounds, rates)
        rows.append((regret, error, bounds.tuned_bound(setting)))
    return evaluated(horizons, *np.transpose(rows))


@experiment("funnel_games", seconds=1e-5, per=["horizon", "dimensions"])
def funnels(shape: str, schedule: str, dimensions: list[int], horizon: int) -> Iterator[Result]:
    """Does the final bound hold against the adversary that forces both of its terms?

    Each point of a curve is a game of its own. It is held to the `poster`'s bound, the full `paper`'s, and that for
    the `tuned` rate. On a cube, the `formula` goes on far beyond the games.
    """
    for dimension in dimensions:
        domain, rate = SHAPES[shape](dimension), SCHEDULES[schedule]
        games = [_funnel_game(domain, Hedge(rate), rounds) for rounds in doublings(horizon)]
        poster, paper, at_best_rate = map(across, zip(*games, strict=True))
        formula = _funnel_formula(domain, rate, horizon) if shape == "cube" else None
        yield Result(
            poster=poster,
            paper=paper,
            shape=shape,
            dimension=dimension,
            schedule=schedule,
            tuned=at_best_rate,
            formula=formula,
        )


@experiment(horizon="side_horizon")
def mistuned(horizon: int) -> RegretCurve:
    """Control: does the tuned bound notice a rate that is four times too large?"""
    *_, at_best_rate = _funnel_game(unit_cube(2), HASTY, horizon)
    return at_best_rate


@experiment(horizon="searched_horizon")
def searched(horizon: int, seed: int) -> Iterator[Answer]:
    """Can the checker break the final bound?

    It attacks the full paper's form, which is Hedge's own bound, on convex sets and on one that is only fat.
    """
    for domain, schedule in ((unit_cube(1), anytime), (unit_cube(2), tuned), (l_shape(), anytime)):
        yield check(Hedge(schedule), None, domain, horizon=horizon, budget=BUDGET, seed=seed)


def _tuned_bound(game: PlayedGame) -> Array:
    return np.full(game.horizon, bounds.tuned_bound(game))


@experiment(horizon="searched_horizon")
def searched_tuned(horizon: int, seed: int) -> Answer:
    """Can the checker break the tuned bound?"""
    return check(Hedge(tuned), _tuned_bound, unit_cube(2), horizon=horizon, budget=BUDGET, seed=seed)


@experiment(horizon="searched_horizon")
def searched_mistuned(horizon: int, seed: int) -> Answer:
    """Control: does the checker catch a rate that is four times too large?"""
    return check(HASTY, _tuned_bound, unit_cube(2), horizon=horizon, budget=BUDGET, seed=seed)


@experiment("random_games", seconds=1.5e-6, per=["horizon", "runs"])
def random_slopes(shape: str, horizon: int, runs: list[int], seed: int) -> Iterator[Result]:
    """How much of the bound do random losses take? They are affine, and the same for both shapes."""
    domain = SHAPES[shape](2)

    def losses_of(rng: np.random.Generator, rows: slice) -> Losses:
        return adversaries.random_affine(domain, rows.stop - rows.start, rng)

    for run in runs:
        losses = partial(losses_of, generator(seed, "random affine", run))
        poster, paper = held_to_bounds(Hedge(anytime), Setting(domain, horizon, 1, 1), losses)
        yield Result(poster=poster, paper=paper, shape=shape)


@experiment
def islands() -> Iterator[Result]:
    """Is the term ln(1/v) needed? The best points form a component with a small share of the volume."""
    hedge, losses = Hedge(ISLAND_RATE), adversaries.favour_island(ISLAND_ROUNDS)
    for share in ISLAND_SHARES:
        domain = adversaries.island(2, share)
        around = Setting(box(domain.lower, domain.upper), ISLAND_ROUNDS, 1, 1)
        without_fatness = bounds.final_bound(around, rates_of(hedge, around))[-1]
        poster, paper, as_if_convex = held_to_bounds(
            hedge, Setting(domain, ISLAND_ROUNDS, 1, 1), losses.__getitem__, without_fatness
        )
        yield Result(
            poster=poster, paper=paper, fatness=domain.fatness, rate=ISLAND_RATE, as_if_convex=as_if_convex
        )


@experiment(horizon="side_horizon")
def horn(horizon: int) -> Result:
    """Is fatness needed?

    ℓ(s) = s₁ favours the horn's tip. The box around it gets the same losses and rates, and lends its bound.
    """
    around = Setting(box(Horn().lower, Horn().upper), horizon, 1, 1)
    hedge, losses = Hedge(lambda _, rounds: anytime(around, rounds)), adversaries.late_slope(2, horizon)
    rates = rates_of(hedge, around)
    bound = bounds.final_bound(around, rates)
    start = play(Horn(), hedge, losses[:PLAYED_ON_HORN], loss_bound=1, lipschitz=1)
    _, means = closed_forms.horn_integrals(np.arange(horizon) * rates[:-1])
    return Result(
        horn=played(np.cumsum(means), 0, bound),
        horn_start=start.curve(bound[:PLAYED_ON_HORN]),
        box=play(around.domain, hedge, losses, loss_bound=1, lipschitz=1).curve(bound),
    )


@experiment(island=1e-20, pairs=410, rounds=1000)
def half_the_rate(island: float, pairs: int, rounds: int) -> Result:
    """Control: does the tuned bound notice a rate that is half as large?

    Two intervals take turns to lose, and then a tiny island is best, which so slow a Hedge finds too late.
    """
    slow = Hedge(lambda setting, t: tuned(setting, t) / 2)
    losses = adversaries.alternate_then_island(pairs, rounds)
    outcome = play(adversaries.three_intervals(island), slow, losses, loss_bound=1, lipschitz=1)
    return Result(
        regret=outcome.regret[-1], error=outcome.error[-1], bound=bounds.tuned_bound(outcome.setting)
    )

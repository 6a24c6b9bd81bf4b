"""Hedge on a cover: its bound, and its regret and work beside the continuum's."""

from collections.abc import Iterator

import numpy as np

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.checker.continuum import check
from hintsight.continuum import adversaries, draw_costs
from hintsight.continuum.adversaries import PAPERS_LIPSCHITZ, PAPERS_LOSS_BOUND
from hintsight.continuum.closed_forms import tuned_funnel_regret
from hintsight.continuum.cover import CoverHedge
from hintsight.continuum.game import Setting, play
from hintsight.continuum.hedge import Hedge, tuned
from hintsight.continuum.losses.quadratic import Quadratic, quadratic
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import s_shape, unit_cube
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.studies.hedge_relatives import sequences
from hintsight.study import Result, experiment
from hintsight.toolkit.continuum_games import LINE, play_in

BUILT_DIMENSIONS = (1, 2, 3)
MISTUNING = 8


def _funnel(dimension: int, horizon: int) -> tuple[Setting, Losses]:
    setting = Setting(unit_cube(dimension), horizon, 1, adversaries.STEEPNESS)
    return setting, adversaries.alternate_then_funnel(horizon)


def _quadratics(dimension: int, horizon: int, seed: int) -> tuple[Setting, Quadratic]:
    """The full paper's random quadratics, but with their axes along the cube's."""
    cube, rng = unit_cube(dimension), generator(seed, "relatives", "compared", dimension)
    losses = adversaries.random_quadratics(
        cube, horizon, rng, PAPERS_LOSS_BOUND, PAPERS_LIPSCHITZ, turned=False
    )
    return Setting(cube, horizon, PAPERS_LOSS_BOUND, PAPERS_LIPSCHITZ), losses


@experiment("ten_cells")
def fixed_slope_on_cells(cells: int, rounds: int) -> Result:
    """Does the poster's bound hold? ℓ(s) = s on [0, 1], with the cells' midpoints as the actions."""
    learner, setting = CoverHedge(1 / cells), Setting(LINE, rounds, 1, 1)
    outcome = play_in(setting, learner, adversaries.late_slope(1, rounds))
    printed, corrected = learner.bound(setting, as_printed=True), learner.bound(setting)
    held = outcome.curve(printed)
    return Result(
        worst_ratio=held.worst_ratio,
        final_regret=outcome.regret[-1],
        printed_bound=printed[-1],
        corrected_bound=corrected[-1],
        printed=held,
        corrected=outcome.curve(corrected),
    )


@experiment(horizon="built_horizon")
def covers(horizon: int, seed: int) -> Iterator[RegretCurve]:
    """Does the full paper's bound for a cover hold?"""
    for n in BUILT_DIMENSIONS:
        setting, funnel = _funnel(n, horizon)
        yield play_in(setting, CoverHedge(), funnel).curve()
        yield play(unit_cube(n), CoverHedge(), sequences.corner(n, horizon)).curve()
    rng = generator(seed, "relatives")
    losses = adversaries.random_quadratics(s_shape(), horizon, rng, PAPERS_LOSS_BOUND, PAPERS_LIPSCHITZ)
    yield play(s_shape(), CoverHedge(), losses).curve()


@experiment(horizon="searched_horizon")
def cover_searched(horizon: int, seed: int) -> Answer:
    """Can the checker break that bound?"""
    return check(CoverHedge(), None, LINE, horizon=horizon, lipschitz=4, budget=200_000, seed=seed)


@experiment(horizon="built_horizon")
def coarse_cover(horizon: int) -> RegretCurve:
    """Control: does it notice cells that are larger than declared?"""
    outcome = play(LINE, CoverHedge(0.5), sequences.corner(1, horizon))
    return outcome.curve(CoverHedge().bound(outcome.setting))


def _cover_by_coordinates(setting: Setting, losses: Quadratic) -> Array:
    """The cover's regret and its error. On these losses its weights are a product over the coordinates."""
    cover, rate = CoverHedge().plan(setting)
    curvatures, total = np.einsum("tii->it", losses.hessians), np.zeros(2)
    for cells, curvature, slope in zip(cover.cuts[0], curvatures, losses.linear.T, strict=True):
        along = quadratic(curvature[:, None, None], -(slope / curvature)[:, None])
        outcome = play(LINE, CoverHedge(1 / cells, rate), along)
        total += outcome.regret[-1], outcome.error[-1]
    return total


@experiment(horizon="cover_horizon", seconds=1e-4, per=["horizon"])
def cover_on_quadratics(dimensions: list[int], horizon: int, seed: int) -> Iterator[Result]:
    """Has the continuum about the cover's regret, for less work a round than its `cells`?

    The continuum's work is its coefficients and its proposals. The sampler makes no use of the axes.
    """
    timid = Hedge(lambda setting, rounds: tuned(setting, rounds) / MISTUNING)
    for n in dimensions:
        setting, losses = _quadratics(n, horizon, seed)
        cover_regret, cover_error = _cover_by_coordinates(setting, losses)
        hedge, mistuned = (play_in(setting, learner, losses) for learner in (Hedge(tuned), timid))
        proposals, margin = draw_costs.counted_proposals(
            setting, losses, generator(seed, "relatives", "draws", n)
        )
        yield Result(
            dimension=n,
            cells=float(CoverHedge().plan(setting)[0].size),
            cover_regret=cover_regret,
            regret=hedge.regret[-1],
            mistuned_regret=mistuned.regret[-1],
            error=max(cover_error, hedge.error[-1], mistuned.error[-1]),
            work=proposals + losses.coefficients.shape[1],
            work_error=margin,
        )


def _cover_by_shells(setting: Setting) -> float:
    """The cover's regret against `alternate_then_funnel`, by counting the cells at each distance."""
    (cover, rate), horizon = CoverHedge().plan(setting), setting.horizon
    (cuts,), switch = cover.cuts, adversaries.alternating_rounds(horizon)
    midpoints = (np.arange(cuts[0]) + 0.5) / cuts[0]
    step = np.clip(0.5 + adversaries.STEEPNESS * (midpoints - 0.5), 0, 1)
    funnel = np.minimum(adversaries.STEEPNESS * midpoints, 1)
    shells = np.diff(np.arange(cuts[0] + 1.0) ** len(cuts))
    weights = shells * np.exp(-rate * np.outer(np.arange(horizon - switch), funnel - funnel[0]))
    pair = 0.5 - np.average(step, weights=np.exp(-rate * step))
    return float(switch // 2 * pair + np.sum(weights @ funnel / weights.sum(axis=1)))


@experiment(horizon="cover_horizon")
def cover_on_funnel(dimensions: list[int], horizon: int) -> Iterator[Result]:
    """Has it against the worst adversary too?"""
    for n in dimensions:
        setting, losses = _funnel(n, horizon)
        regret, error = tuned_funnel_regret(setting)
        mistuned, its_error = tuned_funnel_regret(setting, MISTUNING)
        yield Result(
            dimension=n,
            cells=float(CoverHedge().plan(setting)[0].size),
            cover_regret=_cover_by_shells(setting),
            regret=regret,
            mistuned_regret=mistuned,
            error=max(error, its_error),
            work=draw_costs.funnel_proposals(setting) + losses.coefficients.shape[1],
            work_error=0.0,
        )


@experiment(horizon="searched_horizon")
def cover_shortcuts(horizon: int, seed: int) -> Result:
    """By what share, at most, do those regrets differ from games on covers that are really built?"""
    on_quadratics, on_funnel = [], []
    for n in BUILT_DIMENSIONS:
        setting, losses = _quadratics(n, horizon, seed)
        on_quadratics.append(
            play_in(setting, CoverHedge(), losses).regret[-1] / _cover_by_coordinates(setting, losses)[0]
        )
        setting, funnel = _funnel(n, horizon)
        on_funnel.append(play_in(setting, CoverHedge(), funnel).regret[-1] / _cover_by_shells(setting))
        on_funnel.append(play_in(setting, Hedge(tuned), funnel).regret[-1] / tuned_funnel_regret(setting)[0])
    return Result(
        on_quadratics=np.abs(np.subtract(on_quadratics, 1)).max(),
        on_funnel=np.abs(np.subtract(on_funnel, 1)).max(),
    )

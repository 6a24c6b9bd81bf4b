"""The games of Hedge's relatives. In each experiment, `kind` says which adversary a record belongs to."""

import math
from collections.abc import Iterator
from itertools import cycle, product

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.continuum import adversaries, closed_forms, point_learners, portfolios
from hintsight.continuum.cover import Cover, CoverHedge
from hintsight.continuum.dual_averaging import ENTROPY, DualAveraging, rate_decay
from hintsight.continuum.game import Outcome, Setting, play
from hintsight.continuum.hedge import Hedge, tuned
from hintsight.continuum.integrals import sampling
from hintsight.continuum.integrals.level_sets import LevelSetDensities
from hintsight.continuum.losses.quadratic import quadratic
from hintsight.geometry.domains import Ball, Domain, Simplex, l_shape, s_shape, unit_cube
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.studies.hedge_relatives import sequences
from hintsight.study import Record

LINE = unit_cube(1)
SIDE_SHARE, BENIGN_SHARE = 8, 32  # such games are this much shorter than the main ones
PAPER_CONSTANTS = (10.0, 5.0)  # M and L of the full paper's random quadratics
WITNESS = {"cells": 10, "rounds_played": 10_000}
COVER_ROUNDS, DRAWN_ROUNDS, SUMMED_ROUNDS = 1024, 512, 256
MISTUNING = 8
COARSENESS = 20  # the fits need three digits, and the claim checks that they have them


def _record(outcome: Outcome, bound: Array | None = None, **about: object) -> Record:
    """The curves at the checkpoints, and the worst ratio over all rounds. `bound` defaults to the learner's."""
    rounds, bound = checkpoints(outcome.setting.horizon), outcome.bound if bound is None else bound
    record = about | {"dimension": outcome.setting.domain.dimension, "rounds": rounds}
    record |= {"regret": outcome.regret[rounds - 1], "error": outcome.error[rounds - 1]}
    if bound is None:
        return record
    worst, error = outcome.worst_ratio(bound)
    return record | {"bound": bound[rounds - 1], "worst_ratio": worst, "ratio_error": error}


def convex(horizon: int, seed: int, seeds: int) -> Iterator[Record]:
    """Every learner is held against the bound of gradient descent."""

    def record(outcome: Outcome, kind: str, learner: str = "gradient descent") -> Record:
        return _record(outcome, point_learners.descent_bound(outcome.setting), kind=kind, learner=learner)

    disc, descent = Ball([0.5, 0.5], 0.5), point_learners.GradientDescent
    for domain in (LINE, disc):
        yield record(play(domain, descent(domain), sequences.zigzag(domain.dimension, horizon)), "zigzag")
    zigzag, valleys = sequences.zigzag(1, horizon), sequences.two_valleys(horizon)
    yield record(play(LINE, point_learners.FollowTheLeader(), zigzag), "zigzag", "Follow-the-Leader")
    yield record(play(LINE, Hedge(), zigzag), "zigzag", "Hedge")
    yield record(play(LINE, descent(LINE), valleys), "two valleys")
    yield record(play(LINE, Hedge(), valleys), "two valleys", "Hedge")
    for run in range(seeds):
        shape, rng = (unit_cube(3), disc, Simplex(2))[run % 3], generator(seed, "relatives", "convex", run)
        losses = adversaries.random_quadratics(shape, math.ceil(horizon / BENIGN_SHARE), rng, 1, 1)
        yield record(play(shape, descent(shape), losses), "benign")


def exp_concave(horizon: int, seed: int, seeds: int) -> Iterator[Record]:
    """Every learner is held against EWOO's bound, but for Online Newton Step, which has its own."""

    def record(outcome: Outcome, kind: str, learner: str = "EWOO", alpha: float = 1.0) -> Record:
        return _record(outcome, point_learners.ewoo_bound(outcome.setting, alpha), kind=kind, learner=learner)

    for n in (1, 2):
        simplex = Simplex(n)
        for kind, winners in {"one winner": 1, "turns": n + 1}.items():
            returns = sequences.market(n + 1, winners, horizon)
            losses = portfolios.log_wealth(returns)
            outcome = play(simplex, point_learners.ewoo(simplex, 1), losses)
            gaps = outcome.incurred[:SUMMED_ROUNDS] - portfolios.universal_losses(returns[:SUMMED_ROUNDS])
            yield record(outcome, kind) | {"gap_to_sum": np.abs(np.cumsum(gaps)).max()}
            yield record(play(simplex, Hedge(1.0), losses), kind, "Hedge")

    simplex = Simplex(1)
    winner, turns = (portfolios.log_wealth(sequences.market(2, winners, horizon)) for winners in (1, 2))
    yield record(play(simplex, point_learners.ewoo(simplex, 1 / MISTUNING), winner), "one winner", "slow")
    lipschitz = turns.lipschitz(simplex).max()
    constants, descent = (simplex, 1.0, lipschitz), point_learners.GradientDescent(simplex, 1 / lipschitz)
    yield record(play(simplex, descent, turns), "turns", "gradient descent")
    leader = play(simplex, point_learners.FollowTheApproximateLeader(*constants), turns)
    yield record(leader, "turns", "approximate leader")
    newton = play(simplex, point_learners.OnlineNewtonStep(*constants), turns)
    yield _record(newton, point_learners.newton_bound(newton.setting, 1), kind="turns", learner="Newton step")

    # ½‖s − μ‖² is exp-concave with α = 1/D², and pulls towards the rim if μ is on it.
    disc, short = Ball([0, 0]), math.ceil(horizon / SIDE_SHARE)
    rim = quadratic(np.eye(2), np.tile([1, 0], (short, 1)))
    yield record(play(disc, point_learners.ewoo(disc, 1 / 4), rim), "squared distance", alpha=1 / 4)
    for run in range(seeds):
        rng = generator(seed, "relatives", "markets", run)
        returns = rng.choice(rng.lognormal(0, 0.5, (8, 2)), math.ceil(horizon / BENIGN_SHARE))
        yield record(play(simplex, point_learners.ewoo(simplex, 1), portfolios.log_wealth(returns)), "benign")


def cover_witness(cells: int, rounds_played: int) -> list[Record]:
    """ℓ(s) = s on [0, 1], with the cells' midpoints as the actions."""
    learner = CoverHedge(1 / cells)
    outcome = play(LINE, learner, adversaries.late_slope(1, rounds_played), loss_bound=1, lipschitz=1)
    printed, rate = learner.bound(outcome.setting, as_printed=True), learner.plan(outcome.setting)[1]
    # The number of the cell played is geometric, and cut off at the last.
    tilts = rate * np.arange(1, rounds_played) / cells
    numbers = (cells - 1) / 2 + np.sum(1 / np.expm1(tilts) - cells / np.expm1(np.minimum(cells * tilts, 700)))
    record = _record(outcome, kind="witness", by_formula=(numbers + rounds_played / 2) / cells)
    record |= {"cells": cells, "rounds_played": rounds_played}
    record |= {"printed": printed[record["rounds"] - 1], "printed_ratio": outcome.worst_ratio(printed)}
    ends = {"final_regret": "regret", "printed_bound": "printed", "corrected_bound": "bound"}
    return [record | {name: float(record[curve][-1]) for name, curve in ends.items()}]


def _funnel_on_cover(setting: Setting) -> float:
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


def _funnel_on_continuum(setting: Setting, factor: float = 1.0) -> Array:
    rate = factor * tuned(setting, np.ones(1))[0]
    return closed_forms.alternate_then_funnel_regret(
        setting.domain.dimension, setting.horizon, lambda rounds: np.full(rounds.shape, rate)
    )


def _proposals_a_draw(dimension: int, horizon: int, rng: np.random.Generator) -> tuple[Array, int]:
    """How often exact rejection tries in evenly spaced rounds, and how many numbers describe a density."""
    ball = Ball(np.zeros(dimension))
    losses = adversaries.random_quadratics(ball, horizon, rng, *PAPER_CONSTANTS)
    rounds = np.linspace(2, horizon, DRAWN_ROUNDS, dtype=int)
    setting = Setting(ball, horizon, *PAPER_CONSTANTS)
    exponents = Hedge(tuned).densities(setting, rounds, losses.cumulative()[rounds - 2]).exponents
    tries, missing = np.zeros(len(rounds)), np.arange(len(rounds))
    samplers = cycle(sampling.proposals(ball, exponents, rng))
    while missing.size:
        tries[missing] += 1
        missing = missing[~next(samplers)(missing)[1]]
    return tries, losses.coefficients.shape[1]


def _against_dimension(n: int, horizon: int, seed: int) -> Record:
    setting = Setting(unit_cube(n), horizon, 1, adversaries.STEEPNESS)
    tries, coefficients = _proposals_a_draw(n, horizon, generator(seed, "relatives", "draws", n))
    # Rejection from the uniform law takes 1/Z tries, which is about 1 while the losses alternate.
    switch = adversaries.alternating_rounds(horizon)
    masses, _ = closed_forms.funnel_integrals(n, tuned(setting, np.ones(1)) * np.arange(horizon - switch))
    return {
        "kind": "comparison",
        "dimension": n,
        "cells": float(CoverHedge().plan(setting)[0].size),
        "cover_regret": _funnel_on_cover(setting),
        "continuum_regret": _funnel_on_continuum(setting),
        "mistuned_regret": _funnel_on_continuum(setting, MISTUNING),
        "work": tries.mean() + coefficients,
        "work_error": 3 * tries.std() / math.sqrt(len(tries)),
        "proposals": tries.mean(),
        "funnel_work": (switch + np.sum(1 / masses)) / horizon,
    }


def covers(dimensions: list[int], cover_horizon: int, horizon: int, seed: int) -> Iterator[Record]:
    yield from cover_witness(**WITNESS)
    yield from (_against_dimension(n, cover_horizon, seed) for n in dimensions)
    horizon = min(horizon, COVER_ROUNDS)  # the cost grows as T^(1 + n/2)
    for n in (1, 2, 3):
        funnel = adversaries.alternate_then_funnel(horizon)
        outcome, hedge = (
            play(unit_cube(n), learner, funnel, loss_bound=1, lipschitz=adversaries.STEEPNESS)
            for learner in (CoverHedge(), Hedge(tuned))
        )
        formulas = _funnel_on_cover(outcome.setting), _funnel_on_continuum(outcome.setting)[0]
        gap = np.abs(np.array([outcome.regret[-1], hedge.regret[-1]]) / formulas - 1).max()
        yield _record(outcome, kind="funnel", gap_to_formula=gap)
        yield _record(play(unit_cube(n), CoverHedge(), sequences.corner(n, horizon)), kind="corner")
    losses = adversaries.random_quadratics(s_shape(), horizon, generator(seed, "relatives"), *PAPER_CONSTANTS)
    yield _record(play(s_shape(), CoverHedge(), losses), kind="benign")
    coarse = play(LINE, CoverHedge(0.5), sequences.corner(1, horizon))
    yield _record(coarse, CoverHedge().bound(coarse.setting), kind="two cells")


def _update(domain: Domain, side: int, p: float, program: float) -> Record:
    """One density that the learner with this p plays, beside the solution of the program for `program`."""
    from hintsight.continuum.dual_program import solve_update

    n, rate = domain.dimension, 0.5
    points = Cover(domain, math.sqrt(n) / side / domain.diameter).points
    hessians = np.array([[[90, 20], [20, -12]], np.eye(2) * 2 / n])[:, :n, :n]
    losses = quadratic(hessians, np.outer([0.3, 1], np.ones(n)))
    past, probe = losses[:1], losses[1:]
    solved, error = solve_update(rate * past(points)[0], program)
    densities = DualAveraging(p, rate).densities(Setting(domain, 2, 1, 1), np.array([2]), past)
    if isinstance(densities, LevelSetDensities):
        played = densities.at(points)[0]
    else:
        played = np.exp(-densities.exponents(points)[0])
        played /= played.mean()
    mean_gap = abs(densities.expect(probe).value[0] - np.mean(solved * probe(points)[0]))
    record = {"kind": "update" if p == program else "wrong update", "p": p, "dimension": n}
    record |= {"distance": np.abs(played - solved).mean(), "mean_gap": mean_gap, "solver_error": error}
    return record | ({"points": points[:, 0], "played": played, "solved": solved} if n == 1 else {})


def regularisers(norms: list[float], horizon: int, seed: int, seeds: int) -> Iterator[Record]:
    side, short = math.ceil(horizon / SIDE_SHARE), math.ceil(horizon / BENIGN_SHARE)
    for p in norms:
        yield from (_update(LINE, 256, p, p), _update(l_shape(), 32, p, p))
        learner, forcing = (
            DualAveraging(p, coarseness=COARSENESS),
            {"zigzag": sequences.zigzag, "corner": sequences.corner},
        )
        for (kind, adversary), (n, rounds) in product(forcing.items(), ((1, horizon), (2, side))):
            outcome = play(unit_cube(n), learner, adversary(n, rounds))
            yield _record(outcome, kind=kind, p=p, theory=1 - rate_decay(p, n))
        yield _record(play(LINE, learner, adversaries.alternate_then_funnel(short)), kind="funnel", p=p)
        for run in range(seeds):
            domain, rng = LINE if run else s_shape(), generator(seed, "relatives", "densities", run)
            losses = adversaries.random_quadratics(domain, short, rng, *PAPER_CONSTANTS)
            yield _record(play(domain, learner, losses), kind="benign", p=p)
    if ENTROPY in norms:  # the controls, which one job is enough for
        yield _update(LINE, 256, ENTROPY, 2)
        leader = play(LINE, point_learners.FollowTheLeader(), sequences.zigzag(1, horizon))
        yield _record(leader, DualAveraging(2).bound(leader.setting), kind="leader")

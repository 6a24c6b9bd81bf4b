"""The game c = (α, ±s) on L_q balls: its value, and what bounds that from both sides."""

from collections.abc import Iterator

import numpy as np

from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries
from hintsight.hints.baselines import FollowTheLeader, Naive
from hintsight.hints.game import play
from hintsight.hints.surrogate import SmoothedLeader
from hintsight.hints.values import records
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.study import Record

NEARLY_CUBE = 128.0
WIDE_ROUNDS = 128
EVALUATED_HORIZONS = 2 ** np.arange(19, 25)
CYCLED_COORDINATES = 8 ** np.arange(6)
CYCLED_WALKS = 2**18  # drawn for each dimension, over all its runs


def balls(powers: list[float], margin: float, horizon: int, played: int, seed: int) -> Iterator[Record]:
    losses = records.signed_pair(margin)
    for ball in map(LpBall, powers):
        leader = play(ball, FollowTheLeader(ball), adversaries.fixed_hint(margin), horizon)
        for record in (
            records.value_record(ball, losses, horizon),
            records.draws_record(ball, losses, horizon),
            records.worst_record(ball, SmoothedLeader, losses, played),
            {"kind": "leader"} | leader.record(),
            _short_losses(ball, margin, horizon),
            _cycled_coordinates(ball.p, margin, seed),
            _fresh_coordinates(ball.p, margin),
        ):
            yield {"q": ball.p} | record


def nearly_cube(margin: float, horizon: int) -> Iterator[Record]:
    yield {"q": NEARLY_CUBE} | records.value_record(LpBall(NEARLY_CUBE), records.signed_pair(margin), horizon)


def _short_losses(ball: LpBall, margin: float, horizon: int) -> Record:
    """Alternating losses of length 1/√T, which a learner that smooths by the round's number cannot follow."""
    rounds = records.horizons(horizon)
    scaled = (adversaries.periodic([1, 0], records.signed_pair(margin) / np.sqrt(t), margin) for t in rounds)
    games = (play(ball, SmoothedLeader(ball), one, int(t)) for one, t in zip(scaled, rounds, strict=True))
    return {"kind": "short losses", "rounds": rounds, "regret": np.array([game.regret[-1] for game in games])}


def _regret_of_opposing_hint(q: float, margin: float, rounds: Array, spread: Array) -> Array:
    """((αT)^p + s^p·spread)^(1/p) − αT, without cancellation. `spread` is Σ|sum of a coordinate's signs|^p."""
    p = q / (q - 1)
    return margin * rounds * np.expm1(np.log1p((1 / margin**2 - 1) ** (p / 2) * spread / rounds**p) / p)


def _cycled_coordinates(q: float, margin: float, seed: int) -> Record:
    """Fair signs go on the d − 1 other coordinates in turn. The mean loss is αv, so the best response is −v.

    Its regret depends only on each coordinate's sum, which is drawn directly.
    """
    horizon, runs = EVALUATED_HORIZONS[-1], []
    for count in CYCLED_COORDINATES.tolist():
        rng, steps = generator(seed, "cycled signs", count), horizon // count
        walks = 2 * rng.binomial(steps, 0.5, (CYCLED_WALKS // count, count)) - steps
        spread = (np.abs(walks) ** (q / (q - 1))).sum(axis=1)
        runs.append(_regret_of_opposing_hint(q, margin, horizon, spread))
    return {
        "kind": "cycled coordinates",
        "cycled_horizon": horizon,
        "coordinates": CYCLED_COORDINATES,
        "regret": np.array([regret.mean() for regret in runs]),
        "error": np.array([regret.std(ddof=1) / np.sqrt(len(regret)) for regret in runs]),
    }


def _fresh_coordinates(q: float, margin: float) -> Record:
    """In d = T + 1, each round's fair sign goes on a new coordinate, so the best response is −v.

    Its regret does not depend on the signs. It is evaluated in closed form, and played as a check.
    """
    ball, axes = LpBall(q, WIDE_ROUNDS + 1), np.eye(WIDE_ROUNDS + 1)
    wide = adversaries.periodic(axes[0], margin * axes[0] + np.sqrt(1 - margin**2) * axes[1:], margin)
    best = play(ball, Naive(ball), wide, WIDE_ROUNDS)
    expected = _regret_of_opposing_hint(q, margin, best.rounds, best.rounds)
    return {
        "kind": "fresh coordinates",
        "rounds": EVALUATED_HORIZONS,
        "regret": _regret_of_opposing_hint(q, margin, EVALUATED_HORIZONS, EVALUATED_HORIZONS),
        "distance_from_played": np.abs(best.regret - expected).max(),
    }

"""The games behind the second conjecture, and those with wrong hints."""

from collections.abc import Iterator

import numpy as np

from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries, algorithm_two, bounds, search
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.game import Bound, play
from hintsight.hints.players import Adversary, Learner
from hintsight.hints.surrogate import SurrogateDescent, SurrogateLeader
from hintsight.numerics import seeds as streams
from hintsight.numerics.arrays import Array
from hintsight.study import Record

DISC = LpBall(2)
SHORT_SHARE = 128
SEARCH_HORIZON, SEARCH_PERIOD = 256, 4
MOST_FRESH_HINTS = 2**18  # Algorithm 2 stores each


def _game(ball: LpBall, adversary: Adversary, horizon: int) -> Record:
    """Surrogate descent on the Euclidean ball, and the surrogate leader on the others."""
    learner: Learner
    if ball.p == 2:
        learner, bound = SurrogateDescent(ball), bounds.surrogate_descent(adversary.margin)
    else:
        learner, bound = SurrogateLeader(ball), bounds.surrogate_leader(ball, adversary.margin)
    return {"q": ball.p, "dimension": ball.dimension} | play(
        ball, learner, adversary, horizon, bound
    ).record()


def any_hints(
    powers: list[float],
    dimensions: list[int],
    margin: float,
    horizon: int,
    seed: int,
    seeds: int,
    evaluations: int,
) -> Iterator[Record]:
    short = max(horizon // SHORT_SHARE, 1)
    for q in powers:
        for dimension in dimensions:
            ball = LpBall(q, dimension)
            yield {"kind": "fresh hints"} | _game(ball, adversaries.fresh_hints(margin, dimension), horizon)
            adaptive = adversaries.greedy(adversaries.benign(margin, dimension, (seed, 0)))
            yield {"kind": "greedy"} | _game(ball, adaptive, short)
        for run in range(seeds):
            yield {"kind": "benign"} | _game(
                ball, adversaries.benign(margin, ball.dimension, (seed, run)), short
            )

        def ratio(adversary: Adversary, q: float = q) -> float:
            return _game(LpBall(q), adversary, SEARCH_HORIZON)["worst_ratio"]

        rng = streams.generator(seed, "search", "conjecture-2", f"{q:g}")
        sequence = search.worst_sequence(ratio, margin, SEARCH_PERIOD, SEARCH_PERIOD, evaluations, rng)
        yield {"kind": "search", "sequence": sequence} | replay(q, sequence)[0]

    mirror, fresh = adversaries.mirror(margin), adversaries.fresh_hints(margin)
    yield {"kind": "mirror"} | _game(DISC, mirror, short)
    yield {"kind": "mirror, Algorithm 1"} | play(DISC, AlgorithmOne(DISC, margin), mirror, short).record()
    outcome = play(
        DISC,
        algorithm_two.AlgorithmTwo(DISC),
        fresh,
        min(horizon, MOST_FRESH_HINTS),
        bounds.surrogate_descent(margin),
    )
    yield {"kind": "fresh hints, Algorithm 2"} | outcome.record()


def replay(q: float, sequence: Record) -> list[Record]:
    return [_game(LpBall(q), search.adversary(**sequence), SEARCH_HORIZON)]


def _corruptions(margin: float, spacing: int) -> dict[str, tuple[Array, Array]]:
    """Periods of `fixed_hint` in which one hint in 2·spacing is wrong."""
    hints, losses = next(adversaries.fixed_hint(margin).blocks(4 * spacing))
    reversed_hints, noisy_hints, noisy_losses = (
        hints.copy(),
        hints[: 2 * spacing].copy(),
        losses[: 2 * spacing].copy(),
    )
    reversed_hints[-2:] *= -1
    # A hint of its own, under which the loss just flips back and forth.
    noisy_hints[-2:], noisy_losses[-2:] = [0, 1], [[0, 1], [0, -1]]
    return {"reversed": (reversed_hints, losses), "useless": (noisy_hints, noisy_losses)}


def _robust_bound(margin: float, hints: Array, losses: Array) -> Bound:
    wrong = np.cumsum([0, *((hints * losses).sum(axis=1) <= 0)])
    period = len(hints)
    return bounds.surrogate_descent_with_wrong_hints(
        margin, lambda t: t // period * wrong[-1] + wrong[t % period]
    )


def wrong_hints(margin: float, spacings: list[int], horizon: int) -> Iterator[Record]:
    for spacing in spacings:
        for corruption, (hints, losses) in _corruptions(margin, spacing).items():
            adversary, bound = adversaries.periodic(hints, losses, -1), _robust_bound(margin, hints, losses)
            players: dict[str, tuple[Learner, int]] = {
                "Algorithm 1": (AlgorithmOne(DISC, margin), max(horizon // SHORT_SHARE, 1)),
                "Algorithm 2": (algorithm_two.AlgorithmTwo(DISC), horizon),
                "surrogate descent": (SurrogateDescent(DISC), horizon),
            }
            for name, (learner, rounds) in players.items():
                about = {"learner": name, "corruption": corruption, "share": 1 / (2 * spacing)}
                yield about | play(DISC, learner, adversary, rounds, bound).record()

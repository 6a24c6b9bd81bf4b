"""Exact values on polytopes: the L₁ ball, the paper's cube, and random ones."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from hintsight.geometry.action_sets import LpBall, Polytope
from hintsight.hints.adversaries import unit
from hintsight.hints.values import records
from hintsight.hints.values.bayes import iid_regret, kink_regret
from hintsight.hints.values.dichotomy import Branch, best_hint, decide
from hintsight.hints.values.minimax import minimax
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.study import Record

DIAMOND = LpBall(1)
NARROW_MARGIN = 0.8  # above 1/√2, so that one vertex is best for both losses
CUBE_DIMENSIONS, CUBE_HORIZON = (3, 6), 16
RANDOM_HORIZON, TREE_HORIZON = 16, 3
# Long enough for the square root to show, however rare a loss of the mixture is.
EVALUATED_HORIZONS = 2 ** np.arange(36, 41)


def examples(margin: float, horizon: int, played: int, seed: int, seeds: int) -> Iterator[Record]:
    tilted = records.signed_pair(margin)
    for name, losses in {"experts": np.eye(2), "tilted": tilted}.items():
        values = records.value_record(DIAMOND, losses, horizon)
        yield {"game": name} | values
        yield {"game": name} | records.draws_record(DIAMOND, losses, horizon, values["mixture"])
    yield {"game": "narrow"} | records.value_record(DIAMOND, records.signed_pair(NARROW_MARGIN), played)
    yield {"game": "disc"} | records.value_record(LpBall(2), tilted, horizon)
    chances = np.unique(np.r_[np.linspace(0, 1, 201), decide(DIAMOND, tilted).mixture])
    regret = [iid_regret(DIAMOND, tilted, [chance, 1 - chance], played) for chance in chances]
    value = minimax(DIAMOND, tilted, played).value
    yield {"kind": "mixtures", "chances": chances, "regret": np.array(regret), "value": value}
    yield from records.learner_records(DIAMOND, records.LEARNERS, margin, played, seed, seeds)
    yield from _cube(horizon)


def _cube(horizon: int) -> Iterator[Record]:
    """c = (±1, ±1, 1, …, 1): in full for short games, and as the two equal segments that it splits into."""
    for dimension in CUBE_DIMENSIONS:
        losses = np.column_stack([list(product((1, -1), repeat=2)), np.ones((4, dimension - 2))])
        for name, ball in {"cube": LpBall(np.inf, dimension), "round cube": LpBall(2, dimension)}.items():
            about = {"game": name, "dimension": dimension, "hint_margin": best_hint(losses)[1]}
            yield about | records.draws_record(ball, losses, min(horizon, CUBE_HORIZON))
            if name == "cube":
                yield about | records.value_record(ball, losses, min(horizon, CUBE_HORIZON))
    yield {"game": "segments"} | records.draws_record(LpBall(np.inf, 1), np.array([[2.0], [-2.0]]), horizon)


def _random_game(rng: np.random.Generator) -> tuple[Polytope, Array]:
    """Gaussian vertices, and losses within a cone of random width, so that one hint is valid for all."""
    dimension, size = rng.integers(2, 6), rng.integers(2, 5)
    polytope = Polytope(rng.normal(size=(rng.integers(dimension + 1, 4 * dimension), dimension)))
    directions = unit(rng.normal(size=(size + 1, dimension)))
    return polytope, directions[0] + rng.uniform(0.3, 0.95) * directions[1:]


def random_polytopes(count: int, seed: int) -> Iterator[Record]:
    from hintsight.hints.values.brute_force import tree_value

    for index in range(count):
        polytope, losses = _random_game(generator(seed, "random polytope", index))
        result = minimax(polytope, losses, RANDOM_HORIZON)
        record: Record = {"trivial": result.trivial, "hint_margin": result.margin, "horizon": RANDOM_HORIZON}
        record |= {"value": result.value, "short_value": minimax(polytope, losses, TREE_HORIZON).value}
        record |= {"tree": np.array(tree_value(polytope, losses, TREE_HORIZON))}
        yield record if result.trivial else record | _forced(polytope, losses, result.certificate)


def _forced(polytope: Polytope, losses: Array, certificate: Branch) -> Record:
    return {
        "forced": float(kink_regret(losses, certificate, RANDOM_HORIZON)),
        "drawn": iid_regret(polytope, losses, certificate.mixture, RANDOM_HORIZON),
        "rounds": EVALUATED_HORIZONS,
        "regret": kink_regret(losses, certificate, EVALUATED_HORIZONS),
    }

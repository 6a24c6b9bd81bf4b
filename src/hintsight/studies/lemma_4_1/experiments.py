"""The games behind Lemma 4.1 and the net of hints."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import betainc

from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries, algorithm_two, baselines, bounds, search
from hintsight.hints.game import Block, play
from hintsight.hints.players import Adversary
from hintsight.numerics import seeds as streams
from hintsight.numerics.arrays import Array
from hintsight.study import Record

SEARCH_HORIZON, SEARCH_PERIOD = 128, 4
CONTROL_HORIZON = 2**15  # the control has to outgrow a logarithm
NET_SAMPLE = 2**14
MOST_FRESH_HINTS = 2**18  # Algorithm 2 without a net stores each


class Steps:
    """Observes the proof's two steps: regret ≤ Σ c·(xₜ - xₜ₊₁), and equation (4) for each summand."""

    def __init__(self, ball: LpBall, lemma: bounds.LeaderBound) -> None:
        self.ball, self.lemma = ball, lemma
        self.cumulative_loss, self.total = np.zeros(ball.dimension), 0.0
        self.excess, self.worst_step = -math.inf, 0.0

    def __call__(self, block: Block) -> None:
        cumulative = self.cumulative_loss + block.losses.cumsum(axis=0)
        steps = np.einsum("ti,ti->t", block.losses, block.actions - self.ball.argmin(cumulative))
        totals, moved = self.total + steps.cumsum(), self.lemma.terms > 0
        self.excess = max(self.excess, (block.regret - totals).max())
        self.worst_step = (np.abs(steps[moved]) / self.lemma.terms[moved]).max(initial=self.worst_step)
        self.cumulative_loss, self.total = cumulative[-1], totals[-1]


def _game(ball: LpBall, adversary: Adversary, horizon: int, kind: type = baselines.FollowTheLeader) -> Record:
    hint = next(adversary.blocks(1))[0][0]
    lemma = bounds.LeaderBound(ball, hint)
    steps = Steps(ball, lemma)
    corollary = bounds.lemma_4_1_with_margin(ball, hint, adversary.margin) if adversary.margin > 0 else None
    outcome = play(ball, kind(ball), adversary, horizon, corollary, [lemma, steps])
    ratios = {"worst_ratio": lemma.recorder.worst, "corollary_ratio": outcome.worst_ratio}
    return {"p": ball.p, "steps_excess": steps.excess, "worst_step": steps.worst_step, **ratios}


def _random_sequences(margin: float, horizon: int, rng: np.random.Generator) -> dict[str, Adversary]:
    """One hint in a random direction, with losses that the corollaries or only the lemma allow."""
    direction = rng.uniform(0, 2 * math.pi)
    hints = adversaries.planar(np.full(horizon, direction))
    turns = math.acos(margin) * rng.choice([-1, 1], horizon)
    norms = 10 ** rng.uniform(-3, 0, horizon) * (rng.random(horizon) < 0.7)
    uneven = norms[:, None] * adversaries.planar(direction + turns)
    # Along the hint these take a random walk that is reflected short of zero, so many point against it.
    along = np.diff(0.01 + np.abs(rng.uniform(-0.6, 0.6, horizon).cumsum()), prepend=0)
    across = rng.uniform(-0.7, 0.7, (horizon, 1)) * adversaries.planar(direction + math.pi / 2)
    return {
        "varying and zero norms": adversaries.greedy(adversaries.recorded(hints, uneven, margin)),
        "partial sums only": adversaries.recorded(hints, along[:, None] * hints + across, -1),
    }


def leader(
    powers: list[float], margin: float, horizon: int, seed: int, seeds: int, evaluations: int
) -> Iterator[Record]:
    alternating = adversaries.fixed_hint(margin)
    for ball in map(LpBall, powers):
        yield {"kind": "alternating"} | _game(ball, alternating, horizon)
        yield {"kind": "one round"} | _game(ball, alternating, 1)
        for run in range(seeds):
            rng = streams.generator(seed, "lemma-4.1", run)
            for kind, adversary in _random_sequences(margin, horizon, rng).items():
                yield {"kind": kind} | _game(ball, adversary, horizon)

        def ratio(adversary: Adversary, ball: LpBall = ball) -> float:
            return _game(ball, adversary, SEARCH_HORIZON)["worst_ratio"]

        rng = streams.generator(seed, "search", "lemma-4.1", ball.name)
        sequence = search.worst_sequence(ratio, margin, 1, SEARCH_PERIOD, evaluations, rng)
        yield {"kind": "search", "sequence": sequence} | replay(ball.p, sequence)[0]

    lopsided = adversaries.periodic([1, 0], adversaries.planar(math.acos(margin)), margin)
    yield {"kind": "naive"} | _game(LpBall(2), lopsided, min(64 * horizon, CONTROL_HORIZON), baselines.Naive)
    # The other control: equation (4) with the constant that the paper prints for the disc.
    printed = LpBall(2)
    printed.convexity_constant = printed.p - 1
    yield {"kind": "printed modulus"} | _game(printed, adversaries.periodic([1, 0], [[1, 0], [0, 1]], 0), 2)


def replay(p: float, sequence: Record) -> list[Record]:
    return [_game(LpBall(p), search.adversary(**sequence), SEARCH_HORIZON)]


def net(margin: float, dimensions: list[int], horizon: int, seed: int) -> Iterator[Record]:
    """Algorithm 2 on hints that never repeat, with the net and without; and the net itself, in each d."""
    for ball in (LpBall(2), LpBall(3)):
        bound = bounds.theorem_4_2(ball, margin / 2, algorithm_two.net_size(margin, 2))
        games = {
            "net": (algorithm_two.net_cells(margin, 2), adversaries.fresh_hints(margin), horizon),
            "net, benign": (
                algorithm_two.net_cells(margin, 2),
                adversaries.benign(margin, 2, (seed, 0)),
                horizon,
            ),
            "no net": (0, adversaries.fresh_hints(margin), min(horizon, MOST_FRESH_HINTS)),
        }
        for kind, (cells, adversary, rounds) in games.items():
            outcome = play(ball, algorithm_two.AlgorithmTwo(ball, cells), adversary, rounds, bound)
            yield {"kind": kind, "q": ball.p} | outcome.record()
    for dimension in dimensions:
        hints, losses = next(adversaries.benign(margin, dimension, (seed, 0)).blocks(NET_SAMPLE))
        snapped = _snapped(hints, algorithm_two.net_cells(margin, dimension))
        # The share of the sphere within α/2 of a point, so no net has fewer than its reciprocal.
        cap = betainc((dimension - 1) / 2, 1 / 2, math.sin(2 * math.asin(margin / 4)) ** 2) / 2
        yield {
            "kind": "size",
            "dimension": dimension,
            "size": float(algorithm_two.net_size(margin, dimension)),
            "least_size": 1 / cap,
            "distance": np.linalg.norm(snapped - hints, axis=1).max(),
            "net_margin": np.einsum("ti,ti->t", snapped, losses).min(),
        }


def _snapped(hints: Array, cells: int) -> Array:
    snapped = np.empty_like(hints)
    for hint, out in zip(hints, snapped, strict=True):
        algorithm_two.snap_to_net(hint, float(cells), out)
    return adversaries.unit(snapped)

"""The games behind the net of hints."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.special import betainc

from hintsight.audit.curves import RegretCurve, played
from hintsight.checker.answer import Answer
from hintsight.checker.linear import check
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries, algorithm_two, bounds, guarantees, net
from hintsight.hints.game import Block, play
from hintsight.hints.players import Adversary
from hintsight.hints.terms import Bound
from hintsight.hints.transcript import transcript
from hintsight.numerics.arrays import Array
from hintsight.study import Result, experiment

GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
NET_SAMPLE = 2**14
MOST_FRESH_HINTS = 2**18  # Algorithm 2 without a net stores each


def _round_the_circle(margin: float, losses: Callable[[Array, Array, Array], Array]) -> Adversary:
    """A new hint for each pair of rounds, evenly spread. `losses` gets the pair's number, its angle and ±1."""

    def blocks(size: int) -> Iterator[tuple[Array, Array]]:
        for start in itertools.count(0, size):
            pair, second = np.divmod(np.arange(start, start + size), 2)
            angle = 2 * math.pi * (pair * GOLDEN_RATIO % 1 - 0.5)
            yield adversaries.planar(angle), losses(pair, angle, 1 - 2 * second)

    return Adversary(blocks, margin)


def _rotating_hints(margin: float) -> Adversary:
    """Under hints near e₁ the losses swing about e₁, as widely as the margin allows.

    A full loss under any other hint would be a gift, as no fixed action profits from both. So those fade away.
    """

    def losses(pair: Array, angle: Array, side: Array) -> Array:
        room = math.acos(margin) - abs(angle)
        fading = adversaries.planar(angle) / (pair[:, None] + 2.0) ** 2
        return np.where(room[:, None] > 0, adversaries.planar(side * room), fading)

    return _round_the_circle(margin, losses)


def _net_bound(ball: LpBall, margin: float) -> Bound:
    return bounds.theorem_4_2(ball, margin / 2, net.net_size(margin, 2))


def _on_net(ball: LpBall, margin: float) -> algorithm_two.AlgorithmTwo:
    return algorithm_two.AlgorithmTwo(ball, net.net_cells(margin, 2))


@experiment(seconds=1e-6, per=["horizon"])
def touring(margin: float, horizon: int) -> Iterator[Result]:
    """Do hints that never repeat force the net's rate?"""
    for ball in (LpBall(2), LpBall(3)):
        learner = _on_net(ball, margin)
        curve = play(ball, learner, _rotating_hints(margin), horizon, _net_bound(ball, margin))
        yield Result(
            q=ball.p,
            cells=net.net_size(margin, 2),
            cells_visited=learner.distinct_hints,
            curve=curve,
            transcript=partial(_rotating_transcript, ball, margin),
        )


def _rotating_transcript(ball: LpBall, margin: float, horizon: int) -> Block:
    return transcript(ball, _on_net(ball, margin), _rotating_hints(margin), horizon)


@experiment(each={"margin": "control_margins"})
def without_net(margin: float, horizon: int) -> RegretCurve:
    """Control: do those hints defeat Algorithm 2 without the net?"""
    disc, rounds = LpBall(2), min(horizon, MOST_FRESH_HINTS)
    return play(
        disc, algorithm_two.AlgorithmTwo(disc), _rotating_hints(margin), rounds, _net_bound(disc, margin)
    )


@experiment(horizon="cell_horizon")
def every_cell(margin: float, horizon: int) -> Result:
    """What if every cell's leader is under attack?

    Full losses swing about every hint. Each cell is compared with its own best action, as in the proof. That regret
    is never below the usual one, which is negative here.
    """
    disc = LpBall(2)
    learner = _on_net(disc, margin)
    swinging = _round_the_circle(
        margin, lambda _, angle, side: adversaries.planar(angle + side * math.acos(margin))
    )
    game = transcript(disc, learner, swinging, horizon)
    _, cells = np.unique(_snapped(game.hints, margin), axis=0, return_inverse=True)
    costs = (game.losses * game.actions).sum(axis=1)
    for rows in np.split(cells.argsort(kind="stable"), np.bincount(cells).cumsum()[:-1]):
        costs[rows] += np.diff(disc.support(-game.losses[rows].cumsum(axis=0)), prepend=0)
    curve = played(costs.cumsum(), bound=_net_bound(disc, margin)(game.rounds))
    return Result(q=disc.p, cells=net.net_size(margin, 2), cells_visited=learner.distinct_hints, curve=curve)


@experiment("net_search")
def searched_with_net(**search: Any) -> Answer:
    """Can the checker break the net's bound?"""
    return check("hint-net", guarantees.theorem_4_2_on_a_net, cores=1, **search)


@experiment
def net_sizes(margin: float, dimensions: list[int], seed: int) -> Iterator[Result]:
    """How large is our net, how small can one be, and how far does ours move a sample of hints?"""
    for dimension in dimensions:
        hints, losses = next(adversaries.benign(margin, dimension, (seed, 0)).blocks(NET_SAMPLE))
        snapped = _snapped(hints, margin)
        # The share of the sphere within α/2 of a point, so no net has fewer than its reciprocal.
        cap = betainc((dimension - 1) / 2, 1 / 2, math.sin(2 * math.asin(margin / 4)) ** 2) / 2
        yield Result(
            size=float(net.net_size(margin, dimension)),
            least_size=1 / cap,
            distance=np.linalg.norm(snapped - hints, axis=1).max(),
            margin_left=np.einsum("ti,ti->t", snapped, losses).min(),
        )


def _snapped(hints: Array, margin: float) -> Array:
    snapped, cells = np.empty_like(hints), net.net_cells(margin, hints.shape[1])
    for hint, out in zip(hints, snapped, strict=True):
        net.snap_to_net(hint, float(cells), out)
    return adversaries.unit(snapped)

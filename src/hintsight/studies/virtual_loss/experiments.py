"""The games behind Proposition 2.2, Lemma 3.2 and the doubling trick. The geometry is in shapes.py."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from hintsight.audit.curves import RegretCurve, played
from hintsight.checker.answer import Answer
from hintsight.checker.linear import check
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries, bounds, guarantees
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.doubling import DoublingAlgorithmOne
from hintsight.hints.game import play
from hintsight.hints.players import Adversary
from hintsight.hints.transcript import transcript
from hintsight.hints.virtual_regret import best_virtual_losses, virtual_loss
from hintsight.numerics import seeds as streams
from hintsight.numerics.arrays import Array
from hintsight.study import Result, experiment
from hintsight.toolkit.hint_games import DISC

OVERCONFIDENCE = 32  # the control runs EWOO with β this many times too large
RANDOM_ROUNDS = 32  # each new hint is a term of the convex program, so they are few


class _Watched(AlgorithmOne):
    """Keeps EWOO's points before the push."""

    def __init__(self, ball: LpBall, margin: float, loss_bound: float) -> None:
        super().__init__(ball, margin, loss_bound, coarseness=1 if ball.p == 2 else 1000)
        self.virtual_actions: list[Array] = []

    def act(self, hint: Array) -> Array:
        self.virtual_actions.append(self.virtual_action)
        return super().act(hint)


class _Unpushed(_Watched):
    def act(self, hint: Array) -> Array:
        super().act(hint)
        return self.virtual_actions[-1]


def _path(
    ball: LpBall, adversary: Adversary, horizon: int, kind: type[_Watched] = _Watched, loss_bound: float = 1.0
) -> Result:
    """A game of Algorithm 1, with both regrets. The learner and the bound both take β from `loss_bound`."""
    learner = kind(ball, adversary.margin, loss_bound)
    game = transcript(ball, learner, adversary, horizon)
    rounds = zip(learner.virtual_actions, game.hints, game.losses, strict=True)
    incurred = np.array([virtual_loss(ball, *row) for row in rounds])
    lower, upper = best_virtual_losses(ball, game.hints, game.losses)
    virtual = np.cumsum(incurred) - upper
    # Theorem 3.3's bound is the proposition's, at the β of Lemma 3.1.
    bound = bounds.theorem_3_3(ball, adversary.margin, loss_bound)(game.rounds)
    return Result(
        real=played(game.regret, learner.error),
        virtual=played(virtual, upper - lower + learner.error, bound),
        push_gap=abs((game.losses * game.actions).sum(axis=1) - incurred).max(),  # paid less virtual
        excess=((game.regret - virtual) / game.rounds).max(),  # real less virtual regret, a round
        bracket=((upper - lower) / game.rounds).max(),  # around the best virtual point's loss, a round
    )


@experiment(seconds=2e-4, per=["horizon"])
def mirror_path(margin: float, horizon: int) -> Result:
    """Does the mirror force the rate of Proposition 2.2?"""
    return _path(DISC, adversaries.mirror(margin), horizon)


@experiment(seconds=2e-4, per=["horizon"])
def fixed_hint_path(margin: float, horizon: int) -> Result:
    """Do both regrets keep their order and their bound under one hint?"""
    return _path(DISC, adversaries.fixed_hint(margin), horizon)


@experiment(each={"run": "runs"})
def random_path(margin: float, horizon: int, seed: int, run: int) -> Result:
    """Do they under hints from all round the disc, which part them most?"""
    return _path(DISC, adversaries.benign(margin, 2, (seed, run)), min(horizon, RANDOM_ROUNDS))


@experiment(each={"run": "runs"}, seconds=2e-4, per=["horizon"])
def greedy_paths(margin: float, horizon: int, seed: int, run: int) -> Iterator[Result]:
    """Do they on other sets, against an adversary that sees the action?"""
    for ball, share in ((DISC, 4), (LpBall(1.5), 32), (LpBall(2, 3), 32)):
        rng = streams.generator(seed, "virtual hints", ball.name, ball.dimension, run)
        hints = adversaries.unit(rng.normal(size=(3, ball.dimension)) + np.eye(ball.dimension)[1])
        greedy = adversaries.greedy(adversaries.benign(margin, ball.dimension, (seed, run), hints))
        yield _path(ball, greedy, max(horizon // share, 1))


@experiment("overconfident_game", seconds=4e-4, per=["horizon"])
def overconfident(margin: float, horizon: int) -> Result:
    """Control: does EWOO fail with a β that is far too large?"""
    return _path(DISC, adversaries.mirror(margin), horizon, loss_bound=1 / OVERCONFIDENCE)


@experiment(horizon="unpushed_horizon")
def unpushed(margin: float, horizon: int) -> Result:
    """Control: does Lemma 3.2 fail without the push?"""
    return _path(DISC, adversaries.mirror(margin), horizon, _Unpushed)


def _doubling(adversary: Adversary, horizon: int) -> Result:
    learner, margin = DoublingAlgorithmOne(DISC), adversary.margin
    curve = play(DISC, learner, adversary, horizon, bounds.doubling(DISC, margin))
    return Result(
        margin=margin,
        guess=learner.guess,
        restarts=learner.restarts,
        curve=curve,
        transcript=lambda rounds: transcript(DISC, DoublingAlgorithmOne(DISC), adversary, rounds),
    )


@experiment(each={"margin": "margins"}, seconds=1e-4, per=["horizon"])
def doubling(margin: float, horizon: int) -> Result:
    """What does the doubling trick pay against the mirror, for each α?"""
    return _doubling(adversaries.mirror(margin), horizon)


@experiment(margin="least_margin", seconds=1e-4, per=["horizon"])
def staircase(margin: float, horizon: int) -> Result:
    """What does the doubling trick pay if every guess is used and refuted?

    The adversary is the mirror, and cuts its margin to just under half at equal intervals.
    """
    steps = [max(0.999 * 2.0**-k, margin) for k in range(math.ceil(-math.log2(margin)))] or [1.0]
    length = 2 * math.ceil(horizon / (2 * len(steps)))
    hints, losses = np.concatenate([next(adversaries.mirror(step).blocks(length)) for step in steps], axis=1)
    return _doubling(adversaries.recorded(hints, losses, margin), horizon)


@experiment("search")
def doubling_searched(**search: Any) -> Answer:
    """Can the checker break the doubling trick's bound?"""
    return check("hint-doubling", guarantees.doubling, horizon=64, cores=1, **search)


class _Hasty(DoublingAlgorithmOne):
    """Divides its guess by 16 where it should halve it, and so learns too slowly."""

    def lowered(self, margin: float) -> float:
        return super().lowered(margin) ** 4


@experiment
def hasty_doubling() -> RegretCurve:
    """Control: does a learner that lowers its guess too far break the bound?"""
    return play(DISC, _Hasty(DISC), adversaries.mirror(0.5), 1024, bounds.doubling(DISC, 0.5))

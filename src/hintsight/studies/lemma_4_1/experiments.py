"""The games behind Lemma 4.1. Those behind the net of hints are in net.py."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from hintsight.audit.curves import played
from hintsight.checker.answer import Answer
from hintsight.checker.linear import check
from hintsight.geometry.action_sets import ActionSet, LpBall
from hintsight.hints import adversaries, baselines, bounds, guarantees
from hintsight.hints.players import Adversary
from hintsight.hints.transcript import transcript
from hintsight.numerics import seeds as streams
from hintsight.study import Result, experiment
from hintsight.toolkit.hint_games import printed_disc
from hintsight.user import sets

CONTROL: dict[str, Any] = {"horizon": 128, "budget": 20_000}  # a search ends once it has broken the bound
NO_MARGIN = -1


def _leader(action_set: ActionSet, adversary: Adversary, horizon: int) -> Result:
    """A game of Follow-the-Leader, held to the lemma and its proof, and with a margin to the corollary."""
    game = transcript(action_set, baselines.FollowTheLeader(action_set), adversary, horizon)
    hint, corollary = game.hints[0], None
    if adversary.margin > 0:
        bound = bounds.lemma_4_1_with_margin(action_set, hint, adversary.margin)
        corollary = played(game.regret, bound=bound(game.rounds))
    terms = bounds.lemma_4_1_terms(action_set, hint, game.losses)
    next_leaders = action_set.argmin(game.losses.cumsum(axis=0))
    steps = np.einsum("ti,ti->t", game.losses, game.actions - next_leaders)
    return Result(
        q=action_set.convexity_power,
        curve=played(game.regret, bound=terms.cumsum()),
        steps_excess=(game.regret - steps.cumsum()).max(),  # over Σ c·(xₜ − xₜ₊₁)
        worst_step=(abs(steps[terms > 0]) / terms[terms > 0]).max(initial=0),  # over equation (4)
        corollary=corollary,
        transcript=lambda rounds: transcript(
            action_set, baselines.FollowTheLeader(action_set), adversary, rounds
        ),
    )


@experiment(each={"p": "exponents"}, horizon="short_horizon")
def alternating(p: float, dimension: int, margin: float, horizon: int) -> Result:
    """Can the rate be forced? c = (α, ±s) where the ball is flattest: on an axis for p ≥ 2, and on a diagonal below."""
    adversary = adversaries.fixed_hint(margin, dimension, 0 if p >= 2 else math.pi / 4)
    return _leader(LpBall(p, dimension), adversary, horizon)


@experiment(each={"p": "exponents"}, horizon="short_horizon", seconds=1e-6, per=["horizon", "seeds"])
def uneven_norms(
    p: float, dimension: int, margin: float, horizon: int, seed: int, seeds: int
) -> Iterator[Result]:
    """Does the lemma hold when norms span three decades, or are zero?

    The one hint has a random direction. Each loss is turned to hurt the leader most.
    """
    for run in range(seeds):
        rng = streams.generator(seed, "lemma-4.1", run)
        direction = rng.uniform(0, 2 * math.pi)
        turns = math.acos(margin) * rng.choice([-1, 1], horizon)
        norms = 10 ** rng.uniform(-3, 0, horizon) * (rng.random(horizon) < 0.7)
        hints = adversaries.planar(np.full(horizon, direction), dimension)
        losses = norms[:, None] * adversaries.planar(direction + turns, dimension)
        yield _leader(
            LpBall(p, dimension), adversaries.greedy(adversaries.recorded(hints, losses, margin)), horizon
        )


@experiment(each={"p": "exponents"}, horizon="short_horizon", seconds=4e-7, per=["horizon", "seeds"])
def partial_sums(p: float, dimension: int, horizon: int, seed: int, seeds: int) -> Iterator[Result]:
    """Does the lemma hold when only the partial sums agree with the hint?

    Along the hint the losses take a random walk that is reflected short of zero, so many point against it.
    """
    for run in range(seeds):
        rng = streams.generator(seed, "lemma-4.1", "partial sums", run)
        hint, across = adversaries.planar(rng.uniform(0, 2 * math.pi) + np.array([0, math.pi / 2]), dimension)
        along = np.diff(0.01 + np.abs(rng.uniform(-0.6, 0.6, horizon).cumsum()), prepend=0)
        losses = np.outer(along, hint) + np.outer(rng.uniform(-0.7, 0.7, horizon), across)
        yield _leader(LpBall(p, dimension), adversaries.periodic(hint, losses, NO_MARGIN), horizon)


def _search(learner: str = "ftl", **options: Any) -> Answer:
    """Any loss may point against the hint. The lemma's bound is infinite once their sum does."""
    bound = guarantees.lemma_4_1
    return check(learner, bound, hints=1, wrong_hints=True, cores=1, **options)


@experiment("searches")
def searched(action_set: sets.SetLike, dimension: int | None = None, **options: Any) -> Result:
    """Can the checker break the lemma?

    The checker's worst game is played once more, to follow the proof's steps in it.
    """
    answer = _search(action_set=action_set, dimension=dimension, **options)
    losses = answer.witness.losses
    rounds = adversaries.recorded(np.array(answer.witness.hints), losses, NO_MARGIN)
    return Result(
        answer=answer, worst_game=_leader(sets.action_set(action_set, dimension), rounds, len(losses))
    )


@experiment("searches_with_margin")
def searched_with_margin(**options: Any) -> Answer:
    """Can the checker break the corollaries?"""
    return check("ftl", guarantees.lemma_4_1_with_margin, hints=1, cores=1, **options)


@experiment
def naive(seed: int) -> Answer:
    """Control: does a learner that only follows the hint break the lemma?"""
    return _search("naive", action_set="l2", seed=seed, **CONTROL)


@experiment
def printed_modulus(seed: int) -> Result:
    """Control: does the lemma fail with the constant that the paper prints for the disc?"""
    return searched(printed_disc(), seed=seed, **CONTROL)

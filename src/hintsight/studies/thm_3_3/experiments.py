"""The games behind Theorem 3.3."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.checker.linear import check
from hintsight.geometry.action_sets import Ellipsoid, LpBall
from hintsight.hints import adversaries, baselines, bounds, guarantees
from hintsight.hints.game import play
from hintsight.hints.players import Adversary
from hintsight.numerics import seeds as streams
from hintsight.studies.thm_3_3.games import COARSE, play_algorithm_one
from hintsight.study import Result, experiment
from hintsight.toolkit.hint_games import DISC, printed_disc
from hintsight.user import sets

# Of the angle between the narrow mirror's hint and loss, the hint takes this share. A smaller one forces a
# steeper slope, but later; this suits games of about 10⁵ rounds.
NARROW_SHARE = 0.35


@experiment("mirror_games", seconds=1.5e-5, per=["horizon"])
def mirror(margin: float, horizon: int) -> Result:
    """Does the mirror force the logarithm, for each α?"""
    return play_algorithm_one(DISC, adversaries.mirror(margin), horizon)


@experiment("fixed_hint_games", seconds=3e-5, per=["horizon"])
def fixed_hint(margin: float, horizon: int) -> Result:
    """Does one hint force the logarithm?"""
    return play_algorithm_one(DISC, adversaries.fixed_hint(margin), horizon)


@experiment(seconds=1.5e-5, per=["horizon"])
def narrow_mirror(margin: float, horizon: int) -> Result:
    """How much more of the bound can be forced?

    This mirror has its hints closer together, which leaves the losses more room to swing.
    """
    angles = math.acos(margin) * np.array([1, -1])
    hints, losses = adversaries.planar(NARROW_SHARE * angles), adversaries.planar((NARROW_SHARE - 1) * angles)
    return play_algorithm_one(
        DISC, adversaries.periodic(hints, losses, margin), horizon, hint_share=NARROW_SHARE
    )


@experiment("search")
def searched(**search: Any) -> Answer:
    """Can the checker break the bound on the user's set?"""
    return check("hint", guarantees.theorem_3_3, cores=1, **search)


@experiment(action_set="set", dimension="search_dimension", alpha="margin")
def geometry(action_set: str, dimension: int | None, alpha: float) -> Result:
    """What are that set's constants d, C, r, R and β?"""
    found = sets.action_set(action_set, dimension)
    return Result(
        d=found.dimension,
        C=found.convexity_constant,
        r=found.inner_radius,
        R=found.outer_radius,
        beta=bounds.exp_concavity(found, alpha),
    )


@experiment(horizon="short_horizon")
def other_sets(margin: float, horizon: int) -> Iterator[Result]:
    """Does the bound hold on other sets? The hints are the mirror's, and each loss hurts the most."""
    for action_set in (Ellipsoid([[1, 0.3], [0, 0.5]]), LpBall(1.5), LpBall(2, 3)):
        greedy = adversaries.greedy(adversaries.mirror(margin, action_set.dimension))
        yield play_algorithm_one(action_set, greedy, horizon, COARSE)


@experiment
def printed_modulus() -> RegretCurve:
    """Control: is the bound false if it and the learner use the constant that the paper prints?"""
    return play_algorithm_one(printed_disc(), adversaries.fixed_hint(margin=0.25), horizon=1024).curve


@experiment(horizon="short_horizon", seconds=6e-5, per=["horizon", "seeds"])
def random_losses(margin: float, horizon: int, seed: int, seeds: int) -> Iterator[Result]:
    """What happens when nobody is against the learner?"""
    for run in range(seeds):
        random = adversaries.benign(margin, 2, (seed, run))
        yield Result(
            with_hints=play_algorithm_one(DISC, random, horizon).curve,
            without_hints=play(DISC, baselines.GradientDescent(DISC), random, horizon),
        )


@experiment(each={"dimension": "sampled_dimensions"}, horizon="short_horizon", seconds=1)
def sampled(dimension: int, margin: float, horizon: int, seed: int) -> Iterator[Result]:
    """Does the sampler agree with exact integrals?

    Games in a plane have an exact integral in any dimension. The sampler is not told of the plane.
    """
    hints, losses = np.zeros((2, 8, dimension))
    hints[:, :2], losses[:, :2] = next(adversaries.benign(margin, 2, (seed, 0)).blocks(8))
    planar = {
        "mirror": adversaries.mirror(margin, dimension),
        "fixed hint": adversaries.fixed_hint(margin, dimension),
        "random cycle": adversaries.periodic(hints, losses, margin),
    }
    for name, adversary in planar.items():
        ball, rng = LpBall(2, dimension), streams.generator(seed, "sampler", name, dimension)
        exact = play_algorithm_one(ball, adversary, horizon, {"planar": True, "coarseness": 10}).curve
        drawn = play_algorithm_one(ball, adversary, horizon, {"rng": rng}).curve
        yield Result(adversary=name, dimension=dimension, exact=exact, sampled=drawn)


@experiment
def naive_on_mirror(margin: float, horizon: int) -> RegretCurve:
    """What does following the hint alone pay against the mirror?"""
    return play(DISC, baselines.Naive(DISC), adversaries.mirror(margin), horizon)


@experiment
def descent_on_mirror(margin: float, horizon: int) -> RegretCurve:
    """What does ignoring the hint pay against the mirror?"""
    return play(DISC, baselines.GradientDescent(DISC), adversaries.mirror(margin), horizon)


def _example() -> Adversary:
    """The example of Section 3."""
    return adversaries.periodic([0, 1], [1, 0.5], margin=1 / math.sqrt(5), loss_bound=math.sqrt(5) / 2)


@experiment
def naive_on_example(horizon: int) -> RegretCurve:
    """Is the example of Section 3 right?"""
    example = _example()
    bound = bounds.theorem_3_3(DISC, example.margin, example.loss_bound)
    return play(DISC, baselines.Naive(DISC), example, horizon, bound)


@experiment(horizon="example_horizon")
def learning_on_example(horizon: int) -> RegretCurve:
    """Control: does Algorithm 1 escape that example?"""
    return play_algorithm_one(DISC, _example(), horizon).curve

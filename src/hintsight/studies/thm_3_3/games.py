"""How this study plays Algorithm 1."""

from functools import partial

from hintsight.geometry.action_sets import ActionSet
from hintsight.hints import bounds
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.game import play
from hintsight.hints.players import Adversary
from hintsight.hints.transcript import transcript
from hintsight.study import Record, Result

COARSE = {"coarseness": 1000}  # times the tolerance, for games that need three digits and not six


def play_algorithm_one(
    action_set: ActionSet, adversary: Adversary, horizon: int, options: Record | None = None, **labels: float
) -> Result:
    """A game of Algorithm 1 with these options, held to the theorem's bound."""
    terms = action_set, adversary.margin, adversary.loss_bound
    learner = partial(AlgorithmOne, *terms, **(options or {}))
    return Result(
        curve=play(action_set, learner(), adversary, horizon, bounds.theorem_3_3(*terms)),
        transcript=lambda rounds: transcript(action_set, learner(), adversary, rounds),
        margin=adversary.margin,
        **labels,
    )

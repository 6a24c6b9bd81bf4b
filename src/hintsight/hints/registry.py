"""The one list of the linear game's built-in learners, each with what is proved about it.

Settings and help texts read this list, so a learner's own module is imported only when it is made.
"""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

from hintsight.errors import InputError
from hintsight.hints import bounds, guarantees
from hintsight.hints.guarantees import Guarantee
from hintsight.hints.terms import PlayedGame, Terms

if TYPE_CHECKING:
    from hintsight.hints.players import Learner


@dataclass(frozen=True)
class BuiltIn:
    """`make(terms, **parameters)` gives a fresh learner. Every one plays on when a hint is wrong or zero."""

    title: str  # for legends and tables
    description: str
    make: Callable[..., "Learner"]
    guarantee: Guarantee | None = None  # when every hint has the margin α
    without_margin: Guarantee | None = None  # when some hints miss it, or are zero
    why_no_guarantee: str = ""
    integrates: bool = False  # so a round costs a thousand times more, and the learner has an `error`
    special_purpose: bool = False  # made for one kind of game, so it joins no comparison

    @property
    def parameters(self) -> dict[str, Any]:
        """Their names and defaults."""
        _, *named = inspect.signature(self.make).parameters.values()
        return {parameter.name: parameter.default for parameter in named}


def _algorithm_one(terms: Terms, coarseness: float = 1.0, particles: int = 4096) -> "Learner":
    from hintsight.hints.algorithm_one import AlgorithmOne

    _check_positive(coarseness=coarseness, particles=particles)
    game = terms.action_set, terms.margin, terms.loss_scale
    return AlgorithmOne(*game, coarseness=coarseness, particles=int(particles))


def _doubling(terms: Terms) -> "Learner":
    from hintsight.hints.doubling import DoublingAlgorithmOne

    return DoublingAlgorithmOne(terms.action_set, terms.loss_scale)


def _algorithm_two(terms: Terms) -> "Learner":
    from hintsight.hints.algorithm_two import AlgorithmTwo

    return AlgorithmTwo(terms.action_set)


def _algorithm_two_on_a_net(terms: Terms) -> "Learner":
    from hintsight.hints.algorithm_two import AlgorithmTwo
    from hintsight.hints.net import net_cells

    return AlgorithmTwo(terms.action_set, net_cells(terms.margin, terms.dimension))


def _leader(terms: Terms) -> "Learner":
    from hintsight.hints.baselines import FollowTheLeader

    return FollowTheLeader(terms.action_set)


def _gradient_descent(terms: Terms, step: float = 1.0) -> "Learner":
    from hintsight.hints.baselines import GradientDescent

    _check_positive(step=step)
    return GradientDescent(terms.action_set, terms.loss_bound / step)


def _optimistic(terms: Terms, step: float = 1.0, trust: float = 1.0) -> "Learner":
    from hintsight.hints.baselines import GradientDescent

    _check_positive(step=step, trust=trust)
    error = bounds.guess_error(terms.margin, terms.loss_bound, trust)
    return GradientDescent(terms.action_set, error / step, trust * terms.margin * terms.loss_bound)


def _naive(terms: Terms) -> "Learner":
    from hintsight.hints.baselines import Naive

    return Naive(terms.action_set)


def _surrogate_descent(terms: Terms) -> "Learner":
    from hintsight.hints.surrogate import SurrogateDescent

    return SurrogateDescent(terms.action_set, terms.loss_scale, terms.margin)


def _surrogate_leader(terms: Terms) -> "Learner":
    from hintsight.hints.leaders import SurrogateLeader

    return SurrogateLeader(terms.action_set)


def _smoothed_leader(terms: Terms) -> "Learner":
    from hintsight.hints.leaders import SmoothedLeader

    return SmoothedLeader(terms.action_set, terms.loss_bound)


def _minimax(terms: Terms) -> "Learner":
    from hintsight.hints.values.players import MinimaxPlayer

    if not isinstance(terms, PlayedGame):
        raise InputError("the minimax player needs to know the losses that can come")
    return MinimaxPlayer(terms.action_set, terms.losses, terms.horizon)


def _check_positive(**parameters: object) -> None:
    for name, value in parameters.items():
        if not (isinstance(value, Real) and 0 < float(value) < math.inf):
            raise InputError(f"the parameter {name} must be a positive number, not {value!r}")


BUILT_IN = {
    "hint": BuiltIn(
        "Algorithm 1",
        "Algorithm 1: EWOO on the virtual losses, on L_p balls with 1 < p ≤ 2",
        _algorithm_one,
        guarantees.THEOREM_3_3,
        integrates=True,
    ),
    "hint-doubling": BuiltIn(
        "Algorithm 1 with doubling",
        "Algorithm 1 without knowing α",
        _doubling,
        guarantees.DOUBLING,
        integrates=True,
    ),
    "hint-set": BuiltIn(
        "Algorithm 2",
        "Algorithm 2: one Follow-the-Leader for each distinct hint",
        _algorithm_two,
        guarantees.THEOREM_4_2,
    ),
    "hint-net": BuiltIn(
        "Algorithm 2 on a net",
        "Algorithm 2 on an α/2-net, for hints that seldom repeat",
        _algorithm_two_on_a_net,
        guarantees.THEOREM_4_2_ON_A_NET,
    ),
    "ftl": BuiltIn(
        "Follow-the-Leader",
        "Follow-the-Leader",
        _leader,
        guarantees.LEMMA_4_1_WITH_MARGIN,
        without_margin=guarantees.LEMMA_4_1,
    ),
    "ogd": BuiltIn(
        "Gradient descent",
        "projected gradient descent, which ignores the hints",
        _gradient_descent,
        guarantees.GRADIENT_DESCENT,
        without_margin=guarantees.GRADIENT_DESCENT,
    ),
    "optimistic": BuiltIn(
        "Optimistic descent",
        "optimistic gradient descent, with the guess αG·hint",
        _optimistic,
        guarantees.OPTIMISTIC_DESCENT,
    ),
    "naive": BuiltIn(
        "Naive strategy",
        "the extreme point against the hint",
        _naive,
        why_no_guarantee="the naive strategy can have linear regret",
    ),
    "surrogate": BuiltIn(
        "Surrogate descent",
        "gradient descent on a curved surrogate, on L_q balls with q ≥ 2",
        _surrogate_descent,
        guarantees.SURROGATE_DESCENT,
        without_margin=guarantees.SURROGATE_DESCENT_WITH_WRONG_HINTS,
    ),
    "surrogate-ftl": BuiltIn(
        "Surrogate leader",
        "Follow-the-Leader on a surrogate, on L_q balls with q ≥ 2",
        _surrogate_leader,
        guarantees.SURROGATE_LEADER,
    ),
    "smoothed-ftl": BuiltIn(
        "Smoothed leader",
        "smoothed Follow-the-Leader, for one hint on an axis of an L_q ball with q ≥ 2",
        _smoothed_leader,
        why_no_guarantee="the smoothed leader's rate is only numerical evidence",
        special_purpose=True,
    ),
    "minimax": BuiltIn(
        "Minimax player",
        "the optimal player for the file's distinct losses and its length",
        _minimax,
        why_no_guarantee="its guarantee is the game's value, which hintsight minimax gives",
        special_purpose=True,
    ),
}

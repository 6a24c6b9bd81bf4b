"""The bounds of `bounds.py` as theorems about a played game: each is a `bound(game)`, as in a user's file."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from hintsight.errors import InputError
from hintsight.hints import bounds
from hintsight.hints.terms import ORTHOGONAL, ROUNDING, PlayedGame
from hintsight.numerics.arrays import Array


@dataclass(frozen=True)
class Guarantee:
    """`bound(game)` is the bound after each round, or raises InputError with the reason why none applies.

    It is infinite from the first round that breaks its `condition`.
    """

    source: str
    bound: Callable[..., Array]
    condition: str = ""

    def on(self, game: PlayedGame, **parameters: Any) -> Array:
        """The bound of a learner with these parameters, of which only some may matter to it."""
        named = inspect.signature(self.bound).parameters
        return self.bound(game, **{name: value for name, value in parameters.items() if name in named})


def theorem_3_3(game: PlayedGame) -> Array:
    return bounds.theorem_3_3(game.action_set, game.margin, game.loss_bound)(game.rounds)


def doubling(game: PlayedGame) -> Array:
    return bounds.doubling(game.action_set, game.margin, game.loss_bound)(game.rounds)


def theorem_4_2(game: PlayedGame) -> Array:
    from hintsight.hints.hint_table import count_distinct

    count = max(count_distinct(game.hints), 1)
    return bounds.theorem_4_2(game.action_set, game.margin, count, game.loss_bound)(game.rounds)


def theorem_4_2_on_a_net(game: PlayedGame) -> Array:
    """A hint within α/2 of one with margin α has margin α/2. |V| counts the cells that were visited."""
    from hintsight.hints.hint_table import count_distinct
    from hintsight.hints.net import net_cells

    count = max(count_distinct(game.hints, net_cells(game.margin, game.dimension)), 1)
    return bounds.theorem_4_2(game.action_set, game.margin / 2, count, game.loss_bound)(game.rounds)


def lemma_4_1_with_margin(game: PlayedGame) -> Array:
    hint = _only_hint(game.hints)
    return bounds.lemma_4_1_with_margin(game.action_set, hint, game.margin, game.loss_bound)(game.rounds)


def lemma_4_1(game: PlayedGame) -> Array:
    return np.cumsum(bounds.lemma_4_1_terms(game.action_set, _only_hint(game.hints), game.losses))


def _only_hint(hints: Array) -> Array:
    from hintsight.hints.hint_table import count_distinct

    if count_distinct(hints, most=2) != 1:
        raise InputError("Lemma 4.1 needs the same hint in every round; hint-set allows several")
    return next(hint for hint in hints if hint.any())


def gradient_descent(game: PlayedGame, step: float = 1.0) -> Array:
    return bounds.gradient_descent(game.action_set, game.loss_bound, step)(game.rounds)


def optimistic_descent(game: PlayedGame, step: float = 1.0, trust: float = 1.0) -> Array:
    error = bounds.guess_error(game.margin, game.loss_bound, trust)
    return bounds.gradient_descent(game.action_set, error, step)(game.rounds)


def surrogate_descent(game: PlayedGame) -> Array:
    return bounds.surrogate_descent(game.action_set, game.margin, game.loss_bound)(game.rounds)


def surrogate_descent_with_wrong_hints(game: PlayedGame) -> Array:
    if game.action_set.convexity_power != 2:
        raise InputError("surrogate descent's bound for wrong hints needs the Euclidean ball")
    along = np.einsum("ti,ti->t", game.losses, game.hints)
    norms = np.sqrt(np.einsum("ti,ti->t", game.losses, game.losses))
    wrong = along <= ORTHOGONAL * norms
    weak = ~wrong & (along < (game.margin * (1 - ROUNDING) - ORTHOGONAL) * norms)
    values = bounds.surrogate_descent_after_wrong_hints(game.margin, game.loss_bound, norms * wrong)
    return np.where(np.logical_or.accumulate(weak), np.inf, values)


def surrogate_leader(game: PlayedGame) -> Array:
    return bounds.surrogate_leader(game.action_set, game.margin, game.loss_bound)(game.rounds)


THEOREM_3_3 = Guarantee("Theorem 3.3", theorem_3_3)
DOUBLING = Guarantee("our bound for the doubling trick", doubling)
THEOREM_4_2 = Guarantee("Theorem 4.2", theorem_4_2)
THEOREM_4_2_ON_A_NET = Guarantee("Theorem 4.2 with margin α/2", theorem_4_2_on_a_net)
LEMMA_4_1_WITH_MARGIN = Guarantee("Lemma 4.1", lemma_4_1_with_margin)
LEMMA_4_1 = Guarantee(
    "Lemma 4.1, from the losses played", lemma_4_1, "Lemma 4.1 needs the sum of c·v to stay positive"
)
GRADIENT_DESCENT = Guarantee("gradient descent's 2RG√(2T)", gradient_descent)
OPTIMISTIC_DESCENT = Guarantee("gradient descent's bound, with the guess's error for G", optimistic_descent)
SURROGATE_DESCENT = Guarantee("our bound for surrogate descent", surrogate_descent)
SURROGATE_DESCENT_WITH_WRONG_HINTS = Guarantee(
    "our bound for surrogate descent with wrong hints",
    surrogate_descent_with_wrong_hints,
    "the bound for wrong hints needs every positive margin to be at least α",
)
SURROGATE_LEADER = Guarantee("our bound for the surrogate leader", surrogate_leader)

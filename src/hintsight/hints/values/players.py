"""Both sides' optimal play in the game with a finite loss set and a known horizon."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hintsight.audit.curves import RegretCurve
from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet
from hintsight.hints.adversaries import periodic
from hintsight.hints.game import play
from hintsight.hints.players import Adversary, Learner
from hintsight.hints.values.dichotomy import best_hint, decide
from hintsight.hints.values.finite_game import FiniteGame, as_losses, first_largest, loss_sizes
from hintsight.hints.values.minimax import backward_induction, check_horizon
from hintsight.hints.values.one_round import solve_rounds
from hintsight.numerics.arrays import Array


class MinimaxPlayer:
    """The learner whose regret is at most the minimax value on every sequence of these losses."""

    def __init__(self, action_set: ActionSet, losses: ArrayLike, horizon: int) -> None:
        check_horizon(horizon)
        table, self.game = as_losses(action_set, losses), FiniteGame.of(action_set, losses)
        self.certificate, self.losses = decide(action_set, table), table[self.game.rows]
        self.horizon, self.rounds, self.state = horizon, 0, 0
        if not self.certificate.trivial:
            self.values = backward_induction(self.game, horizon)

    def continuations(self) -> Array:
        """The value that follows each loss, in units of `game.scale`."""
        if self.rounds == self.horizon:
            raise InputError(f"the minimax player was prepared for only {self.horizon} rounds")
        if self.certificate.trivial:
            return -self.game.minima(self.game.losses)
        return self.values.after(self.rounds, self.state)

    def act(self, hint: Array) -> Array:
        if self.certificate.trivial:
            return self.certificate.actions[0].copy()
        return solve_rounds(self.game, self.continuations()[None]).actions[0] + self.game.centre

    def update(self, loss: Array) -> None:
        if self.certificate.trivial or not loss_sizes(self.game.action_set, loss):
            return
        distances = np.abs(self.losses - loss).max(axis=1)
        if not distances.min() <= 1e-12 * np.abs(loss).max():
            raise InputError(f"the minimax player was not prepared for the loss {np.asarray(loss).tolist()}")
        self.rounds, self.state = self.rounds + 1, self.values.successor(self.state, int(distances.argmin()))

    def restart(self) -> None:
        self.rounds = self.state = 0


def under_best_hint(losses: Array, picks: ArrayLike) -> Adversary:
    """Repeats the rows `picks` of `losses`, under the hint that is best for all of `losses`."""
    hint, margin = best_hint(losses)
    if hint is None:
        hint, margin = np.eye(1, losses.shape[1])[0], -1
    return periodic(hint, losses[np.asarray(picks)], margin, float(np.linalg.norm(losses, axis=1).max()))


def face_minimax_adversary(
    action_set: ActionSet, learners: Sequence[Learner], losses: ArrayLike, horizon: int
) -> list[RegretCurve]:
    """Answers each action with the loss that leaves the most regret: no learner ends below the value."""
    guide = MinimaxPlayer(action_set, losses, horizon)

    def respond(body: object, total: Array, action: Array, hint: Array, loss: Array, scratch: Array) -> None:
        outlook = guide.game.losses @ (action - guide.game.centre) + guide.continuations()
        loss[:] = guide.losses[first_largest(outlook)]
        guide.update(loss)

    planned, outcomes = under_best_hint(as_losses(action_set, losses), [0]), []
    adversary = replace(planned, respond=respond) if len(guide.losses) else planned
    for learner in learners:
        guide.restart()
        outcomes.append(play(action_set, learner, adversary, horizon))
    return outcomes

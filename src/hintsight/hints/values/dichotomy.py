"""Which branch of Theorems 5.1 and 5.2 a game is on, with a certificate."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from hintsight.geometry.action_sets import ActionSet, LpBall, Polytope
from hintsight.geometry.hull import hull_weights
from hintsight.hints.values.finite_game import (
    FiniteGame,
    InaccurateSolve,
    as_losses,
    first_largest,
    loss_sizes,
)
from hintsight.numerics.arrays import Array

# Losses that differ by less than this share of their size count as tied.
TIE = 1e-12


@dataclass(frozen=True)
class Branch:
    """Why regret is zero, or why it grows at least at `rate`. `mixture` has one weight for each loss.

    - Rate "0": `actions[0]` minimises every loss.
    - Rate "sqrt(T)": both `actions` minimise the mixture's mean, but differ on one of its losses.
      Under independent draws no learner gains on either, while the better one in hindsight does.
    - Rate "log(T)": the set is smooth, and the mixture's two losses have the different minimisers
      `actions`. Draws with an unknown bias make every learner pay for estimating it.
    """

    rate: Literal["0", "sqrt(T)", "log(T)"]
    actions: Array
    mixture: Array

    @property
    def trivial(self) -> bool:
        return self.rate == "0"

    def __str__(self) -> str:
        actions = " and ".join(f"({', '.join(f'{x + 0:.6g}' for x in row)})" for row in self.actions)
        used = np.flatnonzero(self.mixture)
        if self.trivial:
            return f"The action {actions} minimises every loss, so playing it has zero regret."
        if self.rate == "log(T)":
            reason = f"losses {used[0] + 1} and {used[1] + 1} with an unknown bias: their minimisers are"
        else:
            draws = ", ".join(f"loss {row + 1} with probability {self.mixture[row]:.6g}" for row in used)
            reason = f"{draws}: the mean is minimised by both"
        return f"Every learner has regret of order at least {self.rate}. Draw {reason} {actions}."


def is_polyhedral(action_set: ActionSet) -> bool:
    return isinstance(action_set, Polytope) or (
        isinstance(action_set, LpBall) and action_set.p in (1, np.inf)
    )


def _directions(losses: Array) -> Array:
    scaled = losses / np.abs(losses).max(axis=1, keepdims=True)
    return scaled / np.linalg.norm(scaled, axis=1, keepdims=True)


def best_hint(losses: Array) -> tuple[Array | None, float]:
    """The fixed hint with the largest margin α, or (None, 0) where no hint is valid for all losses."""
    nonzero = losses[losses.any(axis=1)]
    if not len(nonzero):
        return np.eye(1, losses.shape[1])[0], 1.0
    directions = _directions(nonzero)
    nearest = hull_weights(directions, np.zeros(losses.shape[1])) @ directions
    hint = nearest / max(float(np.linalg.norm(nearest)), TIE)
    margin = float((directions @ hint).min())
    return (hint, min(margin, 1.0)) if margin > TIE else (None, 0.0)


def _unit_losses(game: FiniteGame) -> Array:
    return game.losses / loss_sizes(game.action_set, game.losses)[:, None]


def _slack(game: FiniteGame, losses: Array, action: Array) -> Array:
    return losses @ action - game.minima(losses)


def _on_polytope(game: FiniteGame, losses: Array) -> Branch:
    # If some losses share a minimiser, then every minimiser of their sum is one. Each loss that
    # joins shrinks that face, so a conflict shows among at most d + 2 of them.
    mixture, worst = np.zeros(len(losses)), 0
    while not mixture[worst]:
        mixture[worst] = 1
        leader = game.minimisers(mixture @ losses)
        slack = _slack(game, losses, leader)
        if slack.max() <= TIE:
            return Branch("0", leader[None], 0 * mixture)
        conflict = slack * mixture
        worst = first_largest(conflict if conflict.max() > TIE else slack)

    # Newton's method finds where the leader stops being optimal on the way to its worst loss.
    start, end = mixture / mixture.sum(), np.eye(1, len(losses), worst)[0]
    mixture = end
    while _slack(game, mixture @ losses, leader) > TIE / 2:
        rival = game.minimisers(mixture @ losses)
        behind, ahead = np.array([start, end]) @ losses @ (leader - rival)
        mixture = start + max(behind / (behind - ahead), 0) * (end - start)
    return Branch("sqrt(T)", np.array([leader, rival]), mixture)


def _on_smooth_set(game: FiniteGame, losses: Array) -> Branch:
    # A smooth set has one normal at each point, and its support function's only kink is at zero.
    directions = _directions(losses)
    distances = np.linalg.norm(directions - directions[0], axis=1)
    if distances.max() <= TIE:
        return Branch("0", game.minimisers(losses[:1]), np.zeros(len(losses)))
    mixture = hull_weights(losses, np.zeros_like(game.centre))
    if loss_sizes(game.action_set, mixture @ losses) <= TIE / 2:
        return Branch("sqrt(T)", game.minimisers(np.outer([1, -1], losses[first_largest(mixture)])), mixture)
    pair = [0, first_largest(distances)]
    return Branch("log(T)", game.minimisers(losses[pair]), np.bincount(pair, minlength=len(losses)) / 2)


def _holds(game: FiniteGame, losses: Array, certificate: Branch) -> bool:
    """Rechecks the certificate's own statement, and nothing of the search that found it."""
    actions, mixture = certificate.actions, certificate.mixture
    if certificate.trivial:
        return bool(np.abs(_slack(game, losses, actions[0])).max() <= 4 * TIE)
    used = losses[mixture > 0]
    if certificate.rate == "log(T)":
        distinct = np.linalg.norm(np.subtract(*_directions(used))) > TIE
        return bool(distinct and np.abs((used * actions).sum(axis=1) - game.minima(used)).max() <= TIE)
    tied = max(abs(_slack(game, mixture @ losses, action)) for action in actions) <= TIE
    return bool(tied and mixture.min() >= 0 and np.abs(used @ np.subtract(*actions)).max() > TIE / 2)


def decide(action_set: ActionSet, losses: ArrayLike) -> Branch:
    """The branch of the dichotomy, for any polytope, L_p ball or ellipsoid and any finite loss set."""
    table = as_losses(action_set, losses)
    game, mixture = FiniteGame.of(action_set, table), np.zeros(len(table))
    if not len(game.losses):
        return Branch("0", game.minimisers(table[:1]) + game.centre, mixture)
    # The branch depends only on directions, and a tiny loss beside a huge one must still count.
    unit_losses = _unit_losses(game)
    found = (_on_polytope if is_polyhedral(action_set) else _on_smooth_set)(game, unit_losses)
    if not _holds(game, unit_losses, found):
        raise InaccurateSolve(f"the certificate for the rate {found.rate} failed its check")
    mixture[game.rows] = found.mixture
    if found.rate == "sqrt(T)":
        mixture[game.rows] /= loss_sizes(game.action_set, game.losses)
        mixture /= mixture.sum()
    return Branch(found.rate, found.actions + game.centre, mixture)

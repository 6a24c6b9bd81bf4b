"""The numerical side of Algorithm 1: how EWOO's mean is integrated or sampled, and how accurately."""

import math

import numpy as np

from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet, Ellipsoid, LpBall
from hintsight.hints.bounds import exp_concavity
from hintsight.hints.virtual_loss import VirtualHistory, VirtualLoss
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.balls import ball_chart, ball_embedding, uniform_coordinates
from hintsight.numerics.gibbs.ewoo import EWOO
from hintsight.numerics.gibbs.particles import Particles
from hintsight.numerics.gibbs.quadrature import Quadrature
from hintsight.numerics.seeds import generator

MAX_SAMPLED_DIMENSION = 20
REMEMBERED = 8  # rounds, and hints, whose work is kept in case they recur
# The error allowed in ln Z/β, in units of G·r, by the dimension of the integral.
TOLERANCE = {1: 2e-7, 2: 2e-7, 3: 3e-5}
CREASED_TOLERANCE = {1: 2e-7, 2: 5e-8, 3: 8e-6}  # for p < 2, where the error stays close to what is allowed
# The regret's error is that of ln Z over β, so rounding alone spoils it once β·G·r is smaller than this.
SMALLEST_CURVATURE = 1e-9


class VirtualEWOO(EWOO):
    """EWOO on the virtual losses, at Lemma 3.1's rate β. It runs on a unit ball, which is mapped to the set.

    The mean is integrated in up to three dimensions, and sampled above with `particles` drawn from `rng`.
    `planar` promises that hints and losses stay in the plane of a ball's first two axes, which leaves three
    dimensions to integrate whatever d is. `coarseness` multiplies the quadrature's tolerance.
    """

    history: VirtualHistory

    def __init__(
        self,
        action_set: ActionSet,
        margin: float,
        loss_bound: float,
        *,
        planar: bool = False,
        coarseness: float = 1.0,
        particles: int = 4096,
        rng: np.random.Generator | None = None,
    ) -> None:
        if not 0 < margin <= 1 or not 0 < loss_bound < np.inf:
            raise InputError(f"Algorithm 1 needs 0 < α ≤ 1 and G > 0, not α = {margin} and G = {loss_bound}")
        ball, self._frame = _as_ball(action_set, planar)
        self._unframe = None if self._frame is None else np.linalg.pinv(self._frame)
        self._action_set, self._planar = action_set, planar
        self._loss_scale = loss_bound * action_set.inner_radius
        rate, history = exp_concavity(action_set, margin, loss_bound), VirtualHistory(ball)
        if rate * self._loss_scale < SMALLEST_CURVATURE:
            raise InputError(
                f"α = {margin:g} on {action_set.name} makes β too small for Algorithm 1 in doubles"
            )
        density: Quadrature | Particles
        if ball.dimension in TOLERANCE:
            charts, creased = [ball_chart(ball.p, action_set.dimension)], ball.p < 2
            allowed = (CREASED_TOLERANCE if creased else TOLERANCE)[ball.dimension]
            self._tolerance = max(coarseness * allowed * rate * self._loss_scale, 1e-13)
            density = Quadrature(
                charts, ball.dimension, history, rate, self._tolerance, creased, calibrated=True
            )
        elif ball.dimension <= MAX_SAMPLED_DIMENSION:
            rng = generator(0, "Algorithm 1") if rng is None else rng
            start = uniform_coordinates(ball.p, ball.dimension, particles, rng)
            density = Particles(ball_embedding(ball.p), start, history, rate, rng)
        else:
            raise InputError(
                f"Algorithm 1 runs in up to {MAX_SAMPLED_DIMENSION} dimensions, not {ball.dimension}"
            )
        super().__init__(density, history)
        self._incurred, self._cumulative_loss = 0.0, np.zeros(action_set.dimension)
        self._rounds: dict[bytes, VirtualLoss] = {}
        self._pushed_nodes: dict[bytes, Array] = {}
        self._version = density.version

    def act(self) -> Array:
        return super().act() if self._frame is None else self._frame @ super().act()

    def learn(self, hint: Array, loss: Array, action: Array) -> None:
        """Adds the round's ĉ. The `action` only tells how large the regret is, and so how accurate to be."""
        key = hint.tobytes() + loss.tobytes()
        if key not in self._rounds:
            if len(self._rounds) == REMEMBERED:
                self._rounds.clear()
            self._rounds[key] = self._virtual_loss(hint, loss)
        self.update(self._rounds[key])
        self._incurred += loss.dot(action)
        self._cumulative_loss += loss
        if isinstance(density := self.density, Quadrature) and density.rounds % 16 == 0:
            # The accuracy is relative to the regret, within limits, since a regret may shrink again.
            regret = self._incurred + float(self._action_set.support(-self._cumulative_loss))
            density.tolerance = self._tolerance * min(max(abs(regret) / (4 * self._loss_scale), 1), 30)

    def _virtual_loss(self, hint: Array, loss: Array) -> VirtualLoss:
        if self._planar and (loss[2:].any() or hint[2:].any()):
            raise InputError("a planar game has a hint or a loss outside the plane of the first two axes")
        if self._frame is not None and self._unframe is not None:
            hint, loss = self._unframe.dot(hint), loss.dot(self._frame)
        if length := math.sqrt(hint.dot(hint)):
            # ĉ is the least loss on a chord, which a hint that is wrong puts at the other end.
            hint = hint / (-length if hint.dot(loss) < 0 else length)
        return VirtualLoss(self.history.ball, hint, loss.copy())

    def at_nodes(self, virtual: VirtualLoss) -> Array:
        """ĉ at the nodes. Their pushed images are kept for hints that recur, which leaves one product."""
        nodes, key = self.density.points, virtual.hint.tobytes()
        if self._version != self.density.version:
            self._version, self._pushed_nodes = self.density.version, {}
        if key not in self._pushed_nodes:
            # The history has this round's own array of losses until a second round has the hint.
            if self.history.totals[key] is virtual.loss or len(self._pushed_nodes) == REMEMBERED:
                return virtual(nodes)
            self._pushed_nodes[key] = virtual.pushed(nodes)
        return virtual.loss.dot(self._pushed_nodes[key])


def _as_ball(action_set: ActionSet, planar: bool) -> tuple[LpBall, Array | None]:
    """The unit ball that EWOO runs on and, unless that is the set, the matrix that maps it to actions."""
    if isinstance(action_set, Ellipsoid) and not planar:
        return LpBall(2, action_set.dimension), action_set.matrix
    if not (isinstance(action_set, LpBall) and 1 < action_set.p <= 2):
        needed = "an L_p ball with 1 < p ≤ 2" + ("" if planar else " or an ellipsoid")
        raise InputError(f"Algorithm 1 needs {needed}, and {action_set.name} is not one")
    if planar and action_set.dimension > 2:
        # The third coordinate is a norm, and by symmetry the mean has no part outside the plane.
        return LpBall(action_set.p, 3), np.eye(action_set.dimension, 3) * [1, 1, 0]
    return action_set, None

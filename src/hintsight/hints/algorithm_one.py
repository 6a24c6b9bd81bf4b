"""Algorithm 1: EWOO on the virtual losses, with its point pushed along −v to the boundary."""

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
CACHED_HINTS = 8
# The error allowed in ln Z/β, in units of G·r, by the dimension of the integral.
TOLERANCE = {1: 2e-7, 2: 2e-7, 3: 3e-5}
# The regret's error is that of ln Z over β, so rounding alone spoils it once β·G·r is smaller than this.
SMALLEST_CURVATURE = 1e-9


def _as_ball(action_set: ActionSet, planar: bool) -> tuple[LpBall, Array]:
    """The unit ball that EWOO runs on, and the matrix that maps its points to actions."""
    if isinstance(action_set, Ellipsoid) and not planar:
        return LpBall(2, action_set.dimension), action_set.matrix
    if not (isinstance(action_set, LpBall) and 1 < action_set.p <= 2):
        needed = "an L_p ball with 1 < p ≤ 2" + ("" if planar else " or an ellipsoid")
        raise InputError(f"Algorithm 1 needs {needed}, and {action_set.name} is not one")
    if planar and action_set.dimension > 2:
        # The third coordinate is a norm, and by symmetry the mean has no part outside the plane.
        return LpBall(action_set.p, 3), np.eye(action_set.dimension, 3) * [1, 1, 0]
    return action_set, np.eye(action_set.dimension)


class AlgorithmOne:
    """Algorithm 1 on an ellipsoid, or an L_p ball with 1 < p ≤ 2, for margin α and losses of norm up to G.

    EWOO's mean is integrated in up to three dimensions, and sampled above with `particles` drawn from `rng`.
    `planar` promises that hints and losses stay in the plane of a ball's first two axes, which leaves three
    dimensions to integrate whatever d is. `coarseness` multiplies the quadrature's tolerance.
    """

    def __init__(
        self,
        action_set: ActionSet,
        margin: float,
        loss_bound: float = 1.0,
        *,
        planar: bool = False,
        coarseness: float = 1.0,
        particles: int = 4096,
        rng: np.random.Generator | None = None,
    ) -> None:
        if not 0 < margin <= 1 or not 0 < loss_bound < np.inf:
            raise InputError(f"Algorithm 1 needs 0 < α ≤ 1 and G > 0, not α = {margin} and G = {loss_bound}")
        self._ball, self._frame = ball, frame = _as_ball(action_set, planar)
        self.action_set, self._planar, self._unframe = action_set, planar, np.linalg.pinv(frame)
        self._loss_scale = loss_bound * action_set.inner_radius
        rate, self._history = exp_concavity(action_set, margin, loss_bound), VirtualHistory(ball)
        if rate * self._loss_scale < SMALLEST_CURVATURE:
            raise InputError(
                f"α = {margin:g} on {action_set.name} makes β too small for Algorithm 1 in doubles"
            )
        density: Quadrature | Particles
        if ball.dimension in TOLERANCE:
            self._tolerance = max(coarseness * TOLERANCE[ball.dimension] * rate * self._loss_scale, 1e-13)
            charts, smooth = [ball_chart(ball.p, action_set.dimension)], ball.p == 2
            density = Quadrature(
                charts, ball.dimension, self._history, rate, self._tolerance, smooth, calibrated=True
            )
        elif ball.dimension > MAX_SAMPLED_DIMENSION:
            raise InputError(
                f"Algorithm 1 runs in up to {MAX_SAMPLED_DIMENSION} dimensions, not {ball.dimension}"
            )
        else:
            rng = rng or generator(0, "Algorithm 1")
            start = uniform_coordinates(ball.p, ball.dimension, particles, rng)
            density = Particles(ball_embedding(ball.p), start, self._history, rate, rng)
        self.ewoo = EWOO(density, self._history)
        self._pushed_nodes: dict[bytes, Array] = {}
        self._version = density.version
        self._incurred, self._cumulative_loss = 0.0, np.zeros(action_set.dimension)

    @property
    def error(self) -> float:
        """The estimated error of the regret; a standard error where EWOO's mean is sampled."""
        return self.ewoo.error

    @property
    def virtual_action(self) -> Array:
        """x̂, EWOO's point before the push."""
        return self._frame @ self.ewoo.act()

    def act(self, hint: Array) -> Array:
        self._hint = np.array(hint, dtype=float)
        self._action = self.action_set.push(self.virtual_action, self._hint)
        return self._action.copy()

    def update(self, loss: Array) -> None:
        if self._planar and (loss[2:].any() or self._hint[2:].any()):
            raise InputError("a planar game has a hint or a loss outside the plane of the first two axes")
        self._incurred += loss @ self._action
        self._cumulative_loss += loss
        hint, loss = self._unframe @ self._hint, loss @ self._frame
        # ĉ is the least loss on a chord, which a hint that is wrong puts at the other end.
        hint /= (np.sqrt(hint @ hint) or 1) * (-1 if hint @ loss < 0 else 1)
        self.ewoo.update(VirtualLoss(self._ball, hint[None], loss[None]), self._at_nodes(hint, loss))
        if isinstance(density := self.ewoo.density, Quadrature) and density.rounds % 16 == 0:
            # The accuracy is relative to the regret, within limits, since a regret may shrink again.
            regret = self._incurred + self.action_set.support(-self._cumulative_loss)
            density.tolerance = self._tolerance * min(max(abs(regret) / (4 * self._loss_scale), 1), 30)

    def _at_nodes(self, hint: Array, loss: Array) -> Array | None:
        """ĉ at EWOO's nodes, from their pushed images, which are kept for hints that recur."""
        density, key = self.ewoo.density, hint.tobytes()
        if density.version != self._version:
            self._pushed_nodes, self._version = {}, density.version
        if key not in self._pushed_nodes:
            if key not in self._history.rows or len(self._pushed_nodes) == CACHED_HINTS:
                return None
            self._pushed_nodes[key] = self._ball.push(density.points, hint).T.copy()
        return loss @ self._pushed_nodes[key]

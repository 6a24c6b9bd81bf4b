"""Adaptive quadrature that follows a density ∝ exp(−η·F) while F gains a loss each round."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel
from hintsight.numerics.gibbs.lobatto import ORDERS, lobatto_rule
from hintsight.numerics.gibbs.mass_errors import LEAST_CALIBRATION, Masses, MassEstimator
from hintsight.numerics.gibbs.panels import Chart, Mesher, Panels, Potential

CREASED_ORDERS = {**ORDERS, 2: 20}
REMEMBERED_LOSSES = 8
# A calibration lasts until the error, or the number of rounds, has grown by this factor.
CALIBRATED_ERRORS, CALIBRATED_ROUNDS = 4, 16
FIRST_MERGE = 64  # the round; panels are merged again whenever the rounds have doubled
LEAST_WEIGHT = 1e-260  # products of smaller ones would be subnormal, and slow


class RefinementPolicy(NamedTuple):
    """How often the mesh is checked and changed. At each new node, all past losses are evaluated again."""

    safety: float  # a refinement ends at the tolerance over this, which makes the next one rare
    checks: int  # the error is assessed whenever the rounds have grown by one part in this many
    merging: float  # by which joining two halves is taken to raise their error. If it does more, they are split again


SMOOTH = RefinementPolicy(safety=8, checks=16, merging=2)
# Along creases the nodes are many, and grow almost as fast as the error falls.
CREASED = RefinementPolicy(safety=1.3, checks=2, merging=4)


@dataclass(slots=True)
class RememberedLoss:
    """A loss at the nodes, exp(−η·loss) there, and how often it was played."""

    values: Array
    factors: Array
    count: int = 0


@kernel(fastmath={"reassoc", "contract"})
def _reweigh(
    weights: Array, scale: float, factors: Array, limits: Array, columns: Array, mean: Array
) -> tuple[float, bool]:
    """Multiplies the weights by scale·factors, and writes their mean.

    Returns their sum, and whether each one's share of it is within its limit.
    """
    # One pass serves up to three coordinates; with fewer, it reads one of them again.
    middle = len(mean) // 2
    x, y, z = columns[0], columns[middle], columns[-1]
    mass = sum_x = sum_y = sum_z = 0.0
    for i in range(len(weights)):
        weight = weights[i] * scale * factors[i]
        weight = weights[i] = LEAST_WEIGHT if weight < LEAST_WEIGHT else weight
        mass += weight
        sum_x += weight * x[i]
        sum_y += weight * y[i]
        sum_z += weight * z[i]
    mean[0], mean[middle], mean[-1] = sum_x / mass, sum_y / mass, sum_z / mass
    passed = 0
    for i in range(len(weights)):
        passed += weights[i] > limits[i] * mass
    return mass, passed == 0 and mass < np.inf


def _log_sum_exp(logs: Array) -> float:
    """As SciPy's, which is slow to import and to call."""
    top = logs.max()
    return float(top + np.log(np.exp(np.maximum(logs - top, -200)).sum()))


class Quadrature:
    """Nodes and weights for the density ∝ exp(−rate·F) on the charts' images, in up to three dimensions.

    `potential` gives the current F at any points, and is called only for new nodes. F must be convex, so that no
    peak can hide between the nodes, and smooth unless `creased`. `tolerance` is the relative error allowed in the
    normaliser Z. A round only multiplies the weights; from time to time a check assesses the mesh and changes it.
    `calibrated` scales the error estimates to match a second rule, which saves nodes where rate·loss is small.

    Attributes, as of the last check:
        points: the nodes, one a row. `version` grows whenever they change.
        log_partition: ln Z.
        error: its estimated error, which exceeds `tolerance` if the nodes have run out or rounding is larger.
        jumps: the total by which changes of the nodes have moved the ln Z of the round just played.
    """

    def __init__(
        self,
        charts: Sequence[Chart],
        dimension: int,
        potential: Potential,
        rate: float,
        tolerance: float = 1e-8,
        creased: bool = False,
        max_nodes: int = 1_000_000,
        calibrated: bool = False,
    ) -> None:
        self.dimension, self.rate, self.tolerance, self.max_nodes = dimension, rate, tolerance, max_nodes
        self.policy, self.calibrated = CREASED if creased else SMOOTH, calibrated
        rule = lobatto_rule(dimension, (CREASED_ORDERS if creased else ORDERS)[dimension])
        # Only the plane's panels have nodes enough to resolve the change of variable as well.
        self.mesher = Mesher(charts, potential, rule, evened=creased and dimension == 2)
        self.assess = MassEstimator(self.mesher, rate, creased, LEAST_CALIBRATION if calibrated else 1.0)
        self.rounds, self.version, self.jumps, self._next_calibration = 0, 0, 0.0, 0
        self._remembered: dict[Potential, RememberedLoss] = {}
        self._recent: deque[Potential] = deque(maxlen=REMEMBERED_LOSSES)
        self._next_merge, self._least_error = FIRST_MERGE, np.inf
        self._adopt(self.mesher.roots())
        self._other_losses = np.zeros(len(self.points))
        self.check()

    def mean(self) -> Array:
        return self._mean.copy()

    def add(self, loss: Potential, at_nodes: Callable[[Potential], Array]) -> None:
        """Adds a loss to F, which `potential` must already include.

        `at_nodes(loss)` gives a new array of its values at `points`. They are kept for a loss that recurs.
        """
        known = self._remembered.get(loss)
        if known is None and loss in self._recent and len(self._remembered) < REMEMBERED_LOSSES:
            values = at_nodes(loss)
            known = self._remembered[loss] = RememberedLoss(values, np.exp(-self.rate * values))
        if known is None:
            self._recent.append(loss)
            values = at_nodes(loss)
            self._other_losses += values
            values *= -self.rate  # in place, since a large mesh is bound by the memory's speed
            factors = np.exp(values, out=values)
        else:
            known.count += 1
            factors = known.factors
        self.rounds += 1
        if self._reweigh(factors) and self.rounds < self._next_check:
            return
        old, old_points = self.panels, self.points
        self.check()
        if self.panels is not old:
            before, after = (
                _log_sum_exp(self._log_masses(panels) + self.rate * loss(points))
                for panels, points in ((old, old_points), (self.panels, self.points))
            )
            self.jumps += abs(after - before)

    def check(self) -> None:
        """Brings F up to date at the nodes, estimates the error, and changes the nodes if it is too large."""
        # Summing in stages keeps a periodic sequence from repeating one rounding error T times.
        recent = sum((known.count * known.values for known in self._remembered.values()), self._other_losses)
        values = self.panels.values
        values += recent.reshape(values.shape)
        if not np.isfinite(values).all():
            raise InputError(f"the loss of round {self.rounds} is not finite on the whole domain")
        rounding = 4 * np.finfo(float).eps * abs(self.rate * values.min())
        trigger = max(self.tolerance, 2 * rounding)
        target = max(self.tolerance / self.policy.safety, rounding)
        panels, masses = self.panels, self.assess(self.panels)
        if self.rounds >= self._next_merge:
            self._next_merge = 2 * self.rounds
            if (merged := self._merged(panels, masses, target)) is not panels:
                panels, masses = merged, self.assess(merged)
        outgrown = masses.errors.sum() > CALIBRATED_ERRORS * self._least_error
        if self.calibrated and (outgrown or self.rounds >= self._next_calibration):
            self._next_calibration, self._least_error = CALIBRATED_ROUNDS * self.rounds, np.inf
            masses = self.assess.calibrate(panels, masses)
        panels, masses = self._refined(panels, masses, trigger, target)
        self._least_error = min(self._least_error, masses.errors.sum())
        if panels is not self.panels:
            self._adopt(panels)
        self.log_partition, self.error = masses.log_partition, float(masses.errors.sum() + rounding)
        self._restart_weights(masses)

    def _refined(
        self, panels: Panels, masses: Masses, trigger: float, target: float
    ) -> tuple[Panels, Masses]:
        """A mesh whose error is below `target`, unless this one's is below `trigger`."""
        while masses.errors.sum() > trigger:
            stage = 3 * panels.values.size if self.calibrated else self.max_nodes  # between calibrations
            panels, masses = self.mesher.refine(
                panels, masses, self.assess, target, min(stage, self.max_nodes)
            )
            if not panels.values.size == stage < self.max_nodes:
                break
            masses = self.assess.calibrate(panels, masses)
        return panels, masses

    def _merged(self, panels: Panels, masses: Masses, target: float) -> Panels:
        """The mesh without the fine panels that the density has left, or no longer needs."""
        errors, capacities = masses.errors, np.exp(masses.log_capacity - masses.log_partition)

        def may_merge(rows: Array, halvings: Array) -> bool:
            expected = errors[rows] @ self.policy.merging**halvings
            return bool(min(expected, capacities[rows].sum()) < 2 * target / len(errors))

        return self.mesher.merge(panels, may_merge)

    def _adopt(self, panels: Panels) -> None:
        self.panels, self.version = panels, self.version + 1
        self.points = np.asfortranarray(panels.nodes)  # a coordinate at a time is quicker to read
        self._columns, self._mean = self.points.T, np.empty(self.points.shape[1])

    def _log_masses(self, panels: Panels) -> Array:
        """Each node's term of Z."""
        return (panels.log_jacobian + np.log(self.mesher.rule.weights) - self.rate * panels.values).ravel()

    def _restart_weights(self, masses: Masses) -> None:
        """Takes the weights from F itself, and says when the next check is due."""
        panels, self._remembered = self.panels, {}
        self._other_losses = np.zeros(len(self.points))
        log_weights = self._log_masses(panels) - self.log_partition
        # It comes early if a node's weight has doubled, or a negligible panel could begin to matter.
        headroom = np.log(self.tolerance / len(panels.chart)) + self.log_partition - masses.log_capacity
        log_limits = log_weights + np.maximum(headroom, np.log(2)).repeat(panels.values.shape[1])
        self._limits = np.exp(log_limits.clip(np.log(LEAST_WEIGHT) + 30, 0))
        self._next_check = self.rounds + 1 + self.rounds // self.policy.checks
        self._weights, self._mass = np.ones(len(self.points)), 1.0
        self._reweigh(np.exp(np.maximum(log_weights, np.log(LEAST_WEIGHT))))

    def _reweigh(self, factors: Array) -> bool:
        """Multiplies the weights by `factors`, and says whether each is still below its limit."""
        self._mass, within_limits = _reweigh(
            self._weights, 1 / self._mass, factors, self._limits, self._columns, self._mean
        )
        return within_limits

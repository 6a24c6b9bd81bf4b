"""Integration against a density ∝ exp(−η·F) that follows the density as F grows and η changes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel
from hintsight.numerics.gibbs.lobatto import SMOOTH_ORDER, lobatto_rule
from hintsight.numerics.gibbs.panels import Chart, Mesher, Panels, Potential

ROUGH_ORDER = 8


@kernel()
def _advance(
    values: Array, carry: Array, loss: Array, rate: float, log_measure: Array, alarm: Array, weights: Array
) -> tuple[float, bool]:
    """Adds `loss` to `values` and fills `weights`. Returns ln Z, and whether a node passed its alarm."""
    top = -np.inf
    for i in range(len(values)):
        # Kahan's sum: a periodic sequence would otherwise repeat the same rounding error T times.
        step = loss[i] - carry[i]
        total = values[i] + step
        carry[i] = (total - values[i]) - step
        values[i] = total
        weights[i] = log_measure[i] - rate * total
    for i in range(len(values)):
        if weights[i] > top:
            top = weights[i]
    mass, excess = 0.0, -np.inf
    for i in range(len(values)):
        score = weights[i] - top
        if score - alarm[i] > excess:
            excess = score - alarm[i]
        weights[i] = 0.0 if score < -40 else np.exp(score)
        mass += weights[i]
    scale = 1 / mass
    for i in range(len(values)):
        weights[i] *= scale
    return top + np.log(mass), excess > np.log(mass)


class Quadrature:
    """Nodes and weights for the density ∝ prior·exp(−rate·F) on the union of the charts' images.

    `potential` gives the current F at any points; it is called only for new nodes. `tolerance` is the
    relative error allowed in the normaliser Z. Pass `smooth=False` if F has kinks. F must be convex: then
    no peak can hide between the nodes.
    `calibrated` checks the error estimate against a second rule whenever the rounds double, and scales it
    down to match: that saves most nodes where F is smooth but for weak creases.

    Attributes:
        points, values, log_measure, weights: the nodes, F there, their log prior mass, their probability.
        log_partition: ln Z.
        error: the estimated relative error of Z at the last check. It exceeds `tolerance` when the nodes
            have run out or the rounding of rate·F is larger.
        drift: the sum of the jumps in ln Z at changes of nodes. Between changes, exponential weights on the
            nodes is exact for a discrete prior, so only these jumps add up in a cumulative loss.
        version: grows whenever the nodes change.
    """

    log_partition: float

    def __init__(
        self,
        charts: Sequence[Chart],
        dimension: int,
        potential: Potential,
        rate: float,
        tolerance: float = 1e-8,
        smooth: bool = True,
        max_nodes: int = 1_000_000,
        calibrated: bool = False,
    ) -> None:
        if dimension not in SMOOTH_ORDER:
            raise InputError(f"quadrature works in 1 to 3 dimensions, not {dimension}")
        self.rule = lobatto_rule(dimension, SMOOTH_ORDER[dimension] if smooth or calibrated else ROUGH_ORDER)
        self.mesher = Mesher(charts, potential, self.rule, smooth, max_nodes)
        self.rate, self.tolerance, self.calibrated = float(rate), tolerance, calibrated
        self.rounds = self.version = 0
        self._next_calibration = 1 if calibrated else np.inf
        self._lean_size, self._lean_round, self._lean_tolerance = np.inf, 0, tolerance
        self._adopt(self.mesher.roots())
        self.drift = 0.0
        self.refine()
        self.drift, self._lean_size = 0.0, len(self.panels.chart)

    def mean(self) -> Array:
        return self.weights @ self.points

    def add(self, loss: Array, rate: float | None = None) -> None:
        """Adds a loss, given at `points`, to F. `potential` must already include it."""
        loss = np.ascontiguousarray(loss, dtype=float)
        if loss.shape != self.values.shape:
            raise InputError(
                f"a loss must give one number a point: got shape {loss.shape} for {len(self.values)}"
            )
        self.rounds += 1
        self.rate = self.rate if rate is None else float(rate)
        if self._weigh(loss) or self.rounds >= self._next_check:
            self.refine()

    def refine(self) -> None:
        """Estimates the error now, and changes the nodes if it is too large."""
        if not np.isfinite(self.values).all():
            raise InputError(f"the loss of round {self.rounds} is not finite on the whole domain")
        rounding = 4 * np.finfo(float).eps * abs(self.rate * self.values.min())
        # Aiming below the tolerance makes changes rare, and each one replays the history.
        # Along creases the nodes grow almost as fast as the error falls, so there we aim less far.
        aim = 4 if self.calibrated and not self.mesher.smooth else 8
        trigger, target = max(self.tolerance, 2 * rounding), max(self.tolerance / aim, rounding)
        assess = partial(self.mesher.assess, rate=self.rate)
        if self.rounds >= self._next_calibration:
            self._next_calibration = 2 * self.rounds
            self.mesher.calibrate(self.panels, self.rate)
        panels, found = self.panels, None
        while found is None:
            # A calibration speaks for meshes of about its own size, so a mesh grows in stages.
            stage = 3 * panels.values.size if self.calibrated else self.mesher.max_nodes
            mesher = replace(self.mesher, max_nodes=min(stage, self.mesher.max_nodes))
            panels, found = mesher.refine(panels, assess, trigger, target)
            if panels.values.size == stage < self.mesher.max_nodes:
                self.mesher.calibrate(panels, self.rate)
                found = None

        outgrown = len(panels.chart) > 2 * self._lean_size + 8 or self.rounds > 4 * self._lean_round + 32
        if outgrown or self.tolerance > 3 * self._lean_tolerance:
            # Coarsen by starting afresh, unless that loses mass which the old panels had found.
            mesher = replace(self.mesher, max_nodes=panels.values.size)
            fresh, refound = mesher.refine(self.mesher.roots(), assess, target, target)
            agree = abs(refound.log_partition - found.log_partition) < 10 * (found.errors.sum() + target)
            if agree and len(fresh.chart) < len(panels.chart):
                panels, found = fresh, refound
            self._lean_size, self._lean_round = len(panels.chart), self.rounds
            self._lean_tolerance = self.tolerance
        if panels is not self.panels:
            before = self.log_partition
            self._adopt(panels)
            self.drift += abs(self.log_partition - before)
        self.error = float(found.errors.sum() + rounding)

        # Check again when a node's weight has doubled, or a negligible panel could begin to matter.
        headroom = np.log(self.tolerance / len(panels.chart)) + self.log_partition - found.log_capacity
        log_weights = self.log_measure - self.rate * self.values - self.log_partition
        self._alarm = log_weights + np.maximum(headroom, np.log(2)).repeat(len(self.rule.nodes))
        self._next_check = self.rounds + 1 + self.rounds // 16

    def _adopt(self, panels: Panels) -> None:
        self.panels = panels
        self.version += 1
        # A view, so the panels see every loss that is added.
        self.values = panels.values.reshape(-1)
        self.points = panels.points.reshape(len(self.values), -1)
        self.log_measure = (panels.log_jacobian + np.log(self.rule.weights)).ravel()
        self._carry, self._alarm, self.weights = np.zeros((3, len(self.values)))
        self._weigh(np.zeros(len(self.values)))

    def _weigh(self, loss: Array) -> bool:
        self.log_partition, alarmed = _advance(
            self.values, self._carry, loss, self.rate, self.log_measure, self._alarm, self.weights
        )
        return alarmed or not np.isfinite(self.log_partition)

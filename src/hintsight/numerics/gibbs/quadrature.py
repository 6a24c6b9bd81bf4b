"""Integration against a density ∝ exp(−η·F) that follows the density as F grows and η changes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel, round_kernel
from hintsight.numerics.gibbs.lobatto import SMOOTH_ORDER, lobatto_rule
from hintsight.numerics.gibbs.panels import Chart, Mesher, Panels, Potential

ROUGH_ORDER, CREASED_ORDER = 8, {**SMOOTH_ORDER, 2: 20}
WIDEST_SCORE = 600  # beyond it exp is slow, or overflows


class Pace(NamedTuple):
    """How eagerly the mesh follows the density. Each new node replays the history."""

    aim: float  # a refinement ends at the tolerance over this, which makes the next one rare
    checks: int  # the error is assessed whenever the rounds have grown by one part in this many
    calibration: int  # the rounds grow by this factor from one calibration to the next
    fresh_start: int  # and by this one from one coarsening to the next


USUAL = Pace(aim=8, checks=16, calibration=2, fresh_start=4)
# Along creases the nodes are many, and grow almost as fast as the error falls.
CREASED = Pace(aim=2, checks=3, calibration=4, fresh_start=8)


@round_kernel
def _add_and_score(
    values: Array, carry: Array, loss: Array, rate: float, log_measure: Array, shift: float, scores: Array
) -> None:
    for i in range(len(values)):
        # Kahan's sum: a periodic sequence would otherwise repeat the same rounding error T times.
        step = loss[i] - carry[i]
        total = values[i] + step
        carry[i] = (total - values[i]) - step
        values[i] = total
    for i in range(len(values)):
        score = log_measure[i] - rate * values[i] - shift
        scores[i] = (
            -WIDEST_SCORE if score < -WIDEST_SCORE else WIDEST_SCORE if score > WIDEST_SCORE else score
        )


@kernel(_nrt=False, fastmath={"reassoc"})
def _normalise(weights: Array, alarm: Array) -> tuple[float, bool]:
    """Returns the weights' former sum, and whether one has passed its alarm."""
    mass, alarms = 0.0, 0
    for i in range(len(weights)):
        mass += weights[i]
    scale = 1 / mass
    for i in range(len(weights)):
        weights[i] *= scale
        alarms += weights[i] > alarm[i]
    return mass, alarms > 0


class Quadrature:
    """Nodes and weights for the density ∝ prior·exp(−rate·F) on the union of the charts' images.

    `potential` gives the current F at any points; it is called only for new nodes. `tolerance` is the
    relative error allowed in the normaliser Z. Pass `smooth=False` if F has kinks. F must be convex: then
    no peak can hide between the nodes.
    `calibrated` checks the error estimate against a second rule as the rounds grow, and scales it down to
    match: that saves most nodes where F is smooth but for weak creases.

    Attributes:
        points, values, log_measure, weights: the nodes, F there, their log prior mass, their probability.
        log_partition: ln Z.
        error: the estimated relative error of Z at the last check. It exceeds `tolerance` when the nodes
            have run out or the rounding of rate·F is larger.
        version: grows whenever the nodes change.
    """

    log_partition = 0.0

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
        creased = calibrated and not smooth
        order = SMOOTH_ORDER[dimension] if smooth else CREASED_ORDER[dimension] if creased else ROUGH_ORDER
        self.rule, self.pace = lobatto_rule(dimension, order), CREASED if creased else USUAL
        self.mesher = Mesher(charts, potential, self.rule, smooth, max_nodes, creased)
        self.rate, self.tolerance, self.calibrated = float(rate), tolerance, calibrated
        self.rounds = self.version = 0
        self._next_calibration = 1 if calibrated else np.inf
        self._lean_size, self._lean_round, self._lean_tolerance = np.inf, 0, tolerance
        self._adopt(self.mesher.roots())
        self.refine()
        self._lean_size = len(self.panels.chart)

    def mean(self) -> Array:
        return self.columns @ self.weights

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
        trigger, target = max(self.tolerance, 2 * rounding), max(self.tolerance / self.pace.aim, rounding)
        assess = partial(self.mesher.assess, rate=self.rate)
        if self.rounds >= self._next_calibration:
            self._next_calibration = self.pace.calibration * self.rounds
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

        outgrown = len(panels.chart) > 2 * self._lean_size + 8 or self.tolerance > 3 * self._lean_tolerance
        overdue = self.rounds > self.pace.fresh_start * self._lean_round + 32
        if overdue or (outgrown and not self.mesher.creased):
            # Coarsen by starting afresh, unless that loses mass which the old panels had found.
            mesher = replace(self.mesher, max_nodes=panels.values.size)
            fresh, refound = mesher.refine(self.mesher.roots(), assess, target, target)
            agree = abs(refound.log_partition - found.log_partition) < 10 * (found.errors.sum() + target)
            if agree and len(fresh.chart) < len(panels.chart):
                panels, found = fresh, refound
            self._lean_size, self._lean_round = len(panels.chart), self.rounds
            self._lean_tolerance = self.tolerance
        if panels is not self.panels:
            self._adopt(panels)
        self.error = float(found.errors.sum() + rounding)

        # Check again when a node's weight has doubled, or a negligible panel could begin to matter.
        headroom = np.log(self.tolerance / len(panels.chart)) + self.log_partition - found.log_capacity
        log_weights = self.log_measure - self.rate * self.values - self.log_partition
        log_alarm = log_weights + np.maximum(headroom, np.log(2)).repeat(len(self.rule.nodes))
        self._alarm = np.exp(log_alarm.clip(30 - WIDEST_SCORE, 0))
        self._next_check = self.rounds + 1 + self.rounds // self.pace.checks

    def _adopt(self, panels: Panels) -> None:
        self.panels = panels
        self.version += 1
        # A view, so the panels see every loss that is added.
        self.values = panels.values.reshape(-1)
        self.points = panels.points.reshape(len(self.values), -1)
        self.columns = self.points.T.copy()  # a coordinate at a time is quicker to read
        self.log_measure = (panels.log_jacobian + np.log(self.rule.weights)).ravel()
        self._carry, self._alarm, self.weights = np.zeros((3, len(self.values)))
        self._weigh(np.zeros(len(self.values)))

    def _weigh(self, loss: Array) -> bool:
        """Adds `loss` to F, and says whether a node has passed its alarm."""
        # The last ln Z keeps the exponentials in range, unless it is far off: then the largest score does.
        shift, weights = self.log_partition, self.weights
        for _ in range(2):
            _add_and_score(self.values, self._carry, loss, self.rate, self.log_measure, shift, weights)
            mass, alarmed = _normalise(np.exp(weights, out=weights), self._alarm)
            if 1e-9 < mass < 1e9:
                break
            shift, loss = float(np.max(self.log_measure - self.rate * self.values)), np.zeros(len(loss))
        self.log_partition = shift + math.log(mass)
        return alarmed or not math.isfinite(self.log_partition)

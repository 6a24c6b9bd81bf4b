"""The mass of exp(−η·F) on each panel of a mesh, and its estimated error, for a convex F."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.lobatto import lobatto_rule
from hintsight.numerics.gibbs.panels import Mesher, Panels

LEAST_CALIBRATION = 1e-3


class Masses(NamedTuple):
    """For each panel: logarithms of its mass, the most it might hold and its error; where to cut it."""

    log_mass: Array
    log_capacity: Array
    log_error: Array
    axis: Array

    @property
    def log_partition(self) -> float:
        return float(np.logaddexp.reduce(self.log_mass))

    @property
    def errors(self) -> Array:
        """As shares of the whole mass."""
        return np.exp(np.minimum(self.log_error - self.log_partition, 50))


class CreasedMasses(Masses):
    """Creases give the panels errors of both signs, which add up like the steps of a random walk."""

    @property
    def errors(self) -> Array:
        """Each panel's share of the root of the sum of squares."""
        errors = super().errors
        return errors**2 / max(float(np.linalg.norm(errors)), 1e-300)


@dataclass
class MassEstimator:
    """Assesses the mesher's panels. F is smooth, or `creased`: smooth but for many weak creases."""

    mesher: Mesher
    rate: float
    creased: bool
    calibration: float = 1.0  # multiplies the rule's own error estimates

    def __call__(self, panels: Panels) -> Masses:
        rule, scores = self.mesher.rule, panels.log_jacobian - self.rate * panels.values
        top = scores.max(axis=1)
        density = np.exp(np.maximum(scores - top[:, None], -200))
        errors = rule.errors(density, smooth=not self.creased)
        log_error, axis = top + np.log(self.calibration * errors.sum(axis=1) + 1e-300), errors.argmax(axis=1)

        # Where a peak could lie between the nodes, all that the panel might hold counts as error.
        overshoots = rule.overshoots(scores)
        log_capacity = top + overshoots.sum(axis=1)
        unresolved = log_capacity > top + 2
        axis[unresolved] = overshoots[unresolved].argmax(axis=1)
        log_error[unresolved] = log_capacity[unresolved]
        kind = CreasedMasses if self.creased else Masses
        return kind(top + np.log(density @ rule.weights), log_capacity, log_error, axis)

    def calibrate(self, panels: Panels, first: Masses) -> Masses:
        """Measures how pessimistic the rule's estimates are, by integrating again on other nodes, and corrects them.

        Along a crease that crosses the panels obliquely, errors of both signs cancel to a small share.
        """
        rule, errors = self.mesher.rule, first.errors
        finer = replace(self.mesher, rule=lobatto_rule(rule.dimension, rule.order + 3))
        rows = errors >= np.median(errors)  # the better half hardly matters
        again = finer.panels(panels.chart[rows], panels.corner[rows], panels.width[rows])
        shares = (
            np.exp(again.log_jacobian - self.rate * again.values - first.log_partition) @ finer.rule.weights
        )
        gaps = shares - np.exp(first.log_mass[rows] - first.log_partition)
        measured = abs(gaps.sum()) + 3 * np.linalg.norm(gaps)
        # Two rules may agree by chance, so one measurement may only halve the calibration.
        factor = measured / (errors[rows].sum() + 1e-300)
        former = self.calibration
        self.calibration = float(np.clip(max(factor, 0.5) * former, LEAST_CALIBRATION, 1e2))
        by_rule = first.log_error != first.log_capacity
        return first._replace(log_error=first.log_error + by_rule * np.log(self.calibration / former))

"""Adaptive subdivision of charts into panels, until exp(−η·F) is resolved on each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.lobatto import LobattoRule, lobatto_rule

# Maps rows of the unit cube to points of the domain, and to ln(Jacobian × prior density) there.
Chart = Callable[[Array], tuple[Array, Array]]
# Maps rows of points to one number each.
Potential = Callable[[Array], Array]

# Nodes stay this far inside a chart, so that a loss such as −ln x is finite at all of them.
INSET = 1e-15
NARROWEST = 2.0**-44


class Panels(NamedTuple):
    """Boxes in the charts' unit cubes, one a row, with what is known at their nodes."""

    chart: Array
    corner: Array
    width: Array
    points: Array
    log_jacobian: Array
    values: Array


class Assessment(NamedTuple):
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


class CreasedAssessment(Assessment):
    """Creases give the panels errors of both signs, which add up like the steps of a random walk."""

    @property
    def errors(self) -> Array:
        """Each panel's share of the root of the sum of squares."""
        errors = super().errors
        return errors**2 / (np.linalg.norm(errors) or 1)


class Judgement(Protocol):
    """A named tuple of arrays with a row a panel, which gives each one's share of the error and where to cut it."""

    @property
    def errors(self) -> Array: ...

    @property
    def axis(self) -> Array: ...


Judged = TypeVar("Judged", bound=Judgement)


def _replace_rows(table: Any, rows: Array, new: Any) -> Any:
    return type(table)(*(np.concatenate([np.delete(a, rows, 0), b]) for a, b in zip(table, new, strict=True)))


@dataclass
class Mesher:
    charts: Sequence[Chart]
    potential: Potential
    rule: LobattoRule
    smooth: bool
    max_nodes: int
    creased: bool = False  # F is smooth but for many weak creases
    # The rule's own error estimates are multiplied by this; see `calibrate`.
    credit: float = 1.0

    def locate(self, chart: Array, positions: Array) -> tuple[Array, Array]:
        """The points and log Jacobians of rows of `positions`, each in its own chart."""
        positions = positions.clip(INSET, 1 - INSET)
        if len(self.charts) == 1:
            return self.charts[0](positions)
        pieces = [self.charts[index](positions[chart == index]) for index in np.unique(chart)]
        order = np.argsort(np.argsort(chart, kind="stable"), kind="stable")
        points, log_jacobians = zip(*pieces, strict=True)
        return np.concatenate(points)[order], np.concatenate(log_jacobians)[order]

    def panels(self, chart: Array, corner: Array, width: Array) -> Panels:
        """New panels. This is the only place where the history is replayed."""
        shape = (len(chart), len(self.rule.nodes))
        # Only the plane's panels have nodes enough to resolve the change of variable as well.
        evened = self.creased and self.rule.dimension == 2
        nodes, log_stretch = self.rule.evened if evened else (self.rule.nodes, 0.0)
        positions = corner[:, None] + width[:, None] * nodes
        points, log_jacobian = self.locate(chart.repeat(shape[1]), positions.reshape(-1, self.rule.dimension))
        values = np.array(np.broadcast_to(self.potential(points), len(points)), dtype=float)
        if not (np.isfinite(values).all() and (log_jacobian < np.inf).all()):
            raise InputError("the losses and the prior must be finite on the whole domain")
        log_jacobian = log_jacobian.clip(min=-1e30).reshape(shape) + np.log(width).sum(axis=1)[:, None]
        log_jacobian += log_stretch
        return Panels(chart, corner, width, points.reshape(*shape, -1), log_jacobian, values.reshape(shape))

    def roots(self) -> Panels:
        shape = (len(self.charts), self.rule.dimension)
        return self.panels(np.arange(shape[0]), np.zeros(shape), np.ones(shape))

    def halves(self, panels: Panels, rows: Array, axis: Array) -> Panels:
        cut = np.eye(self.rule.dimension)[axis] * panels.width[rows] / 2
        corner, width = panels.corner[rows], panels.width[rows] - cut
        return self.panels(
            np.tile(panels.chart[rows], 2), np.vstack([corner, corner + cut]), np.vstack([width, width])
        )

    def split(self, panels: Panels, rows: Array, axis: Array) -> Panels:
        return _replace_rows(panels, rows, self.halves(panels, rows, axis))

    def assess(self, panels: Panels, rate: float) -> Assessment:
        """For a convex F, whose peak cannot hide from the nodes."""
        scores = panels.log_jacobian - rate * panels.values
        top = scores.max(axis=1)
        density = np.exp(np.maximum(scores - top[:, None], -200))
        errors = self.rule.errors(density, self.smooth)
        log_error, axis = top + np.log(self.credit * errors.sum(axis=1) + 1e-300), errors.argmax(axis=1)

        # Where a peak could hide between the nodes, all that the panel might hold counts as error.
        # The edge of a prior's support is no sign of one.
        widest = panels.log_jacobian.max(axis=1, keepdims=True)
        overshoots = self.rule.overshoots(
            np.where(panels.log_jacobian < -1e29, widest - rate * panels.values, scores)
        )
        log_capacity = top + overshoots.sum(axis=1)
        blind = log_capacity > top + 2
        axis[blind] = overshoots[blind].argmax(axis=1)
        log_error[blind] = log_capacity[blind]
        kind = CreasedAssessment if self.creased else Assessment
        return kind(top + np.log(density @ self.rule.weights), log_capacity, log_error, axis)

    def calibrate(self, panels: Panels, rate: float) -> None:
        """Measures how pessimistic the rule's estimates are, by integrating again on other nodes.

        Along a crease that crosses the panels obliquely, errors of both signs cancel to a small share.
        """
        self.credit = 1.0
        other = replace(self, rule=lobatto_rule(self.rule.dimension, self.rule.order + 3))
        first = self.assess(panels, rate)
        errors = first.errors
        # The errors' squares count where there are creases, and those of the better half hardly matter.
        rows = errors >= (np.median(errors) if self.creased else 0)
        again = other.panels(panels.chart[rows], panels.corner[rows], panels.width[rows])
        shares = np.exp(again.log_jacobian - rate * again.values - first.log_partition) @ other.rule.weights
        gaps = shares - np.exp(first.log_mass[rows] - first.log_partition)
        measured = abs(gaps.sum()) + 3 * np.linalg.norm(gaps)
        self.credit = float(np.clip(measured / (errors[rows].sum() + 1e-300), 1e-3, 1e2))

    def refine(
        self,
        panels: Panels,
        assess: Callable[[Panels], Judged],
        trigger: float,
        target: float,
        assessment: Judged | None = None,
    ) -> tuple[Panels, Judged]:
        """If the error passes `trigger`, halves panels until it is below `target` or nodes run out."""
        assessment = assess(panels) if assessment is None else assessment
        while (errors := assessment.errors).sum() > trigger:
            trigger, axis = target, assessment.axis
            errors[panels.width[np.arange(len(errors)), axis] <= NARROWEST] = 0
            ranked = np.argsort(errors, kind="stable")
            # Panels far better than the worst can wait: the total mass may be about to change.
            worst = (np.cumsum(errors[ranked]) > target / 2) & (errors[ranked] > errors.max() / 1e3)
            room = max(self.max_nodes // len(self.rule.nodes) - len(errors), 0)
            rows = ranked[worst][::-1][:room]
            if not len(rows):
                break
            halves = self.halves(panels, rows, axis[rows])
            panels = _replace_rows(panels, rows, halves)
            assessment = _replace_rows(assessment, rows, assess(halves))
        return panels, assessment

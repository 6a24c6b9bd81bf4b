"""Meshes of panels: boxes in charts, each with a Lobatto rule, which are halved where the error is large."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.lobatto import LobattoRule

# Maps points of the unit cube, along the last axis, to points of the domain and the log Jacobian there.
# A `Mesher` gives it a tensor grid for each panel, (panels, order, …, order, n).
Chart = Callable[[Array], tuple[Array, Array]]
# Maps rows of points to one number each.
Potential = Callable[[Array], Array]

# Nodes stay this far inside a chart, so that a loss such as −ln x is finite at all of them.
INSET = 1e-15
NARROWEST = 2.0**-44


def locate(charts: Sequence[Chart], chart: Array, positions: Array) -> tuple[Array, Array]:
    """The points and log Jacobians at `positions`. Entry i of their first axis lies in `charts[chart[i]]`."""
    if len(charts) == 1:
        return charts[0](positions)
    points, log_jacobians = np.empty(positions.shape), np.empty(positions.shape[:-1])
    for index in np.unique(chart):
        mine = chart == index
        points[mine], log_jacobians[mine] = charts[index](positions[mine])
    return points, log_jacobians


class Panels(NamedTuple):
    """Boxes in the charts' unit cubes, one a row, with the potential's `values` at their nodes."""

    chart: Array
    corner: Array
    width: Array
    points: Array
    log_jacobian: Array
    values: Array

    @property
    def nodes(self) -> Array:
        """All the points, one a row."""
        return self.points.reshape(self.values.size, -1)


class Assessed(Protocol):
    """A named tuple of arrays with a row a panel, which gives each one's share of the error and where to cut it."""

    @property
    def errors(self) -> Array: ...

    @property
    def axis(self) -> Array: ...


Assessment = TypeVar("Assessment", bound=Assessed)


def replace_rows(table: Any, rows: Array, new: Any) -> Any:
    """A named tuple of arrays, which may be nested, with the rows of `new` in place of these, and then at its end."""
    if isinstance(table, np.ndarray):
        joined = np.concatenate([table, new[len(rows) :]])
        joined[rows] = new[: len(rows)]
        return joined
    return type(table)(*(replace_rows(old, rows, fresh) for old, fresh in zip(table, new, strict=True)))


@dataclass(frozen=True)
class Mesher:
    """Makes and refines panels. With `evened`, their nodes are those of `LobattoRule.evened`."""

    charts: Sequence[Chart]
    potential: Potential
    rule: LobattoRule
    evened: bool = False

    def panels(self, chart: Array, corner: Array, width: Array) -> Panels:
        """New panels. This is the only place where the potential is evaluated."""
        nodes, log_stretch = self.rule.evened if self.evened else (self.rule.nodes, 0.0)
        positions = (corner[:, None] + width[:, None] * nodes).clip(INSET, 1 - INSET)
        grids = positions.reshape(len(chart), *[self.rule.order] * self.rule.dimension, -1)
        points, log_jacobian = locate(self.charts, chart, grids)
        points, log_jacobian = points.reshape(*positions.shape[:2], -1), log_jacobian.reshape(len(chart), -1)
        values = self.potential(points.reshape(-1, points.shape[-1])).reshape(log_jacobian.shape)
        if not (np.isfinite(values).all() and (log_jacobian < np.inf).all()):
            raise InputError("the losses and the prior must be finite on the whole domain")
        log_jacobian = log_jacobian.clip(min=-1e30) + np.log(width).sum(axis=1)[:, None] + log_stretch
        return Panels(chart, corner, width, points, log_jacobian, values)

    def roots(self) -> Panels:
        """One panel for each chart."""
        shape = (len(self.charts), self.rule.dimension)
        return self.panels(np.arange(len(self.charts)), np.zeros(shape), np.ones(shape))

    def halves(self, panels: Panels, rows: Array, axis: Array) -> Panels:
        """The two halves of each of these panels, cut across its `axis`."""
        cut = np.eye(self.rule.dimension)[axis] * panels.width[rows] / 2
        corner, width = panels.corner[rows], panels.width[rows] - cut
        return self.panels(
            np.tile(panels.chart[rows], 2), np.vstack([corner, corner + cut]), np.vstack([width, width])
        )

    def merge(self, panels: Panels, may_merge: Callable[[Array, Array], bool]) -> Panels:
        """Replaces groups of panels by the one that they fill, the largest groups first.

        `may_merge` is given a group's rows, and how often the one panel was halved to give each.
        """
        n, kept, merged = self.rule.dimension, [], []
        axes = np.eye(n)
        waiting = [
            (np.flatnonzero(panels.chart == chart), np.zeros(n), np.ones(n))
            for chart in range(len(self.charts))
        ]
        while waiting:
            rows, corner, width = waiting.pop()
            if len(rows) == 1:
                kept.append(rows[0])
                continue
            halvings = np.log2(width / panels.width[rows])
            if may_merge(rows, halvings.sum(axis=1)):
                merged.append((panels.chart[rows[0]], corner, width))
            else:
                # Of the axes along which all have been halved, the one that has been halved most.
                axis = np.argmax(halvings.all(axis=0) * halvings.sum(axis=0))
                cut = axes[axis] * width / 2
                low = panels.corner[rows, axis] < corner[axis] + cut[axis]
                waiting += [(rows[low], corner, width - cut), (rows[~low], corner + cut, width - cut)]
        if not merged:
            return panels
        new = self.panels(*map(np.array, zip(*merged, strict=True)))
        return Panels(*(np.concatenate([old[kept], fresh]) for old, fresh in zip(panels, new, strict=True)))

    def refine(
        self,
        panels: Panels,
        assessment: Assessment,
        assess: Callable[[Panels], Assessment],
        target: float,
        max_nodes: int,
    ) -> tuple[Panels, Assessment]:
        """Halves the worst panels until the error is below `target`, or the nodes run out."""
        while (errors := assessment.errors).sum() > target:
            axis = assessment.axis
            errors[panels.width[np.arange(len(errors)), axis] <= NARROWEST] = 0
            ranked = np.argsort(errors, kind="stable")
            # Panels far better than the worst can wait: the total mass may be about to change.
            worst = (np.cumsum(errors[ranked]) > target / 2) & (errors[ranked] > errors.max() / 1e3)
            room = max(max_nodes // len(self.rule.nodes) - len(errors), 0)
            rows = ranked[worst][::-1][:room]
            if not len(rows):
                break
            halves = self.halves(panels, rows, axis[rows])
            panels = replace_rows(panels, rows, halves)
            assessment = replace_rows(assessment, rows, assess(halves))
        return panels, assessment

"""What could lie between a mesh's nodes, unresolved.

The losses' constants limit how far a function can dip between nodes. A panel where the dip could be deep is not
trusted, and is charged for one dip of that depth. The charge drives the mesh, and what is left of it is error.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hintsight.continuum.cells import dips
from hintsight.continuum.integrals.priors import EXCLUDED
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.lobatto import LobattoRule
from hintsight.numerics.gibbs.panels import Panels

DEEP = 2.0  # in the exponent: a panel that could hide such a dip is not trusted
# Of L·D: the least range that a loss is credited with, since the first nodes may miss all of it.
LEAST_RANGE = {1: 1e-3, 2: 1e-2, 3: 3e-2}
ROUGH = 1e-3  # the rule's relative error, above which the nodes may straddle a peak
NEGLIGIBLE = 60.0  # in logarithm, below the highest density


def trusted_dip(dimension: int, smooth: bool) -> float:
    """`DEEP` for a dip in the round's loss, as a share of its range. Kinked losses pay for one dip anyway."""
    return {1: 1e-3, 2: 5e-3, 3: 2e-2}[dimension] * (1 if smooth else 4)


class Spacing(NamedTuple):
    """The widest cell between each panel's nodes, in the terms of `cells.dips`, and its longest side's axis."""

    radius: Array
    squares: Array
    bend: Array
    axis: Array

    @classmethod
    def of(cls, domain: Domain, rule: LobattoRule, panels: Panels) -> "Spacing":
        grid = panels.points.reshape(-1, *[rule.order] * rule.dimension, rule.dimension)
        middle, sides = rule.order // 2, np.empty(panels.width.shape)
        for axis in range(rule.dimension):
            layers = np.moveaxis(grid, axis + 1, 0)
            steps = layers[middle] - layers[middle - 1]
            sides[:, axis] = np.sqrt(np.vecdot(steps, steps).reshape(len(grid), -1).max(axis=1))
        radius, bend = np.empty((2, len(grid)))
        for index in np.unique(panels.chart):
            mine, chart = panels.chart == index, domain.charts[index]
            radius[mine], bend[mine] = chart.radius(sides[mine]), panels.width[mine] ** 2 @ chart.bend
        return cls(radius, np.vecdot(sides, sides), bend * rule.widest_gap**2, sides.argmax(axis=1))

    def dips(self, lipschitz: Array, curvature: Array) -> Array:
        """(rounds, panels), from each round's constants."""
        return dips(lipschitz[:, None], curvature[:, None], self.radius, self.squares, self.bend)


class RuleEstimate(NamedTuple):
    """What the nodes show, by round and panel. The loss is in units of its range, and errors are relative."""

    log_peak: Array
    log_mass: Array
    mean: Array
    mass_error: Array
    mean_error: Array
    rounding: Array
    axis: Array


class Unresolved(NamedTuple):
    """For the deepest dip that could hide, by round and panel."""

    log_mass: Array  # that it adds, if it is in the exponent
    span: Array  # how far the loss in it can be from the panel's mean
    shift: Array  # what it takes from that mean, if it is in the loss
    mass_trusted: Array
    loss_trusted: Array
    axis: Array


@dataclass(frozen=True)
class Integrands:
    """Each row's exponent and loss, with the dips that their constants allow."""

    domain: Domain
    rule: LobattoRule
    exponents: Losses
    losses: Losses | None
    smooth: bool
    has_prior: bool

    @cached_property
    def _constants(self) -> Array:
        return np.array([self.exponents.lipschitz(self.domain), self.exponents.curvature(self.domain)])

    @cached_property
    def _loss_constants(self) -> Array:
        if self.losses is None:
            return np.zeros((2, len(self.exponents)))
        return np.array([self.losses.lipschitz(self.domain), self.losses.curvature(self.domain)])

    @cached_property
    def _plain(self) -> tuple[bool, bool]:
        return self.exponents.plain, self.losses is None or self.losses.plain

    def unresolved(
        self, panels: Panels, spacing: Spacing, rows: Array, exponents: Array, by_rule: RuleEstimate
    ) -> Unresolved:
        """`exponents` has the values of these rows at the nodes, (rows, panels, nodes)."""
        rule, (plain, plain_losses), shape = self.rule, self._plain, by_rule.mean.shape
        depths = spacing.dips(*self._constants[:, rows])
        loss_depths = np.zeros(shape) if plain_losses else spacing.dips(*self._loss_constants[:, rows])
        # The density can rise this high, and a dip fills one gap between nodes to half its depth.
        ceilings = (panels.log_jacobian - panels.values).max(axis=1) - exponents.min(axis=2) + depths
        share = rule.widest_gap**rule.dimension / 2
        across = self._loss_constants[0, rows, None] * (2 * spacing.radius / rule.widest_gap)
        log_mass = np.full(shape, -np.inf) if plain else ceilings + np.log(1e-300 - share * np.expm1(-depths))
        found = Unresolved(
            log_mass=log_mass,
            span=np.minimum(across, 1 + loss_depths),
            shift=share * loss_depths * np.exp(np.minimum(by_rule.log_peak - by_rule.log_mass, 50)),
            mass_trusted=(depths <= DEEP) | plain,
            loss_trusted=loss_depths <= trusted_dip(rule.dimension, self.smooth),
            axis=np.tile(spacing.axis, (len(rows), 1)),
        )
        if self.smooth:
            # A bound on the curvature leaves a shallow dip so wide that the nodes around it feel it.
            found.mass_trusted[:] = found.loss_trusted[:] = trusted = found.mass_trusted & found.loss_trusted
            found.log_mass[trusted], found.shift[trusted] = -np.inf, 0
        if plain or self.has_prior:
            suspect = (by_rule.mass_error > ROUGH) & (by_rule.log_peak > -EXCLUDED / 2)
            if not self.has_prior:
                highest = by_rule.log_peak.max(axis=1, keepdims=True)
                suspect &= (depths > 1) & (ceilings > highest - NEGLIGIBLE)
            if suspect.any():
                self._add_straddled_peaks(found, panels, exponents, by_rule, suspect, share)
        return found

    def _add_straddled_peaks(
        self,
        found: Unresolved,
        panels: Panels,
        exponents: Array,
        by_rule: RuleEstimate,
        suspect: Array,
        share: float,
    ) -> None:
        """For a plain exponent or a prior, the nodes show how it bends, and so how high a peak can be."""
        row, panel = np.nonzero(suspect)
        scores = -exponents[row, panel]
        if self.has_prior:  # the edge of its support is no sign of a peak
            inside = (prior := panels.values[panel]) < EXCLUDED
            scores -= np.where(inside, prior, prior.max(axis=1, where=inside, initial=-np.inf, keepdims=True))
        rises = self.rule.overshoots(scores, bent=True)
        ceilings = scores.max(axis=1) + rises.sum(axis=1) + panels.log_jacobian.max(axis=1)[panel]
        straddled = ceilings > by_rule.log_peak[row, panel] + DEEP
        at, rises = (row[straddled], panel[straddled]), rises[straddled]
        found.log_mass[at] = np.maximum(found.log_mass[at], ceilings[straddled] + np.log(share))
        found.axis[at] = np.where(rises.sum(axis=1) > DEEP / 2, rises.argmax(axis=1), by_rule.axis[at])
        found.mass_trusted[at] = False

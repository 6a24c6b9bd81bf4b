"""What the panels of a mesh say about the mean of a loss under exp(−exponent), and what they could miss.

Two things can be wrong. The rule has an error on what its nodes see, which they also reveal. And a well may
lie between the nodes. The loss's constants limit its depth, so each panel is charged for the deepest one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hintsight.continuum.integrals.priors import EXCLUDED
from hintsight.continuum.losses.minima import dips
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.lobatto import LobattoRule
from hintsight.numerics.gibbs.panels import Panels

BATCH = 2**18  # nodes times rounds at a time, which stays in the processor's cache
DEEP = 2.0  # in the exponent: a panel that could hide such a well is not trusted
SHALLOW = {1: 1e-4, 2: 5e-3, 3: 2e-2}  # the same for the round's loss, as a share of its range
# Of L·D: the least range that a loss is credited with, since the first nodes may miss all of it.
LEAST_RANGE = {1: 1e-3, 2: 1e-2, 3: 3e-2}
UNRESOLVED = 1e-3  # the rule's relative error, above which the nodes may straddle a peak
NEGLIGIBLE = 100.0  # in logarithm, below the highest density


class Spacing(NamedTuple):
    """The widest cell between each panel's nodes, in the terms of `minima.dips`, and its longest side's axis."""

    radius: Array
    squares: Array
    bend: Array
    axis: Array

    @classmethod
    def of(cls, domain: Domain, rule: LobattoRule, panels: Panels) -> "Spacing":
        grid = panels.points.reshape(-1, *[rule.order] * rule.dimension, rule.dimension)
        middle, sides = rule.order // 2, np.empty(panels.width.shape)
        for axis in range(rule.dimension):
            steps = grid.take(middle, axis + 1) - grid.take(middle - 1, axis + 1)
            sides[:, axis] = np.sqrt(np.vecdot(steps, steps).reshape(len(grid), -1).max(axis=1))
        radius, bend = np.empty((2, len(grid)))
        for index in np.unique(panels.chart):
            mine, chart = panels.chart == index, domain.charts[index]
            radius[mine], bend[mine] = chart.radius(sides[mine]), panels.width[mine] ** 2 @ chart.bend
        return cls(radius, np.vecdot(sides, sides), bend * rule.widest_gap**2, sides.argmax(axis=1))

    def dips(self, lipschitz: Array, curvature: Array) -> Array:
        """(rounds, panels), from each round's constants."""
        return dips(lipschitz[:, None], curvature[:, None], self.radius, self.squares, self.bend)


class Estimates(NamedTuple):
    """Arrays of shape (panels, rounds). The loss is in units of its range, and errors are relative to the mass."""

    log_mass: Array
    mean: Array
    mass_error: Array
    mean_error: Array
    rounding: Array
    rule_axis: Array
    # A well that the nodes miss: the mass it adds, how far the loss in it can be from the panel's mean, and what
    # a well in the loss itself takes from that mean. Every panel that is not trusted is charged for one.
    log_hidden: Array
    hidden_span: Array
    hidden_shift: Array
    mass_trusted: Array
    loss_trusted: Array
    hidden_axis: Array

    @property
    def log_partition(self) -> Array:
        top = self.log_mass.max(axis=0)
        return top + np.log(np.exp(self.log_mass - top).sum(axis=0))

    def _shares(self) -> tuple[Array, Array, Array]:
        """Of each round's mass: the panels', their hidden wells', and that weighted by the loss's wells."""
        total = self.log_partition
        shares, hidden = np.exp(self.log_mass - total), np.exp(np.minimum(self.log_hidden - total, 50))
        return (
            shares,
            _charged(hidden, self.mass_trusted),
            _charged(shares * self.hidden_shift, self.loss_trusted),
        )

    def _doubts(self, shares: Array, hidden: Array, shifts: Array) -> tuple[Array, Array]:
        return shares * np.maximum(self.mass_error + self.mean_error - self.rounding, 0), hidden + shifts

    @property
    def errors(self) -> Array:
        """For `Mesher.refine`: the share that each panel leaves in doubt, in its worst round."""
        return np.add(*self._doubts(*self._shares())).max(axis=1)

    @property
    def axis(self) -> Array:
        """For `Mesher.refine`: where to cut each panel."""
        by_rule, by_wells = self._doubts(*self._shares())
        axes = np.where(by_wells > by_rule, self.hidden_axis, self.rule_axis)
        return axes[np.arange(len(axes)), (by_rule + by_wells).argmax(axis=1)]

    def overall(self) -> Array:
        """For each round: the mean, its error, the share that is in doubt, and the logarithm of the mass."""
        shares, hidden, shifts = self._shares()
        mean = (shares * self.mean).sum(axis=0) / shares.sum(axis=0)  # a large exponent rounds their sum
        # Misplaced mass matters by the distance of its loss from the mean.
        distances, misplaced = np.abs(self.mean - mean), shares * (self.mass_error + self.rounding)
        errors = (
            misplaced * distances
            + shares * self.mean_error
            + hidden * (distances + self.hidden_span)
            + shifts
        )
        error = errors.sum(axis=0) / np.maximum(1 - misplaced.sum(axis=0), 1e-50)
        doubt = np.add(*self._doubts(shares, hidden, shifts)).sum(axis=0)
        return np.array([mean, np.where(doubt < 1, error, np.inf), doubt, self.log_partition])


def _charged(effects: Array, trusted: Array) -> Array:
    """The trusted panels of a round share the charge for one well, the worst that any of them could hide."""
    if not effects.any():
        return effects
    own = np.where(trusted, effects, 0)
    return np.where(trusted, own * (own.max(axis=0) / (own.sum(axis=0) + 1e-300)), effects)


@dataclass(frozen=True)
class Integrals:
    """For each row, the mean of the integrand under prior·exp(−exponent). Without integrands, the density."""

    domain: Domain
    exponents: Losses
    integrands: Losses | None
    rule: LobattoRule
    smooth: bool
    has_prior: bool

    @cached_property
    def slopes(self) -> Array:
        return self.exponents.lipschitz(self.domain)

    @cached_property
    def _curvatures(self) -> Array:
        return self.exponents.curvature(self.domain)

    @cached_property
    def _loss_constants(self) -> Array:
        if self.integrands is None:
            return np.zeros((2, len(self.exponents)))
        return np.array([self.integrands.lipschitz(self.domain), self.integrands.curvature(self.domain)])

    @cached_property
    def _plain(self) -> tuple[bool, bool]:
        return self.exponents.plain, self.integrands is None or self.integrands.plain

    def estimates(self, panels: Panels, rows: Array) -> Iterator[Estimates]:
        """For one batch of the `rows` after another."""
        points, spacing = (
            panels.points.reshape(panels.values.size, -1),
            Spacing.of(self.domain, self.rule, panels),
        )
        size, base = BATCH // len(points), panels.log_jacobian - panels.values
        losses = None if self.integrands is None else self.integrands[rows].in_batches(points, size)
        for some, exponents in self.exponents[rows].in_batches(points, size):
            exponents = exponents.reshape(-1, *base.shape)
            values = None if losses is None else next(losses)[1].reshape(exponents.shape)
            seen, top = self._by_rule(panels, rows[some], base - exponents, exponents, values)
            hidden = self._wells(panels, spacing, rows[some], exponents, top, seen)
            yield Estimates(**{name: array.T for name, array in (seen | hidden).items()})

    def _by_rule(
        self, panels: Panels, rows: Array, scores: Array, exponents: Array, values: Array | None
    ) -> tuple[dict[str, Array], Array]:
        rule, top = self.rule, scores.max(axis=2)
        scores -= top[..., None]
        density = np.exp(np.maximum(scores, -200, out=scores), out=scores).reshape(top.size, -1)
        middle = len(rule.nodes) // 2 + rule.order // 2 * (rule.dimension > 1)
        places = np.broadcast_to(panels.points[:, middle], (*top.shape, rule.dimension))
        rounding = self.exponents[rows].rounding(places, exponents[..., middle])
        if values is None or self.integrands is None:
            # Draws need the density's interpolant to be right, and not only its integral.
            mass, of_mass = density @ rule.weights, rule.errors(density, self.smooth).T
            mean, of_mean = np.zeros(len(mass)), 0 * of_mass
        else:
            rounding = rounding + self.integrands[rows].rounding(places, values[..., middle])
            of_density = rule.marginals @ density.T
            density *= values.reshape(density.shape)
            of_loss = rule.marginals @ density.T
            mass, mean = of_density[0], of_loss[0] / of_density[0]
            of_mass = rule.marginal_errors(of_density, self.smooth)
            of_mean = rule.marginal_errors(of_loss - mean * of_density, self.smooth)
        flat = {
            "log_mass": top.ravel() + np.log(mass),
            "mean": mean,
            "mass_error": of_mass.sum(axis=0) / mass,
            "mean_error": of_mean.sum(axis=0) / mass,
            "rounding": np.minimum(rounding + 1e-15, 0.1),
            "rule_axis": (of_mass + of_mean).argmax(axis=0),
        }
        return {name: array.reshape(top.shape) for name, array in flat.items()}, top

    def _wells(
        self,
        panels: Panels,
        spacing: Spacing,
        rows: Array,
        exponents: Array,
        top: Array,
        seen: dict[str, Array],
    ) -> dict[str, Array]:
        rule, (plain_exponents, plain_losses) = self.rule, self._plain
        cell = rule.widest_gap**rule.dimension / 2  # a well's share of a panel, and its mean depth in that
        deepest = spacing.dips(self.slopes[rows], self._curvatures[rows])
        loss_slopes, loss_curvatures = self._loss_constants[:, rows]
        dents = np.zeros(top.shape) if plain_losses else spacing.dips(loss_slopes, loss_curvatures)
        log_hidden, axis = np.full(top.shape, -np.inf), spacing.axis + np.zeros(top.shape, int)
        mass_trusted, loss_trusted = (deepest <= DEEP) | plain_exponents, dents <= SHALLOW[rule.dimension]
        if not plain_exponents:
            highest = (panels.log_jacobian - panels.values).max(axis=1) - exponents.min(axis=2)
            log_hidden = highest + deepest + np.log(cell * -np.expm1(-deepest) + 1e-300)
        shift = cell * dents * np.exp(np.minimum(top - seen["log_mass"], 50))
        if self.smooth:
            # A bound on the curvature leaves a shallow well so wide that the nodes around it feel it.
            mass_trusted = loss_trusted = mass_trusted & loss_trusted
            log_hidden[mass_trusted], shift[loss_trusted] = -np.inf, 0

        if plain_exponents or self.has_prior:
            # Here the nodes show how the exponent bends, which is far less than the constants allow.
            allowed = np.inf if self.has_prior else deepest + np.ptp(panels.log_jacobian, axis=1)
            suspect = (seen["mass_error"] > UNRESOLVED) & (
                top + allowed > top.max(axis=1, keepdims=True) - NEGLIGIBLE
            )
            row, panel = np.nonzero(suspect & (top > -EXCLUDED / 2))
            if row.size:
                prior = panels.values[panel]
                # The edge of a prior's support is no sign of a peak.
                prior = np.where(
                    prior < EXCLUDED, prior, np.where(prior < EXCLUDED, prior, -np.inf).max(axis=1)[:, None]
                )
                scores = -prior - exponents[row, panel]
                overshoots = rule.overshoots(scores, bent=True)
                ceiling = scores.max(axis=1) + overshoots.sum(axis=1) + panels.log_jacobian[panel].max(axis=1)
                blind = ceiling > top[row, panel] + DEEP
                row, panel, overshoots = row[blind], panel[blind], overshoots[blind]
                log_hidden[row, panel] = np.maximum(log_hidden[row, panel], ceiling[blind] + np.log(cell))
                axis[row, panel] = np.where(
                    overshoots.sum(axis=1) > DEEP / 2,
                    overshoots.argmax(axis=1),
                    seen["rule_axis"][row, panel],
                )
                mass_trusted = mass_trusted.copy()
                mass_trusted[row, panel] = False
        span = np.minimum(loss_slopes[:, None] * (2 * spacing.radius / rule.widest_gap), 1 + dents)
        return {
            "log_hidden": log_hidden,
            "hidden_span": span,
            "hidden_shift": shift,
            "mass_trusted": mass_trusted,
            "loss_trusted": loss_trusted,
            "hidden_axis": axis,
        }

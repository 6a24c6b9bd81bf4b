"""What the panels of a mesh say about the mean of a loss under exp(−exponent), and how sure that is.

Two things can be wrong. The rule has an error on what its nodes see, which they also reveal. And a well may
lie between the nodes, which is the subject of `wells`.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hintsight.continuum.integrals.wells import Hidden, Seen, Spacing, Wells
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.panels import Panels

BATCH = 2**17  # nodes times rounds at a time, which stays in the processor's cache


class Overall(NamedTuple):
    """For each round: the mean, its error, the share of the mass in doubt, and the logarithm of the mass."""

    mean: Array
    error: Array
    doubt: Array
    log_mass: Array


class Estimates(NamedTuple):
    """The fields of `Seen` and then those of `Hidden`, with a row a panel and a column a round."""

    log_peak: Array
    log_mass: Array
    mean: Array
    mass_error: Array
    mean_error: Array
    rounding: Array
    rule_axis: Array
    log_hidden: Array
    hidden_span: Array
    hidden_shift: Array
    mass_trusted: Array
    loss_trusted: Array
    hidden_axis: Array

    @classmethod
    def of(cls, seen: Seen, hidden: Hidden) -> "Estimates":
        return cls(*(array.T for array in (*seen, *hidden)))

    def _shares(self) -> tuple[Array, Array, Array, Array]:
        """Each round's log mass; as shares of it, the panels' masses and their charges for both kinds of well."""
        top = self.log_mass.max(axis=0)
        masses = np.exp(self.log_mass - top)
        total = masses.sum(axis=0)
        shares, hidden = masses / total, np.exp(np.minimum(self.log_hidden - top, 50)) / total
        shifts = _charged(shares * self.hidden_shift, self.loss_trusted)
        return top + np.log(total), shares, _charged(hidden, self.mass_trusted), shifts

    def _doubts(self, shares: Array, hidden: Array, shifts: Array) -> tuple[Array, Array]:
        """What smaller panels could mend: the rule's error above rounding, and the wells."""
        return shares * np.maximum(self.mass_error + self.mean_error - self.rounding, 0), hidden + shifts

    @property
    def errors(self) -> Array:
        """For `Mesher.refine`: the share that each panel leaves in doubt, in its worst round."""
        return np.add(*self._doubts(*self._shares()[1:])).max(axis=1)

    @property
    def axis(self) -> Array:
        """For `Mesher.refine`: where to cut each panel."""
        by_rule, by_wells = self._doubts(*self._shares()[1:])
        axes = np.where(by_wells > by_rule, self.hidden_axis, self.rule_axis)
        return axes[np.arange(len(axes)), (by_rule + by_wells).argmax(axis=1)]

    def overall(self) -> Overall:
        log_mass, shares, hidden, shifts = self._shares()
        mean = (shares * self.mean).sum(axis=0)
        # Misplaced mass matters by the distance of its loss from the mean.
        distances, misplaced = np.abs(self.mean - mean), shares * (self.mass_error + self.rounding)
        errors = misplaced * distances + shares * self.mean_error
        errors += hidden * (distances + self.hidden_span) + shifts
        error = errors.sum(axis=0) / np.maximum(1 - misplaced.sum(axis=0), 1e-50)
        doubt = np.add(*self._doubts(shares, hidden, shifts)).sum(axis=0)
        return Overall(mean, np.where(doubt < 1, error, np.inf), doubt, log_mass)


def _charged(effects: Array, trusted: Array) -> Array:
    """The trusted panels of a round share the charge for one well, the worst that any of them could hide."""
    if not effects.any():
        return effects
    own = np.where(trusted, effects, 0)
    return np.where(trusted, own * (own.max(axis=0) / (own.sum(axis=0) + 1e-300)), effects)


def estimates(wells: Wells, panels: Panels, rows: Array) -> Iterator[Estimates]:
    """For one batch of the `rows` after another. Without losses, they are those of the densities alone."""
    points, spacing = (
        panels.points.reshape(panels.values.size, -1),
        Spacing.of(wells.domain, wells.rule, panels),
    )
    size, log_measure = BATCH // len(points), panels.log_jacobian - panels.values
    losses = None if wells.losses is None else wells.losses[rows].in_batches(points, size)
    for some, exponents in wells.exponents[rows].in_batches(points, size):
        exponents = exponents.reshape(-1, *log_measure.shape)
        values = None if losses is None else next(losses)[1].reshape(exponents.shape)
        seen = _seen(wells, panels, rows[some], log_measure - exponents, exponents, values)
        yield Estimates.of(seen, wells.hidden(panels, spacing, rows[some], exponents, seen))


def _seen(
    wells: Wells, panels: Panels, rows: Array, scores: Array, exponents: Array, values: Array | None
) -> Seen:
    """The log densities `scores`, the exponents and the losses' `values` are (rows, panels, nodes)."""
    rule, peaks = wells.rule, scores.max(axis=2)
    scores -= peaks[..., None]
    density = np.exp(np.maximum(scores, -200, out=scores), out=scores).reshape(peaks.size, -1)
    middle = int(rule.weights.argmax())
    places = np.broadcast_to(panels.points[:, middle], (*peaks.shape, rule.dimension))
    rounding = 1e-15 + wells.exponents[rows].rounding(places, exponents[..., middle])
    if values is None or wells.losses is None:
        # Draws need the density's interpolant to be right, and not only its integral.
        mass, of_mass = density @ rule.weights, rule.errors(density, wells.smooth).T
        mean, of_mean = np.zeros(len(mass)), 0 * of_mass
    else:
        rounding += wells.losses[rows].rounding(places, values[..., middle])
        of_density = rule.marginals @ density.T
        density *= values.reshape(density.shape)
        of_loss = rule.marginals @ density.T
        mass, mean = of_density[0], of_loss[0] / of_density[0]
        of_mass = rule.marginal_errors(of_density, wells.smooth)
        of_mean = rule.marginal_errors(of_loss - mean * of_density, wells.smooth)
    return Seen(
        log_peak=peaks,
        log_mass=peaks + np.log(mass).reshape(peaks.shape),
        mean=mean.reshape(peaks.shape),
        mass_error=(of_mass.sum(axis=0) / mass).reshape(peaks.shape),
        mean_error=(of_mean.sum(axis=0) / mass).reshape(peaks.shape),
        rounding=np.minimum(rounding, 0.1),
        axis=(of_mass + of_mean).argmax(axis=0).reshape(peaks.shape),
    )

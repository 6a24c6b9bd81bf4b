"""Means under Hedge's densities where no closed form applies, on meshes that follow the density."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from hintsight.continuum.integrals.iterated import iterated_mean
from hintsight.continuum.losses.sequences import Estimate, Losses, Progress, silent
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.lobatto import LobattoRule
from hintsight.numerics.gibbs.panels import Assessment, Chart, Mesher, Panels
from hintsight.numerics.gibbs.quadrature import ROUGH_ORDER, SMOOTH_ORDER

LogPrior = Callable[[Array], Array]

SMOOTH_TOLERANCE = {1: 1e-10, 2: 1e-9, 3: 1e-8}
ROUGH_TOLERANCE = {1: 1e-9, 2: 1e-5, 3: 1e-3}  # a kink costs nodes along its whole length
MAX_NODES = 1_200_000
MAX_FEATURE_VALUES = 20_000_000
MAX_VALUES = 2**19  # nodes times rounds at a time, which stays in the processor's cache


def weighted_charts(domain: Domain, log_prior: LogPrior | None) -> Sequence[Chart]:
    if log_prior is None:
        return domain.charts

    def weighted(chart: Chart, cube_points: Array) -> tuple[Array, Array]:
        points, log_jacobians = chart(cube_points)
        log_densities = np.asarray(log_prior(points), dtype=float)
        if log_densities.shape != log_jacobians.shape or not (log_densities < np.inf).all():
            raise InputError("log_prior must map points of shape (m, n) to m numbers below infinity")
        return points, log_jacobians + log_densities

    return [partial(weighted, chart) for chart in domain.charts]


def check_integrable(domain: Domain, task: str = "gives the expected loss") -> None:
    if domain.dimension not in SMOOTH_ORDER:
        raise InputError(
            f"no formula {task} for these losses on this domain, and quadrature works in up to "
            f"{max(SMOOTH_ORDER)} dimensions, not {domain.dimension}"
        )


def peak(domain: Domain, exponent: Losses) -> Array:
    """The point, (1, n), where exp(−exponent) is highest, to well within the peak's width."""
    return exponent.minimum(domain, 0.3 / (1 + exponent.lipschitz(domain)[0] * domain.diameter)).point


class _Sweep:
    """A mesh is fitted to one round's density, and serves the next rounds until its error grows."""

    def __init__(
        self, domain: Domain, exponents: Losses, integrands: Losses, log_prior: LogPrior | None
    ) -> None:
        self.domain, self.exponents, self.integrands = domain, exponents, integrands
        check_integrable(domain)
        smooth = bool(np.isfinite(integrands.curvature(domain)).all())
        self.tolerance = (SMOOTH_TOLERANCE if smooth else ROUGH_TOLERANCE)[domain.dimension]
        rule = LobattoRule(domain.dimension, SMOOTH_ORDER[domain.dimension] if smooth else ROUGH_ORDER)
        self.anchor = 0
        nodes = min(MAX_NODES, MAX_FEATURE_VALUES // exponents.coefficients.shape[1])
        self.mesher = Mesher(weighted_charts(domain, log_prior), self._exponent, rule, smooth, nodes)
        self.panels, self.lean_size = self.mesher.roots(), 0
        if self.panels.log_jacobian.max() <= -1e30:
            raise InputError("the prior has no mass on the domain, or too little of it to find")
        self._tabulate()
        self.centres, self.spreads = self.features.mean(axis=1), np.ptp(self.features, axis=1)

    def _exponent(self, points: Array) -> Array:
        return self.exponents[self.anchor : self.anchor + 1](points)[0]

    def _tabulate(self) -> None:
        """The features at the nodes, (K, nodes), and their least and largest values on each panel."""
        on_panels = np.ascontiguousarray(np.moveaxis(self.exponents.features(self.panels.points), -1, 0))
        self.features = on_panels.reshape(len(on_panels), -1)
        self.lows, self.highs = on_panels.min(axis=2), on_panels.max(axis=2)

    def fit(self, rows: slice) -> tuple[Assessment, float]:
        """Resolve the first row's density, times a generic mix of the features that the rows ask for.

        Also returns the tolerance that rounding allowed it to aim at.
        """
        self.anchor = rows.start
        exponent = self.exponents[rows.start : rows.start + 1]
        used = self.integrands.coefficients[rows].any(axis=0) & (self.spreads > 0)
        mix = used * np.cos(np.arange(len(used)) / 2 % 1) / np.where(used, self.spreads, 1)
        mix[0] = -mix @ self.centres
        probe = self.integrands.with_coefficients(mix[None] / np.sqrt(max(used.sum(), 1)))
        focus = None
        if np.abs(exponent.coefficients[0]) @ self.spreads > 20:
            point = peak(self.domain, exponent)
            focus = np.column_stack([point, self._exponent(point)])
        assess = partial(
            self.mesher.assess, rate=1.0, focus=focus, integrand=lambda points, _: probe(points)[0]
        )

        values = (exponent.coefficients[0] @ self.features).reshape(self.panels.values.shape)
        magnitude = np.abs(exponent.coefficients[0]) @ np.abs(self.features[:, values.argmin()])
        tolerance = max(self.tolerance, 16 * np.finfo(float).eps * magnitude)
        old: Panels = self.panels._replace(values=values)
        afresh = len(values) > 1.5 * self.lean_size + 4
        self.panels, found = self.mesher.refine(
            self.mesher.roots() if afresh else old, assess, tolerance / 4, tolerance / 16
        )
        if afresh or not self.lean_size:
            self.lean_size = len(self.panels.chart)
        if self.panels is not old:
            self._tabulate()
        return found, tolerance

    def integrate(self, rows: slice, found: Assessment) -> tuple[Array, Array, Array]:
        """Means and their errors from the fitted mesh, and the share of each density that is in doubt."""
        panels, exponents = self.panels, self.exponents.coefficients
        tilts = ((exponents[self.anchor] - exponents[rows]) @ self.features).reshape(-1, *panels.values.shape)
        rule, highest = self.mesher.rule, tilts.max(axis=2)
        ranges = highest - tilts.min(axis=2) + 1e-300
        # A tilt adds an error of its own, which is measured on each panel in the round that tilts it most.
        most = tilts[ranges.argmax(axis=0), np.arange(ranges.shape[1])] + panels.log_jacobian - panels.values
        density = np.exp(np.maximum(most - most.max(axis=1, keepdims=True), -200))
        measured = rule.errors(density, self.mesher.smooth).sum(axis=1) / (density @ rule.weights) + 1e-300
        own_errors = found.log_mass + np.log(measured) + 2 * np.log(ranges / ranges.max(axis=0))
        tilts += panels.log_jacobian + np.log(rule.weights) - panels.values
        scores = tilts.reshape(len(tilts), -1)
        top = scores.max(axis=1, keepdims=True)
        scores -= top
        moments = np.exp(np.maximum(scores, -200, out=scores), out=scores) @ self.features.T
        # A tilt of range r also scales a panel's earlier error by up to exp(r).
        log_errors = np.logaddexp(found.log_error + ranges, own_errors)
        log_errors = np.minimum(log_errors, np.maximum(found.log_capacity, found.log_error)) + highest - top
        doubts, means = np.exp(np.minimum(log_errors - np.log(moments[:, :1]), 0)), moments / moments[:, :1]
        # Misplaced mass matters by its features' distance from their means. Kinks add errors of their own.
        distances = np.maximum(self.highs - means[..., None], means[..., None] - self.lows)
        if not self.mesher.smooth:
            distances = np.maximum(distances, self.spreads[:, None])
        errors = np.einsum("tkp,tp->tk", distances, doubts) + 1e-14 * np.abs(means)
        weights = self.integrands.coefficients[rows]
        return (means * weights).sum(axis=1), (errors * np.abs(weights)).sum(axis=1), doubts.sum(axis=1)


def adaptive_means(
    domain: Domain,
    exponents: Losses,
    integrands: Losses,
    log_prior: LogPrior | None,
    progress: Progress = silent,
) -> Estimate:
    """The mean of each integrand under the density ∝ prior·exp(−exponent) of the same row."""
    sweep, count = _Sweep(domain, exponents, integrands, log_prior), len(exponents)
    values, errors = np.empty(count), np.empty(count)
    done = 0
    while done < count:
        end = min(count, done + 16 + done // 2)
        found, tolerance = sweep.fit(slice(done, end))
        # If the mesh ran out of nodes, lines take over. Not under a prior: one that jumps could hide from them.
        if sweep.mesher.smooth and log_prior is None and found.errors.sum() > tolerance:
            for row in range(done, end):
                one = slice(row, row + 1)
                values[row], errors[row] = iterated_mean(
                    domain, exponents[one], integrands[one], tolerance / 16
                )
                progress((row + 1) / count)
            done = end
        allowed = max(tolerance, 2 * found.errors.sum())
        while done < end:
            progress(done / count)
            batch = min(2 + done - sweep.anchor, max(MAX_VALUES // sweep.panels.values.size, 1))
            rows = slice(done, min(done + batch, end))
            values[rows], errors[rows], doubts = sweep.integrate(rows, found)
            stale = np.flatnonzero(~(doubts <= allowed))
            done = rows.stop
            if stale.size:
                done = max(rows.start + int(stale[0]), sweep.anchor + 1)
                break
    return Estimate(
        values, np.minimum(errors, integrands.lipschitz(domain) * domain.diameter + 1e-14 * np.abs(values))
    )

"""Means under Hedge's densities where no closed form applies, on meshes that follow the density."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from hintsight.arrays import Array
from hintsight.continuum.losses import Estimate, Losses
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.gibbs.lobatto import LobattoRule
from hintsight.gibbs.panels import Assessment, Chart, Mesher, Panels
from hintsight.gibbs.quadrature import ROUGH_ORDER, SMOOTH_ORDER

LogPrior = Callable[[Array], Array]

SMOOTH_TOLERANCE = 1e-10
ROUGH_TOLERANCE = {1: 1e-9, 2: 1e-5, 3: 1e-3}  # a kink costs nodes along its whole length
MAX_NODES = 600_000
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


def accuracy(domain: Domain, losses: Losses) -> tuple[bool, float]:
    """Whether the losses are smooth, and the tolerance that quadrature can afford for them."""
    if domain.dimension not in SMOOTH_ORDER:
        raise InputError(
            f"Hedge has no closed form for these losses on this domain, and quadrature works in up to "
            f"{max(SMOOTH_ORDER)} dimensions, not {domain.dimension}"
        )
    smooth = bool(np.isfinite(losses.curvature(domain)).all())
    return smooth, SMOOTH_TOLERANCE if smooth else ROUGH_TOLERANCE[domain.dimension]


def peak(domain: Domain, exponent: Losses) -> Array:
    """The point, (1, n), where exp(−exponent) is highest, to well within the peak's width."""
    return exponent.minimum(domain, 0.3 / (1 + exponent.lipschitz(domain)[0] * domain.diameter)).point


class _Sweep:
    """A mesh is fitted to one round's density, and serves the next rounds until its error grows."""

    def __init__(
        self, domain: Domain, exponents: Losses, integrands: Losses, log_prior: LogPrior | None
    ) -> None:
        self.domain, self.exponents, self.integrands = domain, exponents, integrands
        smooth, self.tolerance = accuracy(domain, integrands)
        rule = LobattoRule(domain.dimension, SMOOTH_ORDER[domain.dimension] if smooth else ROUGH_ORDER)
        self.anchor = 0
        self.mesher = Mesher(weighted_charts(domain, log_prior), self._exponent, rule, smooth, MAX_NODES)
        self.panels, self.lean_size = self.mesher.roots(), 0
        self.features = self._features()
        self.centres, self.spreads = self.features.mean(axis=1), np.ptp(self.features, axis=1)

    def _exponent(self, points: Array) -> Array:
        return self.exponents[self.anchor : self.anchor + 1](points)[0]

    def _features(self) -> Array:
        return np.ascontiguousarray(
            self.exponents.features(self.panels.points.reshape(-1, self.domain.dimension)).T
        )

    def fit(self, rows: slice) -> tuple[Assessment, float]:
        """Resolve the first row's density, times a generic mix of the features that the rows ask for."""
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
            self.features = self._features()
        return found, max(tolerance, 2 * found.errors.sum())

    def integrate(self, rows: slice, found: Assessment) -> tuple[Array, Array]:
        """Means, and errors relative to the features' spreads, from the fitted mesh."""
        panels, exponents = self.panels, self.exponents.coefficients
        tilts = ((exponents[self.anchor] - exponents[rows]) @ self.features).reshape(-1, *panels.values.shape)
        highest, lowest = tilts.max(axis=2), tilts.min(axis=2)
        tilts += panels.log_jacobian + np.log(self.mesher.rule.weights) - panels.values
        scores = tilts.reshape(len(tilts), -1)
        top = scores.max(axis=1, keepdims=True)
        scores -= top
        moments = np.exp(np.maximum(scores, -200, out=scores), out=scores) @ self.features.T
        # A tilt scales a panel's error with its mass, and roughens the density on it by the tilt's range.
        log_errors = np.maximum(found.log_error, found.log_mass - 35) + highest - lowest
        log_errors = np.minimum(log_errors, np.maximum(found.log_capacity, found.log_error)) + highest - top
        errors = np.exp(np.minimum(log_errors, 50)).sum(axis=1) / moments[:, 0]
        return (moments * self.integrands.coefficients[rows]).sum(axis=1) / moments[:, 0], errors


def adaptive_means(
    domain: Domain, exponents: Losses, integrands: Losses, log_prior: LogPrior | None
) -> Estimate:
    """The mean of each integrand under the density ∝ prior·exp(−exponent) of the same row."""
    sweep, count = _Sweep(domain, exponents, integrands, log_prior), len(exponents)
    values, errors = np.empty(count), np.empty(count)
    done = 0
    while done < count:
        end = min(count, done + 16 + done // 2)
        found, allowed = sweep.fit(slice(done, end))
        while done < end:
            batch = min(2 + done - sweep.anchor, max(MAX_VALUES // sweep.panels.values.size, 1))
            rows = slice(done, min(done + batch, end))
            values[rows], errors[rows] = sweep.integrate(rows, found)
            stale = np.flatnonzero(~(errors[rows] <= allowed))
            done = rows.stop
            if stale.size:
                done = max(rows.start + int(stale[0]), sweep.anchor + 1)
                break
    return Estimate(values, errors * (np.abs(integrands.coefficients) @ sweep.spreads))

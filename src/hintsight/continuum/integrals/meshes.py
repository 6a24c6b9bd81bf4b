"""Means under Hedge's densities where no closed form applies, on meshes that follow the density.

A mesh is fitted to a few rounds of a stretch and then tried on all of them. Each round's error is estimated on
its own density and loss, and the rounds that a mesh does not serve get another.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from hintsight.continuum.integrals.estimates import Estimates, Overall, estimates
from hintsight.continuum.integrals.iterated import iterated_mean
from hintsight.continuum.integrals.priors import EXCLUDED, Prior
from hintsight.continuum.integrals.unresolved import LEAST_RANGE, Integrands, Spacing
from hintsight.continuum.losses.listed import CHEAP
from hintsight.continuum.losses.sequences import Estimate, Losses
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import BATCH, Array
from hintsight.numerics.gibbs.lobatto import ORDERS, lobatto_rule
from hintsight.numerics.gibbs.panels import Mesher, Panels, replace_rows
from hintsight.numerics.progress import Progress, silent

# The share of a round's mass that may be in doubt, by dimension.
SMOOTH_TOLERANCE = {1: 1e-10, 2: 1e-9, 3: 1e-8}
ROUGH_TOLERANCE = {1: 1e-8, 2: 1e-5, 3: 1e-3}  # a kink costs nodes along its whole length
# What is insisted on where those would cost a mesh for every round, as when each has a new kink.
LOOSE_TOLERANCE = {1: 1e-3, 2: 1e-3, 3: 1e-2}

# The nodes of a mesh: for plain losses; for the loose tolerance, where they depend on the rounds that it serves;
# and for the tolerances proper, which for kinks are pursued only while that is cheap.
PLAIN_NODES = 1_200_000
MAX_VALUES, FEWEST_NODES, MAX_NODES = 2**29, 2**17, 2**21
SMOOTH_NODES = {1: 2**15, 2: 2**17, 3: 2**19}
ROUGH_VALUES, ROUGH_NODES = 2**20, 2**13
ATTEMPTS = 3  # to make one mesh serve a whole stretch
SHORTEST = 16  # rounds in a stretch, unless the density moves


class Served(NamedTuple):
    """Rows whose integrals are settled, and the mesh that did it."""

    rows: Array
    panels: Panels
    overall: Overall


def check_integrable(domain: Domain, task: str = "gives the expected loss") -> None:
    if domain.dimension not in ORDERS:
        raise InputError(
            f"no formula {task} for these losses on this domain, and quadrature works in up to "
            f"{max(ORDERS)} dimensions, not {domain.dimension}"
        )


class Meshes:
    """The meshes for the densities ∝ prior·exp(−exponent), one a row."""

    def __init__(self, domain: Domain, exponents: Losses, prior: Prior | None) -> None:
        self.domain, self.exponents, self.prior = domain, exponents, prior
        self.rule = lobatto_rule(domain.dimension, ORDERS[domain.dimension])
        potential = prior.potential if prior else lambda points: np.zeros(len(points))
        self.mesher = Mesher(domain.charts, potential, self.rule)
        self.roots = self.mesher.roots() if prior is None else self._finer_than(prior.width)
        if self.roots.values.min() >= EXCLUDED:
            raise InputError("the prior has no mass on the domain, or none in a ball of diameter prior_width")

    def _finer_than(self, width: float) -> Panels:
        """Panels with a node in every ball of this diameter."""
        panels = self.mesher.roots()
        while True:
            spacing = Spacing.of(self.domain, self.rule, panels)
            rows = np.flatnonzero(spacing.radius > width / 2)
            if not rows.size:
                return panels
            hopeless = self.domain.volume > MAX_NODES * width**self.domain.dimension
            if hopeless or panels.values.size + len(rows) * len(self.rule.nodes) > MAX_NODES:
                raise InputError(
                    f"prior_width = {width:g} needs more than {MAX_NODES:,} nodes on this domain"
                )
            panels = replace_rows(panels, rows, self.mesher.halves(panels, rows, spacing.axis[rows]))

    def serve(self, losses: Losses | None, smooth: bool, progress: Progress = silent) -> Iterator[Served]:
        """Settles every row, roughly in order."""
        integrands = Integrands(
            self.domain, self.rule, self.exponents, losses, smooth, self.prior is not None
        )
        steepness = self.exponents.lipschitz(self.domain) * self.domain.diameter
        pending, longest = np.arange(len(steepness)), len(steepness)
        while pending.size:
            # A stretch ends where the exponent has become twice as steep.
            steep = steepness[pending[SHORTEST:longest]] > 2 * steepness[pending[:SHORTEST]].max() + 8
            count = SHORTEST + int(steep.argmax()) if steep.any() else min(longest, len(pending))
            left, attempts = yield from self._stretch(integrands, pending[:count], progress)
            if left.size:
                longest = max(count // 4, 3)
            elif attempts == 1:
                longest = max(longest, 2 * count)
            pending = np.r_[left, pending[count:]]

    def _stretch(
        self, integrands: Integrands, rows: Array, progress: Progress
    ) -> Generator[Served, None, tuple[Array, int]]:
        """Serves what rows one mesh can. Returns the others, and the number of attempts."""
        n, count, panels = self.domain.dimension, len(rows), self.roots
        wanted = (SMOOTH_TOLERANCE if integrands.smooth else ROUGH_TOLERANCE)[n]
        required = wanted if integrands.smooth and self.exponents.cost <= CHEAP else LOOSE_TOLERANCE[n]
        fitted = np.unique(rows[[0, count // 2, -1]])
        for attempt in range(1, ATTEMPTS + 1):
            panels, reached = self._fit(integrands, panels, fitted, wanted, count)
            results, filled = np.empty((len(Overall._fields), len(rows))), 0
            for part in estimates(integrands, panels, rows):
                progress(rows[filled] / len(self.exponents))
                some = slice(filled, filled + part.rule.mean.shape[1])
                results[:, some], filled = part.overall(), some.stop
            doubt = np.where(np.isin(rows, fitted), 0, Overall(*results).doubt)
            # If most rounds fail, the density is on the move, and needs shorter stretches.
            most_fail = np.mean(doubt > max(required, 2 * reached)) > 0.5
            last = attempt == ATTEMPTS or (count > SHORTEST and most_fail)
            done = doubt <= max(wanted if integrands.smooth and not last else required, 2 * reached)
            if done.any():
                yield Served(rows[done], panels, Overall(*results[:, done]))
            rows, doubt = rows[~done], doubt[~done]
            if last or not rows.size:
                break
            fitted = np.sort(rows[np.argsort(-doubt)[:4]])
        return rows, attempt

    def _fit(
        self, integrands: Integrands, panels: Panels, fitted: Array, tolerance: float, rounds: int
    ) -> tuple[Panels, float]:
        """Refines the panels for the rounds `fitted`. Also returns the most doubt that is left in one."""

        def assess(some: Panels) -> Estimates:
            return next(estimates(integrands, some, fitted, size=len(fitted)))

        n = self.domain.dimension
        loose = int(np.clip(MAX_VALUES // rounds, FEWEST_NODES, MAX_NODES)), LOOSE_TOLERANCE[n] / 2
        if not integrands.smooth:
            stages = [loose, (max(ROUGH_VALUES // rounds, ROUGH_NODES), tolerance / 2), loose]
        elif self.exponents.plain:
            stages = [(PLAIN_NODES, tolerance / 8)]
        else:
            stages = [loose, (SMOOTH_NODES[n], tolerance / 8), loose]
        found = assess(panels)
        for nodes, target in stages:
            panels, found = self.mesher.refine(panels, found, assess, target, nodes)
        return panels, float(found.overall().doubt.max())


def adaptive_means(
    domain: Domain,
    exponents: Losses,
    losses: Losses,
    prior: Prior | None = None,
    progress: Progress = silent,
) -> Estimate:
    """The mean of each loss under the density ∝ prior·exp(−exponent) of the same row."""
    check_integrable(domain)
    meshes, n, count = Meshes(domain, exponents, prior), domain.dimension, len(exponents)
    varying, variations = losses.without_constants(), losses.lipschitz(domain) * domain.diameter
    nodes = meshes.mesher.roots().nodes
    batches = varying.in_batches(nodes, BATCH // len(nodes))
    ranges = np.hstack([np.ptp(values, axis=1) for _, values in batches])
    if not losses.plain:
        ranges = np.maximum(ranges, LEAST_RANGE[n] * variations)
    ranges[ranges < 1e-300] = 1
    smooth = all(np.isfinite(part.curvature(domain)).all() for part in (losses, exponents))
    # Lines follow a thin ridge that exhausts a mesh. They cannot rule out a narrow minimum, nor a jump in a prior.
    by_lines = smooth and prior is None and exponents.plain and type(losses) is type(exponents)

    means, errors = np.empty((2, count))
    for rows, _, found in meshes.serve(varying.scaled(1 / ranges), smooth, progress):
        means[rows] = losses.coefficients[rows, 0] + ranges[rows] * found.mean
        errors[rows] = ranges[rows] * found.error
        for row in rows[(found.doubt > 4 * SMOOTH_TOLERANCE[n]) & by_lines]:
            one = slice(row, row + 1)
            mean, error = iterated_mean(domain, exponents[one], losses[one], SMOOTH_TOLERANCE[n] / 16)
            if error < errors[row] and abs(mean - means[row]) <= error + errors[row]:
                means[row], errors[row] = mean, error
            progress(row / count)
    rounding = 1e-14 * (np.abs(means) + ranges * (variations > 0))
    return Estimate(means, np.minimum(errors, variations) + rounding)

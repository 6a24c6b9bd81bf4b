"""Densities ∝ (ν − F)₊^k, which dual averaging plays under a p-norm: the level ν, means and samples.

Each round has its own cells, which close in on the set F < ν. On a cell, F is replaced by its quadratic
interpolant, and integrated along lines in its steepest direction. Each line is cut exactly where it leaves
the set, so the density's kink costs little accuracy.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import leggauss

from hintsight.continuum.losses.minima import DEPTH, Cells, halve, stencil
from hintsight.continuum.losses.sequences import Estimate, Losses, Progress, blocks, silent
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel

TOLERANCE = {1: 5e-11, 2: 5e-8, 3: 1e-7}  # of the loss's range where the density lives
MAX_CELLS = {1: 2048, 2: 10_240, 3: 24_000}  # of one round in one pass
LINES_ACROSS = {1: 1, 2: 8, 3: 4}
MAX_VALUES = 2**21  # of features at a time


@kernel()
def _solve(
    lines: Array, starts: Array, power: float, rule: Array, tolerance: float, levels: Array, means: Array
) -> None:
    """Improves each row's guess in `levels` until k·I_(k+1)^((k−1)/(k+1)) = I_k, where I_j = ∫(ν − F)₊^j.

    `lines[0]`, `[1]` and `[2]` hold the coefficients of F, the measure and the loss as quadratics on [0, 1].
    """
    for row in range(len(levels)):
        least = np.inf
        for i in range(starts[row], starts[row + 1]):
            c, b, a = lines[0, i, 0], lines[0, i, 1], lines[0, i, 2]
            least = min(least, c - b * b / (4 * a) if 0 < -b < 2 * a else c + min(a + b, 0.0))
        # Newton's method in ln(ν − least), in which the equation's logarithm has a slope of 1 or more.
        height = np.log(levels[row] - least if levels[row] > least + power else power)
        low, high = -np.inf, np.inf
        for _ in range(60):
            depth = np.exp(height)
            lower = mass = higher = loss = 0.0
            for i in range(starts[row], starts[row + 1]):
                c, b, a = (
                    1 - (lines[0, i, 0] - least) / depth,
                    -lines[0, i, 1] / depth,
                    -lines[0, i, 2] / depth,
                )
                first = second = 1.0
                if b * b > 4 * a * c:
                    pivot = -(b + np.copysign(np.sqrt(b * b - 4 * a * c), b)) / 2
                    first, second = min(pivot / a, c / pivot), max(pivot / a, c / pivot)
                elif c < 0:
                    continue
                end = 0.0
                for cut in (first, second, 1.0):
                    start, end = end, min(max(cut, 0.0), 1.0)
                    middle = (start + end) / 2
                    if end == start or c + middle * (b + a * middle) <= 0:
                        continue
                    for node in range(rule.shape[1]):
                        u = start + (end - start) * rule[0, node]
                        gap = max(c + u * (b + a * u), 0.0)
                        measure = max(lines[1, i, 0] + u * (lines[1, i, 1] + u * lines[1, i, 2]), 1e-200)
                        weight = 1.0 if power == 1 else gap if power == 2 else gap ** (power - 1)
                        weight *= (end - start) * rule[1, node] * measure
                        lower += weight
                        mass += weight * gap
                        higher += weight * gap * gap
                        loss += weight * gap * (lines[2, i, 0] + u * (lines[2, i, 1] + u * lines[2, i, 2]))
            levels[row], means[row] = least + depth, loss / mass
            excess = height + np.log(mass / power) - (power - 1) / (power + 1) * np.log(higher)
            if not abs(excess) > tolerance:
                break
            low, high = (low, height) if excess > 0 else (height, high)
            height -= excess / (power * lower / mass - (power - 1) * mass / higher)
            if not low < height < high:
                height = (low + high) / 2


@cache
def _gauss(count: int) -> Array:
    nodes, weights = leggauss(count)
    return np.array([nodes + 1, weights]) / 2


@cache
def _line_rule(dimension: int) -> tuple[Array, Array, Array]:
    """For a cell's 3ⁿ values: the order that puts each axis last, the map to lines along it, their weights."""
    to_powers = np.linalg.inv(np.vander([0, 0.5, 1], increasing=True))
    nodes, weights = _gauss(LINES_ACROSS[dimension])
    to_lines, line_weights = to_powers, np.ones(3)
    for _ in range(dimension - 1):
        to_lines = np.kron(np.vander(nodes, 3, increasing=True) @ to_powers, to_lines)
        line_weights = np.kron(weights, line_weights)
    grid = np.arange(3**dimension).reshape((3,) * dimension)
    return (
        np.array([np.moveaxis(grid, axis, -1).ravel() for axis in range(dimension)]),
        to_lines.T,
        line_weights,
    )


def _lines(dimension: int, values: Array) -> Array:
    """From F, the measure and the loss on each cell's stencil, (3, cells, 3ⁿ), to what `_solve` takes."""
    orders, to_lines, weights = _line_rule(dimension)
    rises = np.abs(values[0][:, orders[:, 2::3]] - values[0][:, orders[:, ::3]]).sum(axis=2)
    turned = orders[rises.argmax(axis=1)] + 3**dimension * np.arange(len(rises))[:, None]
    lines = values.reshape(3, -1).take(turned, axis=1) @ to_lines
    lines[1] *= weights
    return lines.reshape(3, -1, 3)


class _Settled(NamedTuple):
    """Rows that need no more passes, and the cells that hold their sets, with a floor under F on each."""

    rows: Array
    levels: Array
    means: Array
    errors: Array
    cells: Cells
    floors: Array


@dataclass(frozen=True)
class LevelSetDensities:
    """For each row F of `exponents`, the x that minimises ⟨F, x⟩ + ‖x‖_p²/(2(p − 1)), with k = 1/(p − 1).

    Norms and densities are taken against the uniform distribution on the domain.
    """

    domain: Domain
    exponents: Losses
    power: float
    coarseness: float = 1.0  # multiplies the tolerance and divides the number of cells

    def __post_init__(self) -> None:
        if self.domain.dimension not in MAX_CELLS:
            raise InputError(
                f"dual averaging with a p-norm works in up to {max(MAX_CELLS)} dimensions, "
                f"not {self.domain.dimension}"
            )

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate:
        means, errors = np.empty((2, len(losses)))
        n = self.domain.dimension
        per_row = int(MAX_CELLS[n] / self.coarseness * 3**n * losses.coefficients.shape[1])
        for rows in blocks(len(losses), MAX_VALUES // per_row):
            progress(rows.start / len(losses))
            for settled in self._passes(self.exponents[rows], losses[rows]):
                means[rows][settled.rows], errors[rows][settled.rows] = settled.means, settled.errors
        return Estimate(means, errors + 1e-14 * np.abs(means))

    def at(self, points: Array) -> Array:
        """Every density at every point, (rounds, m)."""
        return np.array([self._one_at(self.exponents[row], points) for row in blocks(len(self.exponents), 1)])

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        """Independent actions, (rounds, count, n)."""
        return np.array(
            [self._draw(self.exponents[row], rng, count) for row in blocks(len(self.exponents), 1)]
        )

    def _place(self, cells: Cells, offsets: Array) -> tuple[Array, Array]:
        """The points at `offsets` in each cell, and the cell's share of the domain by the Jacobian there."""
        points = cells.corner[:, None] + cells.side[:, None, None] * offsets
        log_jacobians = np.empty(points.shape[:2])
        for index, chart in enumerate(self.domain.charts):
            mine = cells.chart == index
            points[mine], log_jacobians[mine] = chart(points[mine])
        return points, np.exp(log_jacobians) * (cells.side**self.domain.dimension / self.domain.volume)[
            :, None
        ]

    def _passes(self, exponents: Losses, losses: Losses) -> Iterator[_Settled]:
        """Halves the cells that may meet a row's set, until its mean stops changing or cells run out."""
        domain, count, n = self.domain, len(exponents), self.domain.dimension
        tolerance, most_cells = TOLERANCE[n] * self.coarseness, MAX_CELLS[n] / self.coarseness
        slopes, curvatures = exponents.lipschitz(domain), exponents.curvature(domain)
        row, chart = np.indices((count, len(domain.charts))).reshape(2, -1)
        pool, floors = (
            Cells(row, chart, np.zeros((len(row), n)), np.ones(len(row))),
            np.full(len(row), -np.inf),
        )
        levels, ceilings = np.full(count, -np.inf), np.full(count, np.inf)
        plain, means, changes = np.zeros(count), np.zeros(count), np.full(count, np.inf)
        for depth in range(DEPTH):
            live = floors <= ceilings[pool.row]
            cells = pool.select(live)
            rows, starts = np.unique(cells.row, return_index=True)
            points, shares = self._place(cells, stencil(n)[0])
            heights, values = (part.on_cells(cells.row, points) for part in (exponents, losses))
            lines, level, mean = _lines(n, np.array([heights, shares, values])), levels[rows], means[rows]
            edges = np.r_[starts, len(points)] * LINES_ACROSS[n] ** (n - 1)
            # The rule alternates, or its error would not show while a set is thinner than its cells.
            _solve(lines, edges, self.power, _gauss(4 + depth % 2), tolerance / 32, level, mean)
            # Richardson's extrapolation: interpolation errs by the fourth power of a cell's side.
            plain[rows], mean = mean, mean + (mean - plain[rows]) / 15 * (depth > 0)
            change, earlier = np.abs(mean - means[rows]) if depth else np.inf, changes[rows]
            allowed = tolerance * (
                np.maximum.reduceat(values.max(axis=1), starts)
                - np.minimum.reduceat(values.min(axis=1), starts)
            )
            # One small change may be luck, so the one before it counts too. Both can miss a sliver of the set.
            errors = np.maximum(np.maximum(change, earlier / 64), allowed / 2)
            levels[rows], means[rows], changes[rows] = level, mean, change

            halves = halve(domain, cells, points, heights, slopes, curvatures)
            ceilings[rows] = level + np.abs(level - np.minimum.reduceat(heights.min(axis=1), starts)) / 16
            # Cells above the ceiling are kept, since the level may yet rise.
            missed = np.isin(rows, pool.row[~live & (floors < levels[pool.row])])
            pool = Cells(*map(np.concatenate, zip(pool.select(~live), halves.cells, strict=True)))
            floors = np.concatenate([floors[~live], halves.value - halves.dip])
            crowded = np.bincount(pool.row[floors <= ceilings[pool.row]], minlength=count)[rows] > most_cells
            done = (errors <= allowed + 1e-13 * np.abs(mean)) | crowded & (depth > 1)
            done = done & ~missed | (depth + 1 == DEPTH)
            leaving = np.isin(pool.row, rows[done])
            holding = leaving & (floors < levels[pool.row])
            if done.any():
                yield _Settled(
                    rows[done], level[done], mean[done], errors[done], pool.select(holding), floors[holding]
                )
            if done.all():
                return
            order = np.flatnonzero(~leaving)
            order = order[np.argsort(pool.row[order], kind="stable")]
            pool, floors = pool.select(order), floors[order]

    def _one_at(self, exponent: Losses, points: Array) -> Array:
        # With g = (ν − F)₊ the optimum has ⟨g, x⟩ = k‖x‖_p², which gives the normaliser without an integral.
        (settled,) = self._passes(exponent, exponent)
        mean_gap, k = settled.levels[0] - settled.means[0], self.power
        gaps = np.maximum(settled.levels[0] - exponent(points)[0], 0)
        return (gaps / mean_gap) ** k * (mean_gap / k) ** ((k + 1) / 2)

    def _draw(self, exponent: Losses, rng: np.random.Generator, count: int) -> Array:
        """By rejection from a ceiling on each cell."""
        (settled,) = self._passes(exponent, exponent)
        n, level, gaps = self.domain.dimension, settled.levels[0], settled.levels[0] - settled.floors
        widest = 1.5 * self._place(settled.cells, stencil(n)[0])[1].max(axis=1)
        masses, drawn = widest * (gaps / gaps.max()) ** self.power, np.empty((0, n))
        while len(drawn) < count:
            chosen = rng.choice(len(masses), 4 * count + 16, p=masses / masses.sum())
            points, shares = self._place(settled.cells.select(chosen), rng.random((len(chosen), 1, n)))
            ratios = (np.maximum(level - exponent(points[:, 0])[0], 0) / gaps[chosen]) ** self.power
            drawn = np.vstack(
                [drawn, points[rng.random(len(chosen)) * widest[chosen] < ratios * shares[:, 0], 0]]
            )
        return drawn[:count]

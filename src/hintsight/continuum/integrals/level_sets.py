"""Densities ∝ (ν − F)₊^k, which dual averaging plays under a p-norm: the level ν, means and samples.

Each round has its own cells, which are halved to close in on the set F < ν. A cell is dropped only when the
losses' constants keep F above ν on all of it. On the others F is interpolated, and `cut_cells` integrates.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hintsight.continuum.cells import MOST_HALVINGS, Cells, grid_dips, nodes_of_halves
from hintsight.continuum.integrals.cut_cells import Level, find_levels
from hintsight.continuum.integrals.unresolved import LEAST_RANGE, trusted_dip
from hintsight.continuum.losses.combinations import Combinations
from hintsight.continuum.losses.quadratic import Quadratic
from hintsight.continuum.losses.sequences import Estimate, Losses
from hintsight.continuum.samplers.mesh_draws import check_drawable
from hintsight.errors import InputError
from hintsight.geometry.domains import Boxes, Domain, Simplex
from hintsight.numerics.arrays import Array
from hintsight.numerics.gibbs.lobatto import lobatto_rule
from hintsight.numerics.progress import Progress, silent

TOLERANCE = {1: 5e-11, 2: 5e-8, 3: 1e-7}  # of the loss's range where the density lives
MAX_GAPS = {1: 4096, 2: 40_960, 3: 192_000}  # between the nodes of one round in one pass
# While this share of the mass or of the loss's range is in doubt, a round gets 2 to 16 times the nodes:
# `EXTRA_NODES` divided by the number of rounds.
LARGE_ERROR, EXTRA_NODES = 1e-2, 512
# The share of an untrusted cell that dips are taken to fill, as on Hedge's meshes.
FILLED = {1: 0.1, 2: 0.01, 3: 0.003}
BATCH = 2**16  # nodes at a time


class _Candidates(NamedTuple):
    """The cells of some rows, in their order, with a floor under F on each. The newest are 2^−depth wide."""

    cells: Cells
    floors: Array
    depth: int

    def select(self, which: Array) -> "_Candidates":
        return _Candidates(self.cells.select(which), self.floors[which], self.depth)


def _place(domain: Domain, cells: Cells, offsets: Array) -> tuple[Array, Array]:
    """The points at `offsets` in each cell, and the cell's share of the domain by the Jacobian there."""
    points, log_jacobians = cells.locate(domain, offsets)
    return points, np.exp(log_jacobians) * (cells.side**domain.dimension / domain.volume)[:, None]


class _Passes:
    """Halves the cells that may meet a row's set, until its mean is settled or the nodes run out."""

    def __init__(self, densities: "LevelSetDensities", exponents: Losses, losses: Losses) -> None:
        self.domain, self.power = densities.domain, densities.power
        self.exponents, self.losses = exponents, losses
        domain, n, count = self.domain, self.domain.dimension, len(exponents)
        self.constants = np.array([exponents.lipschitz(domain), exponents.curvature(domain)])
        self.loss_constants = np.array([losses.lipschitz(domain), losses.curvature(domain)])
        self.smooth = bool(np.isfinite([self.constants[1], self.loss_constants[1]]).all())
        # On these domains three nodes a side give a quadratic exactly. Kinks gain nothing from many.
        exact = isinstance(exponents, Quadratic) and (n == 1 or isinstance(domain, Boxes | Simplex))
        self.rule = lobatto_rule(n, 3 if exact else 9 if self.smooth and n < 3 else 5)
        self.nodes_of_halves = nodes_of_halves(self.rule.nodes)
        self.gauss_nodes = 6 if self.smooth and n < 3 else 4
        self.tolerance = TOLERANCE[n] * densities.coarseness
        self.most_cells = MAX_GAPS[n] / densities.coarseness / (self.rule.order - 1) ** n
        self.levels, self.ceilings = np.full(count, -np.inf), np.full(count, np.inf)
        self.means, self.changes = np.full((2, count), np.inf)
        self.errors, self.doubts = np.zeros((2, count))

    def settled(self) -> Iterator[_Candidates]:
        """The cells that hold the sets of some rows after another, once the arrays are final for these."""
        roots = Cells.roots(self.domain, np.arange(len(self.levels)))
        waiting = [_Candidates(roots, np.full(len(roots.row), -np.inf), 0)]
        # A long sum is added up once a batch, so its batches are larger.
        batch = BATCH * min(self.exponents.cost, 16) // len(self.rule.nodes)
        while waiting:
            candidates = waiting.pop()
            row = candidates.cells.row
            active = candidates.floors <= self.ceilings[row]
            if active.sum() > batch and row[0] < row[-1]:
                early = row <= (row[0] + row[-1]) // 2
                waiting += [candidates.select(~early), candidates.select(early)]
                continue
            candidates, done = self._halve(candidates, active)
            leaving = done[candidates.cells.row]
            if leaving.any():
                yield candidates.select(leaving & (candidates.floors <= self.levels[candidates.cells.row]))
            if (staying := np.flatnonzero(~leaving)).size:
                waiting.append(
                    candidates.select(staying[np.argsort(candidates.cells.row[staying], kind="stable")])
                )

    def _values(self, cells: Cells) -> Array:
        """F, the measure and the loss at the cells' nodes."""
        values = np.empty((3, len(cells.row), len(self.rule.nodes)))
        points, values[1] = _place(self.domain, cells, self.rule.nodes)
        if isinstance(self.exponents, Combinations):
            both = np.stack([self.exponents.coefficients, self.losses.coefficients], axis=1)
            values[::2] = (both[cells.row] @ self.exponents.features(points).mT).swapaxes(0, 1)
        else:
            values[::2] = [part.on_cells(cells.row, points) for part in (self.exponents, self.losses)]
        return values

    def _halve(self, candidates: _Candidates, active: Array) -> tuple[_Candidates, Array]:
        """One pass: integrates on the active cells and splits them. Also says of each row whether it is done."""
        n, cells, count = self.domain.dimension, candidates.cells.select(active), len(self.levels)
        starts = np.flatnonzero(np.diff(cells.row, prepend=-1))
        rows, values = cells.row[starts], self._values(cells)
        # The rule alternates, or its error would not show while a set is thinner than its cells.
        nodes = self.gauss_nodes + candidates.depth % 2
        accuracy = self.tolerance / 32 if candidates.depth else 1e-3
        found = find_levels(values, n, starts, self.levels[rows], self.power, nodes, accuracy)
        lows = values[0].T[self.nodes_of_halves.T].min(axis=0).T
        least = np.minimum.reduceat(lows.min(axis=1), starts)
        loss_values, firsts = values[2].ravel(), starts * values.shape[2]
        spreads = np.maximum.reduceat(loss_values, firsts) - np.minimum.reduceat(loss_values, firsts)
        self.levels[rows], self.ceilings[rows] = found.level, found.level + np.abs(found.level - least) / 16
        gaps = cells.side * self.rule.widest_gap
        dips = grid_dips(self.domain, cells.chart, gaps, *self.constants[:, cells.row])

        # One small change may be luck, so the one before it counts too.
        change = np.where(found.solved, np.abs(found.mean - self.means[rows]), np.inf)
        allowed = self.tolerance * spreads
        errors = np.maximum(np.maximum(change, self.changes[rows] / (256 if self.smooth else 8)), allowed / 2)
        if not self.exponents.plain:
            loss_dips = grid_dips(self.domain, cells.chart, gaps, *self.loss_constants[:, cells.row])
            self.doubts[rows], hidden = self._unresolved(
                cells, starts, found, lows, dips, loss_dips, values[1], spreads
            )
            errors += hidden
        self.means[rows], self.changes[rows], self.errors[rows] = found.mean, change, errors

        # Cells above the ceiling are kept, since the level may yet rise.
        halves, inactive = cells.halves(), candidates.select(~active)
        candidates = _Candidates(
            Cells(*map(np.concatenate, zip(inactive.cells, halves, strict=True))),
            np.r_[inactive.floors, (lows - dips[:, None]).ravel()],
            candidates.depth + 1,
        )
        owners = candidates.cells.row
        coming = np.bincount(owners, candidates.floors <= self.ceilings[owners], count)[rows]
        inaccurate = (self.doubts[rows] > LARGE_ERROR) | (errors > LARGE_ERROR * spreads)
        most_cells = self.most_cells * np.where(inaccurate, np.clip(EXTRA_NODES / count, 2, 16), 1)
        out_of_nodes = (coming > most_cells) & (candidates.depth > 2)
        done = np.zeros(count, bool)
        done[rows] = (errors <= allowed + 1e-13 * np.abs(found.mean)) | out_of_nodes
        done[inactive.cells.row[inactive.floors < self.levels[inactive.cells.row]]] = False
        return candidates, done | (candidates.depth == MOST_HALVINGS)

    def _unresolved(
        self,
        cells: Cells,
        starts: Array,
        found: Level,
        lows: Array,
        dips: Array,
        loss_dips: Array,
        measures: Array,
        spreads: Array,
    ) -> tuple[Array, Array]:
        """The share of each row's mass that dips between the nodes could hold, and their effect on its mean.

        F can fall `dips` below its least node value in a cell, and the loss `loss_dips`. As on Hedge's meshes, cells
        where that is much are all charged, and the others share the charge for one dip, or none if smooth.
        """
        n, k, own = self.domain.dimension, self.power, np.searchsorted(cells.row[starts], cells.row)
        depths = found.level[own] - lows.min(axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            logs = k * np.log(np.maximum([depths, depths + dips], 0)) - found.log_mass[own]
        seen, possible = np.exp(np.fmin(logs, 50)) * measures[:, measures.shape[1] // 2] / 2
        variations = self.loss_constants[0, cells.row[starts]] * self.domain.diameter
        slight = (
            loss_dips <= trusted_dip(n, self.smooth) * np.maximum(spreads, LEAST_RANGE[n] * variations)[own]
        )
        low = k * dips <= np.maximum.reduceat(depths, starts)[own]
        # No more is charged than a trench through all the cells would hold.
        gaps = np.diff(starts, append=len(own)) ** (1 / n) * (self.rule.order - 1)
        charges, filled = [], np.minimum(FILLED[n], (4 if n == 1 else 1) / gaps)
        for effects, trusted in ((possible - seen, low), (possible * loss_dips, slight)):
            trusted = low & slight if self.smooth else trusted
            one = np.maximum.reduceat(effects * ~(trusted & self.smooth), starts) * self.rule.widest_gap**n
            charges.append(one + filled * np.add.reduceat(effects * ~trusted, starts))
        return charges[0], charges[0] * (spreads + np.maximum.reduceat(loss_dips, starts)) + charges[1]


@dataclass(frozen=True)
class LevelSetDensities:
    """For each row F of `exponents`, the x that minimises ⟨F, x⟩ + ‖x‖_p²/(2(p − 1)), with k = 1/(p − 1).

    Norms and densities are taken against the uniform distribution on the domain.
    """

    domain: Domain
    exponents: Losses
    power: float
    coarseness: float = 1.0  # multiplies the tolerance and divides the number of nodes

    def __post_init__(self) -> None:
        if self.domain.dimension not in MAX_GAPS:
            raise InputError(
                f"dual averaging with a p-norm works in up to {max(MAX_GAPS)} dimensions, "
                f"not {self.domain.dimension}"
            )

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate:
        passes = _Passes(self, self.exponents, losses.without_constants())
        for candidates in passes.settled():
            progress(candidates.cells.row.min(initial=len(losses)) / len(losses))
        means = losses.coefficients[:, 0] + passes.means
        errors = np.minimum(passes.errors, passes.loss_constants[0] * self.domain.diameter)
        return Estimate(means, errors + 1e-14 * (np.abs(means) + np.abs(passes.means)))

    def at(self, points: Array) -> Array:
        """Every density at every point, (rounds, m)."""
        passes, k = _Passes(self, self.exponents, self.exponents), self.power
        for _ in passes.settled():
            pass
        # With g = (ν − F)₊ the optimum has ⟨g, x⟩ = k‖x‖_p², which gives the normaliser without an integral.
        mean_gaps = (passes.levels - passes.means)[:, None]
        gaps = np.maximum(passes.levels[:, None] - self.exponents(points), 0)
        return (gaps / mean_gaps) ** k * (mean_gaps / k) ** ((k + 1) / 2)

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        """Independent actions, (rounds, count, n)."""
        passes = _Passes(self, self.exponents, self.exponents)
        points = np.empty((len(self.exponents), count, self.domain.dimension))
        for candidates in passes.settled():
            for row in np.unique(candidates.cells.row):
                check_drawable(float(passes.doubts[row]))
                own = candidates.select(candidates.cells.row == row)
                points[row] = self._draw(self.exponents[row : row + 1], passes.levels[row], own, rng, count)
        return points

    def _draw(
        self, exponent: Losses, level: float, candidates: _Candidates, rng: np.random.Generator, count: int
    ) -> Array:
        """By rejection from a ceiling on each cell."""
        domain, n, gaps = self.domain, self.domain.dimension, level - candidates.floors
        widest = 1.5 * _place(domain, candidates.cells, lobatto_rule(n, 3).nodes)[1].max(axis=1)
        masses, drawn = widest * (gaps / gaps.max()) ** self.power, np.empty((0, n))
        tries = 4 * count + 16
        while len(drawn) < count:
            chosen = rng.choice(len(masses), tries, p=masses / masses.sum())
            points, shares = _place(domain, candidates.cells.select(chosen), rng.random((tries, 1, n)))
            ratios = (np.maximum(level - exponent(points[:, 0])[0], 0) / gaps[chosen]) ** self.power
            drawn = np.vstack([drawn, points[rng.random(tries) * widest[chosen] < ratios * shares[:, 0], 0]])
            tries = min(2 * tries, 2**18)
        return drawn[:count]

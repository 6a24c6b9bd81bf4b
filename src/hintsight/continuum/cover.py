"""Hedge on a cover: the finite Hedge algorithm, with one point standing for each small cell of the domain."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hintsight.continuum.assumptions import Setting
from hintsight.continuum.losses.sequences import Estimate, Losses
from hintsight.errors import InputError
from hintsight.geometry.domains import Boxes, Domain
from hintsight.numerics.arrays import BATCH, Array
from hintsight.numerics.progress import Progress, silent

MAX_CELLS = 2**21
MAX_UPDATES = 10**11  # cells times rounds: about a quarter of an hour


@dataclass(frozen=True)
class Cover:
    """A grid in each of the domain's charts, whose cells have diameters of at most `fineness` (d_T) times D."""

    domain: Domain
    fineness: float

    def __post_init__(self) -> None:
        if not 1e-15 <= self.fineness <= 1:
            raise InputError(f"a cover's fineness must lie in [1e-15, 1], not {self.fineness}")

    @property
    def cuts(self) -> list[list[int]]:
        """For each chart, the number of cells along each coordinate."""
        n = self.domain.dimension
        # A box's sides are at right angles; other cells' sides may line up.
        side = self.fineness * self.domain.diameter / (math.sqrt(n) if isinstance(self.domain, Boxes) else n)
        return [[math.ceil(length / side * (1 - 1e-12)) for length in c.stretch] for c in self.domain.charts]

    @property
    def size(self) -> int:
        """|A_T|, which is known without building the cover."""
        return sum(map(math.prod, self.cuts))

    @cached_property
    def points(self) -> Array:
        """The cells' midpoints."""
        if self.size > MAX_CELLS:
            raise InputError(f"this cover has {self.size:,} cells, more than the {MAX_CELLS:,} allowed")
        grids = ((np.indices(cuts).reshape(len(cuts), -1).T + 0.5) / cuts for cuts in self.cuts)
        return np.vstack([chart(grid)[0] for chart, grid in zip(self.domain.charts, grids, strict=True)])


@dataclass(frozen=True)
class CellWeights:
    """For each row of `exponents`, weights ∝ exp(−exponent) on the points."""

    points: Array
    exponents: Losses

    def _weights(self) -> Iterator[tuple[slice, Array]]:
        for rows, scores in self.exponents.in_batches(self.points, self._batch):
            np.subtract(scores.min(axis=1, keepdims=True), scores, out=scores)
            yield rows, np.exp(np.maximum(scores, -200, out=scores), out=scores)

    @property
    def _batch(self) -> int:
        return BATCH // len(self.points)

    def expect(self, losses: Losses, progress: Progress = silent) -> Estimate:
        means = np.empty(len(losses))
        batches = losses.in_batches(self.points, self._batch)
        for (rows, weights), (_, values) in zip(self._weights(), batches, strict=True):
            progress(rows.start / len(losses))
            means[rows] = np.vecdot(weights, values) / weights.sum(axis=1)
        middle = np.broadcast_to(self.points[len(self.points) // 2], (len(losses), self.points.shape[1]))
        return Estimate(means, 64 * losses.rounding(middle, means) + 1e-13 * np.abs(means))

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        weights = (row for _, batch in self._weights() for row in batch)
        return np.array([rng.choice(self.points, count, p=row / row.sum()) for row in weights])


@dataclass(frozen=True)
class CoverHedge:
    """`fineness` is d_T, by default the full paper's 1/√T. `rate` is η, by default √(8·ln|A_T|/T)/M."""

    fineness: float | None = None
    rate: float | None = None

    def __post_init__(self) -> None:
        if self.rate is not None and not 0 < self.rate < math.inf:
            raise InputError(f"Hedge's rate must be positive and finite, not {self.rate:g}")

    def plan(self, setting: Setting) -> tuple[Cover, float]:
        """The cover and the rate."""
        cover = Cover(setting.domain, setting.horizon**-0.5 if self.fineness is None else self.fineness)
        tuned = math.sqrt(8 * math.log(max(cover.size, 2)) / setting.horizon) / setting.loss_scale
        return cover, tuned if self.rate is None else self.rate

    def densities(self, setting: Setting, rounds: Array, past: Losses) -> CellWeights:
        cover, rate = self.plan(setting)
        if len(cover.points) * setting.horizon > MAX_UPDATES:
            raise InputError(
                f"{cover.size:,} cells for {setting.horizon:,} rounds exceed {MAX_UPDATES:.0e} updates"
            )
        return CellWeights(cover.points, past.scaled(rate).without_constants())

    def bound(self, setting: Setting, as_printed: bool = False) -> Array:
        """M²ηt/8 + ln|A_T|/η + L·D·d_T·t. The poster prints the last term without its factor t."""
        (cover, rate), rounds = self.plan(setting), np.arange(1, setting.horizon + 1)
        within_cell = setting.lipschitz * setting.domain.diameter * cover.fineness
        among_cells = setting.loss_bound**2 * rate * rounds / 8 + math.log(cover.size) / rate
        return among_cells + within_cell * (1 if as_printed else rounds)

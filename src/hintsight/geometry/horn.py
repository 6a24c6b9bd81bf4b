"""A domain that is not uniformly fat."""

import math

import numpy as np

from hintsight.geometry.domains import Chart, Domain
from hintsight.numerics.arrays import Array


class Horn(Domain):
    """{0 ≤ x ≤ 1, |y| ≤ ½·exp(2 − 2/x)}, which is not uniformly fat.

    The only convex subsets that hold the tip lie on the axis and have no area.
    Its `vertices` are those of its convex hull.
    """

    fatness = 0.0
    diameter = math.hypot(1, 0.5)

    def __init__(self) -> None:
        from scipy.special import expn

        self.lower, self.upper = np.array([0, -0.5]), np.array([1, 0.5])
        self.vertices = np.array([[0, 0], [1, -0.5], [1, 0.5]])
        self.volume = float(math.e**2 * expn(2, 2))
        # The half-width has slope at most 1 and second derivative at most 2.4.
        self.charts = (Chart(self._sections, np.array([math.sqrt(2), 1]), np.array([2.4, 0])),)

    @staticmethod
    def log_width(x: Array) -> Array:
        return 2 - 2 / np.maximum(x, 1e-300)

    def tips(self, depths: Array) -> tuple[Array, Array]:
        """For the part with x ≤ each depth: its diameter, and the logarithm of its share of the area."""
        from scipy.special import hyperu

        # The area is depth·e²·E₂(2/depth), and E₂(z) = e⁻ᶻ·U(1, 0, z) does not underflow in this form.
        log_areas = np.log(depths * hyperu(1, 0, 2 / depths)) + self.log_width(depths)
        return np.hypot(depths, np.exp(self.log_width(depths)) / 2), log_areas - math.log(self.volume)

    def _sections(self, cube_points: Array) -> tuple[Array, Array]:
        x, log_width = cube_points[..., 0], self.log_width(cube_points[..., 0])
        return np.stack([x, (cube_points[..., 1] - 0.5) * np.exp(log_width)], axis=-1), log_width

    def contains(self, points: Array) -> Array:
        x, y = points[..., 0], points[..., 1]
        return (x >= 0) & (x <= 1) & (np.abs(y) <= np.exp(self.log_width(x)) / 2 + self.rounding)

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        points = np.empty((0, 2))
        while len(points) < count:
            proposals = rng.uniform(self.lower, self.upper, (4 * count, 2))
            points = np.vstack([points, proposals[self.contains(proposals)]])
        return points[:count]

"""The tensor Gauss–Lobatto rule on a unit cube, and what its nodes reveal about its own error.

Lobatto nodes include the faces, so a peak on the boundary or a kink next to a panel's edge is seen.
Arrays of node values have one row a panel.
"""

from functools import cache

import numpy as np
from numpy.polynomial import legendre

from hintsight.numerics.arrays import Array


class LobattoRule:
    def __init__(self, dimension: int, order: int) -> None:
        self.dimension, self.order = dimension, order
        last = legendre.Legendre.basis(order - 1)
        roots = np.concatenate([[-1.0], last.deriv().roots().real, [1.0]])
        self.line_nodes = (roots + 1) / 2
        self.line_weights = 1 / (order * (order - 1) * last(roots) ** 2)
        self.to_legendre = np.linalg.inv(legendre.legvander(roots, order - 1))
        index = np.indices((order,) * dimension).reshape(dimension, -1).T
        self.nodes = self.line_nodes[index]
        self.weights = self.line_weights[index].prod(axis=1)
        self.cross_weights = self.weights.reshape(order, -1).sum(axis=0)

    def lines(self, values: Array, axis: int) -> Array:
        """The values as (node along `axis`, panel, line)."""
        grid = values.reshape(len(values), self.order**axis, self.order, -1)
        return grid.transpose(2, 0, 1, 3).reshape(self.order, len(values), -1)

    def errors(self, values: Array, smooth: bool) -> Array:
        """The estimated error of each panel's integral along each axis.

        It is the size of the last two Legendre coefficients. The rule is exact to twice their degree,
        so for a smooth integrand we credit it with part of the further decay.
        """
        errors = np.empty((len(values), self.dimension))
        scale = 1 / np.sqrt(2 * np.arange(self.order) + 1)
        last_six = (scale[:, None] * self.to_legendre)[-6:]
        for axis in range(self.dimension):
            sizes = np.abs(np.tensordot(last_six, self.lines(values, axis), 1)) @ self.cross_weights
            low, middle, high = sizes[::2] + sizes[1::2] + 1e-300
            decay = np.minimum(
                1, 2 * np.maximum(high / np.maximum(middle, high), middle / np.maximum(low, middle))
            )
            errors[:, axis] = high * decay ** (self.order / 3) if smooth else np.maximum(high, middle / 4)
        return errors

    def ceilings(self, lines: Array) -> Array:
        """How high a concave function can be between each two nodes, which lie along the first axis.

        It stays below the secants of the two neighbouring intervals.
        """
        gaps = np.diff(self.line_nodes).reshape(-1, *[1] * (lines.ndim - 1))
        slopes = np.diff(lines, axis=0) / gaps
        ceiling = np.full(slopes.shape, np.inf)
        ceiling[1:] = lines[1:-1] + np.maximum(slopes[:-1], 0) * gaps[1:]
        np.minimum(ceiling[:-1], lines[1:-1] - np.minimum(slopes[1:], 0) * gaps[:-1], out=ceiling[:-1])
        return ceiling

    def overshoots(self, values: Array) -> Array:
        """How far a concave function can rise above its largest node value, along each axis."""
        overshoots = np.empty((len(values), self.dimension))
        for axis in range(self.dimension):
            overshoots[:, axis] = self.ceilings(self.lines(values, axis)).max(axis=0).max(axis=1)
        return np.maximum(overshoots - values.max(axis=1, keepdims=True), 0)

    def interpolate(self, values: Array, positions: Array) -> Array:
        """Each panel's polynomial at that panel's own position in the unit cube."""
        for coordinate in positions.T:
            basis = legendre.legvander(2 * coordinate - 1, self.order - 1) @ self.to_legendre
            values = np.einsum("pi,pij->pj", basis, values.reshape(len(values), self.order, -1))
        return values[:, 0]


@cache
def lobatto_rule(dimension: int, order: int) -> LobattoRule:
    """Building a rule costs as much as dozens of rounds, and short games need several."""
    return LobattoRule(dimension, order)

"""The tensor Gauss–Lobatto rule on a unit cube, and what its nodes reveal about its own error.

Lobatto nodes include the faces, so a peak on the boundary or a kink next to a panel's edge is seen.
Arrays of node values have one row a panel.
"""

from functools import cache, cached_property

import numpy as np
from numpy.polynomial import Polynomial, legendre

from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel

ORDERS = {1: 16, 2: 16, 3: 12}  # nodes along a side, by dimension
FINE_STEPS = 512  # along a panel's side: within one, a drawn coordinate is uniform
ARCSINE = Polynomial([0, 1, 0, 1 / 6, 0, 3 / 40, 0, 5 / 112, 0, 35 / 1152])  # the start of its series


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
        self.widest_gap = float(np.diff(self.line_nodes).max())
        self._last_six = (self.to_legendre / np.sqrt(2 * np.arange(order) + 1)[:, None])[-6:]

    @cached_property
    def evened(self) -> tuple[Array, Array]:
        """The nodes after a change of variable that spaces them more evenly, and its log Jacobian there.

        A crease's error depends on the gaps that it crosses, and the rule's own are wide in the middle.
        The map is from Hale and Trefethen, "New quadrature formulas from conformal maps" (2008).
        """
        spread, centred = ARCSINE / ARCSINE(1), 2 * self.nodes - 1
        return (1 + spread(centred)) / 2, np.log(spread.deriv()(centred)).sum(axis=1)

    def lines(self, values: Array, axis: int) -> Array:
        """The values as (node along `axis`, panel, line)."""
        grid = values.reshape(len(values), self.order**axis, self.order, -1)
        return grid.transpose(2, 0, 1, 3).reshape(self.order, len(values), -1)

    def errors(self, values: Array, smooth: bool) -> Array:
        """The estimated error of each panel's integral along each axis.

        It is the size of the last two Legendre coefficients. The rule is exact to twice their degree,
        so for a smooth integrand we credit it with part of the further decay.
        """
        lines = (self.lines(values, axis).reshape(self.order, -1) for axis in range(self.dimension))
        tails = np.abs([self._last_six @ along for along in lines]).reshape(-1, len(self.cross_weights))
        sizes = (tails @ self.cross_weights).reshape(self.dimension, 6, len(values))
        return self._error(sizes.swapaxes(0, 1), smooth).T

    def _error(self, last_six: Array, smooth: bool) -> Array:
        low, middle, high = last_six[::2] + last_six[1::2] + 1e-300
        if not smooth:
            return np.maximum(high, middle / 4)
        slowest = np.maximum(high / np.maximum(middle, high), middle / np.maximum(low, middle))
        decay = np.minimum(1, 2 * slowest)
        return high * decay ** (self.order / 3)

    @cached_property
    def marginals(self) -> Array:
        """Takes node values to their integral, then to the last six coefficients of each axis's marginal."""
        index = np.indices((self.order,) * self.dimension).reshape(self.dimension, -1)
        tails = [self._last_six[:, along] * self.weights / self.line_weights[along] for along in index]
        return np.vstack([self.weights, *tails])

    def marginal_errors(self, marginals: Array, smooth: bool) -> Array:
        """`errors`, as (axis, panel), from one product with `marginals`: the other axes are integrated first."""
        return self._error(np.abs(marginals[1:]).reshape(self.dimension, 6, -1).swapaxes(0, 1), smooth)

    def ceilings(self, lines: Array) -> Array:
        """How high a concave function can be between each two nodes, which lie along the first axis.

        It stays below the secants of the two neighbouring intervals.
        """
        flat = np.ascontiguousarray(lines).reshape(self.order, -1)
        ceilings = np.empty((self.order - 1, flat.shape[1]))
        _below_secants(self.line_nodes, flat, ceilings)
        return ceilings.reshape(self.order - 1, *lines.shape[1:])

    def overshoots(self, values: Array, bent: bool = False) -> Array:
        """How far a concave or `bent` function can rise above its largest node value, along each axis."""
        overshoots = np.empty((len(values), self.dimension))
        ceilings = self.bent_ceilings if bent else self.ceilings
        for axis in range(self.dimension):
            overshoots[:, axis] = ceilings(self.lines(values, axis)).max(axis=0).max(axis=1)
        return np.maximum(overshoots - values.max(axis=1, keepdims=True), 0)

    def bent_ceilings(self, lines: Array) -> Array:
        """`ceilings` for a function that bends up to four times as much between the nodes as at them."""
        bends = np.maximum(np.tensordot(self._bends, lines, 1), 0)
        squared_gaps = np.diff(self.line_nodes).reshape(-1, *[1] * (lines.ndim - 1)) ** 2
        return np.maximum(lines[1:], lines[:-1]) + np.maximum(bends[1:], bends[:-1]) * squared_gaps

    @cached_property
    def _bends(self) -> Array:
        """Takes a line's values to minus their second divided differences. Each end takes its neighbour's."""
        nodes = self.line_nodes[:, None]
        slopes = np.diff(np.eye(self.order), axis=0) / np.diff(nodes, axis=0)
        return np.pad(-np.diff(slopes, axis=0) / (nodes[2:] - nodes[:-2]), [(1, 1), (0, 0)], "edge")

    def draw(self, densities: Array, rng: np.random.Generator) -> Array:
        """For each panel, a position in the unit cube from its interpolant, one coordinate after another."""
        positions, rows = np.empty((len(densities), self.dimension)), np.arange(len(densities))
        for axis in range(self.dimension):
            densities = densities.reshape(len(rows), self.order, -1)
            others = self.weights.reshape(-1, densities.shape[2]).sum(axis=0)
            shares = np.maximum((densities @ others) @ self._fine_basis.T, 1e-300).cumsum(axis=1)
            step = (shares < rng.random((len(rows), 1)) * shares[:, -1:]).sum(axis=1)
            positions[:, axis] = (step + rng.random(len(rows))) / FINE_STEPS
            densities = self._fine_basis[step, None] @ densities
        return positions

    @cached_property
    def _fine_basis(self) -> Array:
        """Takes a line's node values to its interpolant at the middles of equal steps."""
        middles = (2 * np.arange(FINE_STEPS) + 1) / FINE_STEPS - 1
        return legendre.legvander(middles, self.order - 1) @ self.to_legendre


@round_kernel
def _below_secants(nodes: Array, lines: Array, ceilings: Array) -> None:
    for k in range(len(ceilings)):
        out, gap = ceilings[k], nodes[k + 1] - nodes[k]
        for i in range(len(out)):
            out[i] = np.inf
        for near, far in ((k, k - 1), (k + 1, k + 2)):
            if 0 <= far < len(nodes):
                here, there, stretch = lines[near], lines[far], gap / abs(nodes[near] - nodes[far])
                for i in range(len(out)):
                    out[i] = np.minimum(out[i], here[i] + np.maximum(here[i] - there[i], 0.0) * stretch)


@cache
def lobatto_rule(dimension: int, order: int) -> LobattoRule:
    """Building a rule costs as much as dozens of rounds, and short games need several."""
    return LobattoRule(dimension, order)

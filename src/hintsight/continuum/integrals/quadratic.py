"""Means under the density exp(−quadratic), of any sign and width, on intervals and on rectangles."""

import math
from collections import Counter
from itertools import product

import numpy as np
from numpy.polynomial.legendre import leggauss

from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import kernel, round_kernel

INTERVAL_ERROR = 1e-12  # of a mean on [0, 1]; the tests hold it to high-precision closed forms
TOLERANCE = 1e-9
_DROP = 36.0  # a density this far below its peak, in logarithm, adds nothing in double precision
_CORNER_ERROR = 1e-12  # of eight Gauss nodes over correlations of up to ½
_MAX_PANELS = 4096

# Gauss rules on [0, 1] of rising order: rule r is the rows _FIRST[r] to _FIRST[r + 1].
_ORDERS = (4, 8, 16, 24, 32, 42)
_FIRST = np.cumsum([0, *_ORDERS])
_NODES, _WEIGHTS = np.hstack([leggauss(order) for order in _ORDERS]) / 2
_NODES += 0.5
_INTERVAL_RULE, _LAST_RULE = _ORDERS.index(24), len(_ORDERS) - 1


@round_kernel
def _moments(a: float, b: float) -> tuple[float, float, float, float]:
    """The least value f of au² + bu on [0, 1], and the integrals of 1, u and u² times exp(f − au² − bu)."""
    vertex = min(max(-b / (2 * a), 0.0), 1.0) if a != 0 else 0.0
    least = min(0.0, a + b, (a * vertex + b) * vertex)
    if a == 0 and abs(b) > 1:
        at_right = math.exp(least - b)
        mass = (math.exp(least) - at_right) / b
        first = (mass - at_right) / b
        return least, mass, first, (2 * first - at_right) / b
    if a > 0.1 and abs(b + a) < 10 * a:
        mean, root = -b / (2 * a), math.sqrt(a)
        left, right = -mean * root, (1 - mean) * root
        near, far = (left, right) if mean < 0.5 else (-right, -left)
        # Further out in the Gaussian's tail, these differences would cancel.
        if near < 6:
            gap = max(near, 0.0) ** 2
            at_left = math.exp(gap - left**2) if left**2 < gap + _DROP else 0.0
            at_right = math.exp(gap - right**2) if right**2 < gap + _DROP else 0.0
            tails = math.erfc(near) - (math.erfc(far) if far**2 < gap + _DROP else 0.0)
            mass = math.sqrt(math.pi) / (2 * root) * tails * (math.exp(gap) if near > 0 else 1.0)
            first = mean * mass + (at_left - at_right) / (2 * a)
            return least, mass, first, mean * first + (mass - at_right) / (2 * a)
    mass = first = second = 0.0
    rule = _INTERVAL_RULE + (a < 0)  # a concave exponent falls twice as steeply at first
    for side in range(2):
        # On each side of the vertex, integrate from the density's peak to where it has died out.
        start, end = vertex, float(side)
        if (a * end + b) * end < (a * start + b) * start:
            start, end = end, start
        if start == end:
            continue
        slope, height = abs(2 * a * start + b), least - (a * start + b) * start
        length, discriminant = abs(end - start), slope**2 + 4 * a * _DROP
        if discriminant > 0:
            length = min(length, 2 * _DROP / (slope + math.sqrt(discriminant)))
        for node in range(_FIRST[rule], _FIRST[rule + 1]):
            step = length * _NODES[node]
            weight = length * _WEIGHTS[node] * math.exp(height - (a * step + slope) * step)
            u = start + step if end > start else start - step
            mass, first, second = mass + weight, first + weight * u, second + weight * u * u
    return least, mass, first, second


@kernel()
def _fill_moments(a: Array, b: Array, out: Array) -> None:
    for i in range(len(a)):
        out[0, i], out[1, i], out[2, i], out[3, i] = _moments(a[i], b[i])


def interval_moments(a: Array, b: Array) -> tuple[Array, Array, Array]:
    """For the density exp(−au² − bu) on [0, 1]: the logarithm of its mass, and the means of u and u²."""
    out = np.empty((4, a.size))
    _fill_moments(a.ravel(), b.ravel(), out)
    least, mass, first, second = out.reshape(4, *a.shape)
    return np.log(mass) - least, first / mass, second / mass


@kernel(_nrt=False)
def _panel(f: Array, loss: Array, panel: Array) -> None:
    """Fill a panel (x0, x1, y0, height, rule, mass, total): in y exactly, in x by its Gauss rule."""
    x0, x1, y0, height, rule = panel[0], panel[1], panel[2], panel[3], int(panel[4])
    mass = total = 0.0
    for node in range(_FIRST[rule], _FIRST[rule + 1]):
        x = x0 + (x1 - x0) * _NODES[node]
        slope, loss_slope = f[1] + f[3] * x + f[4] * y0, loss[1] + loss[3] * x + loss[4] * y0
        least, zeroth, first, second = _moments(f[4] * height**2, (slope + f[4] * y0) * height)
        weight = _WEIGHTS[node] * math.exp(-least - (f[0] + f[2] * x) * x - slope * y0)
        mass += weight * zeroth
        total += weight * (
            ((loss[0] + loss[2] * x) * x + loss_slope * y0) * zeroth
            + (loss_slope + loss[4] * y0) * height * first
            + loss[4] * height**2 * second
        )
    panel[5], panel[6] = mass * (x1 - x0) * height, total * (x1 - x0) * height


@kernel()
def _next_crossing(a: float, b: float, c: float, after: float, before: float) -> float:
    """The first root of ax² + bx + c between two points, or else the second point."""
    discriminant = b * b - 4 * a * c
    if discriminant > 0:
        q = -(b + math.copysign(math.sqrt(discriminant), b)) / 2
        if after < q / a < before:
            before = q / a
        if after < c / q < before:
            before = c / q
    return before


@round_kernel
def _normal_density(h: float, k: float, rho: float) -> float:
    rest = 1 - rho * rho
    return math.exp((rho * h * k - (h * h + k * k) / 2) / rest) / (2 * math.pi * math.sqrt(rest))


@kernel(_nrt=False)
def _gaussian_mean(f: Array, loss: Array, centre: Array, corners: Array) -> tuple[float, float]:
    """The mean and its error, from the moments of a weakly correlated Gaussian below and left of each corner.

    These cancel if little of the Gaussian lies in the domain, and the error then says so.
    """
    rho = -f[3] / (2 * math.sqrt(f[2] * f[4])) if f[2] > 0 and f[4] > 0 else 1.0
    if not abs(rho) <= 0.5:
        return 0.0, math.inf
    rest = 1 - rho * rho
    sx, sy = 1 / math.sqrt(2 * f[2] * rest), 1 / math.sqrt(2 * f[4] * rest)
    mx, my = -sx * (sx * f[0] + rho * sy * f[1]), -sy * (sy * f[1] + rho * sx * f[0])
    mass = of_a = of_b = of_ha = of_kb = of_c = 0.0
    for i in range(len(corners)):
        h, k, sign = (
            (corners[i, 0] - centre[0] - mx) / sx,
            (corners[i, 1] - centre[1] - my) / sy,
            corners[i, 2],
        )
        if min(h, k) < -9:
            continue
        mass += sign * math.erfc(-h / math.sqrt(2)) * math.erfc(-k / math.sqrt(2)) / 4
        # The density's integrals along the two edges that end at the corner.
        edge, width = sign / math.sqrt(8 * math.pi), math.sqrt(2 * rest)
        a = edge * math.exp(-h * h / 2) * math.erfc((rho * h - k) / width) if h < 9 else 0.0
        b = edge * math.exp(-k * k / 2) * math.erfc((rho * k - h) / width) if k < 9 else 0.0
        of_a, of_b, of_ha, of_kb = of_a + a, of_b + b, of_ha + h * a, of_kb + k * b
        if h * h + k * k < 2 * _DROP * (1 + abs(rho)):
            of_c += sign * rest * _normal_density(h, k, rho)
            # Plackett's identity: the mass's derivative in the correlation is the density at the corner.
            for node in range(_FIRST[1], _FIRST[2]):
                mass += sign * rho * _WEIGHTS[node] * _normal_density(h, k, rho * _NODES[node])
    u, v = -(of_a + rho * of_b) / mass, -(of_b + rho * of_a) / mass
    uu, vv = (
        1 + rho * (of_c - rho * of_kb) / mass - of_ha / mass,
        1 + rho * (of_c - rho * of_ha) / mass - of_kb / mass,
    )
    uv = rho + (of_c - rho * (of_ha + of_kb)) / mass
    x, y = mx + sx * u, my + sy * v
    xx, yy = x * x + sx * sx * (uu - u * u), y * y + sy * sy * (vv - v * v)
    xy = x * y + sx * sy * (uv - u * v)
    far_x, far_y = abs(mx) + 3 * sx, abs(my) + 3 * sy
    size = (abs(loss[0]) + abs(loss[2]) * far_x + abs(loss[3]) * far_y) * far_x + (
        abs(loss[1]) + abs(loss[4]) * far_y
    ) * far_y
    mean = loss[0] * x + loss[1] * y + loss[2] * xx + loss[3] * xy + loss[4] * yy
    return mean, _CORNER_ERROR * len(corners) * size / mass if mass > 1e-6 else math.inf


@kernel(_nrt=False)
def _rectangle_means(
    exponents: Array,
    losses: Array,
    centres: Array,
    cuts: Array,
    pieces: Array,
    corners: Array,
    panels: Array,
    out: Array,
) -> None:
    for t in range(len(exponents)):
        f, loss, cut = exponents[t], losses[t], cuts[t]
        out[0, t], out[1, t] = _gaussian_mean(f, loss, centres[t], corners)
        if out[1, t] <= TOLERANCE:
            continue
        count, scale = 0, 0.0
        for piece in range(len(pieces)):
            x, x_end = pieces[piece, 0, 0] - centres[t, 0], pieces[piece, 1, 0] - centres[t, 0]
            y0, y1 = pieces[piece, 0, 1] - centres[t, 1], pieces[piece, 1, 1] - centres[t, 1]
            while x < x_end:
                # The integrand changes its scale only where the level set {exponent = cut} meets the
                # bottom edge, the top edge or the valley between them. Panels end at those points.
                end = _next_crossing(f[2], f[0] + f[3] * y0, (f[1] + f[4] * y0) * y0 - cut, x, x_end)
                end = _next_crossing(f[2], f[0] + f[3] * y1, (f[1] + f[4] * y1) * y1 - cut, x, end)
                if f[4] > 0:
                    k = 1 / (4 * f[4])
                    end = _next_crossing(
                        f[2] - k * f[3] ** 2, f[0] - 2 * k * f[1] * f[3], -k * f[1] ** 2 - cut, x, end
                    )
                middle = (x + end) / 2
                slope = f[1] + f[3] * middle
                y = y0 if slope + f[4] * (y0 + y1) > 0 else y1
                if f[4] > 0:
                    y = min(max(-slope / (2 * f[4]), y0), y1)
                depth = (f[0] + f[2] * middle) * middle + (slope + f[4] * y) * y
                if depth < cut:
                    # A heavy panel needs about two nodes for each standard deviation: skip the lower rules.
                    needed, rule = 3.2 * (end - x) * math.sqrt(abs(f[2])) * (depth < cut / 4), 0
                    while rule + 1 < _LAST_RULE and _ORDERS[rule + 1] < needed:
                        rule += 1
                    panel = panels[count]
                    panel[0], panel[1], panel[2], panel[3], panel[4] = x, end, y0, y1 - y0, rule
                    _panel(f, loss, panel)
                    count, scale = count + 1, scale + panel[5]
                x = end
        mass = total = mass_error = total_error = 0.0
        done = 0
        while done < count:
            panel = panels[done]
            old_mass, old_total = panel[5], panel[6]
            panel[4] += 1
            _panel(f, loss, panel)
            mass_change, total_change = abs(panel[5] - old_mass), abs(panel[6] - old_total)
            exhausted = panel[4] == _LAST_RULE
            # The losses are scaled to vary by about 1, so one tolerance serves both integrals.
            if mass_change + total_change <= TOLERANCE * scale or (exhausted and count == len(panels)):
                mass, total, done = mass + panel[5], total + panel[6], done + 1
                mass_error, total_error = mass_error + mass_change, total_error + total_change
            elif exhausted:
                other, middle = panels[count], (panel[0] + panel[1]) / 2
                other[0], other[1], other[2], other[3], other[4] = middle, panel[1], panel[2], panel[3], 2.0
                panel[1], panel[4], count = middle, 2.0, count + 1
                _panel(f, loss, panel)
                _panel(f, loss, other)
        out[0, t] = total / mass
        out[1, t] = (total_error + abs(total / mass) * mass_error) / mass


def _signed_corners(pieces: Array) -> Array:
    """Rows (x, y, sign): the rectangles are the signed sum of the quadrants below and left of these points."""
    signs: Counter[tuple[float, float]] = Counter()
    for piece, i, j in product(pieces, (0, 1), (0, 1)):
        signs[piece[i, 0], piece[j, 1]] += (-1) ** (i + j)
    return np.array([(*corner, sign) for corner, sign in signs.items() if sign], dtype=float)


def rectangle_means(pieces: Array, exponents: Array, losses: Array, centres: Array) -> tuple[Array, Array]:
    """The mean of each loss under exp(−exponent) on disjoint rectangles, and its error.

    Rows hold the coefficients of (x, y, x², xy, y²), measured from `centres`, the exponents' minimisers.
    """
    width, height = np.ptp(pieces, axis=(0, 1))
    extent = np.array([width, height, width**2, width * height, height**2])
    spread = np.maximum(np.abs(losses) @ extent, 1e-300)
    # A steep peak has little area, so a wide plateau must lie that much lower before it may be left out.
    cuts = 25 + np.log1p(np.abs(exponents) @ extent)
    out, panels = np.empty((2, len(losses))), np.empty((_MAX_PANELS + 8 * len(pieces), 7))
    _rectangle_means(
        exponents,
        losses / spread[:, None],
        np.ascontiguousarray(centres),
        cuts,
        pieces,
        _signed_corners(pieces),
        panels,
        out,
    )
    return spread * out[0], spread * (out[1] + INTERVAL_ERROR + math.exp(-25))

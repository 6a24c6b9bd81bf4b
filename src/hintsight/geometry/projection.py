"""Euclidean projection onto an L_p ball, an ellipsoid or the probability simplex."""

import math

from hintsight.geometry import trust_region
from hintsight.geometry.oracles import ELLIPSOID, SIMPLEX, Body, dot, dual_norm_and_direction, gauge
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel


@round_kernel
def project(body: Body, point: Array, out: Array) -> None:
    """Writes the set's nearest point to `point` into `out`, which is another array."""
    size = max(gauge(body, point), 1.0)
    for i in range(len(out)):
        out[i] = point[i] / size
    if size <= 1 + 1e-15:
        return
    if body.kind == ELLIPSOID:
        _onto_ellipsoid(body, point, out)
    elif body.kind == SIMPLEX or body.p == 1:
        # The L_1 ball is a simplex in each orthant.
        for i in range(len(out)):
            out[i] = point[i] if body.kind == SIMPLEX else abs(point[i])
        _onto_simplex(out)
        for i in range(len(out)):
            out[i] = out[i] if body.kind == SIMPLEX else math.copysign(out[i], point[i])
    elif body.p == math.inf:
        for i in range(len(out)):
            out[i] = min(max(point[i], -1.0), 1.0)
    elif body.p != 2:
        _onto_lp_ball(body, point, out)


@round_kernel
def _onto_ellipsoid(body: Body, point: Array, out: Array) -> None:
    """In the coordinates of its semi-axes, this is a trust-region problem."""
    squared_lengths = body.points[-1]
    for k in range(len(out)):
        out[k] = -dot(body.points[k], point)
    shift = trust_region.least_shift(squared_lengths, out, 1.0)
    for i in range(len(out)):
        out[i] = 0.0
    for k in range(len(out)):
        coordinate = dot(body.points[k], point) / (squared_lengths[k] + shift)
        for i in range(len(out)):
            out[i] += coordinate * body.points[k, i]


@round_kernel
def _onto_simplex(point: Array) -> None:
    """Michelot's iteration for the threshold, measured from the largest coordinate to keep the digits."""
    largest, threshold = point[0], -1.0
    for i in range(len(point)):
        largest = max(largest, point[i])
    for _ in range(len(point) + 1):
        total, count = 0.0, 0
        for i in range(len(point)):
            if point[i] - largest >= threshold:
                total, count = total + (point[i] - largest), count + 1
        if (total - 1) / count <= threshold:
            break
        threshold = (total - 1) / count
    for i in range(len(point)):
        point[i] = max(point[i] - largest - threshold, 0.0)


@round_kernel
def _shrink(log_target: float, log_multiplier: float, p: float) -> tuple[float, float]:
    """Solves x + multiplier·x^(p-1) = target. Returns ln x and its derivative in ln multiplier.

    In logarithms the equation is convex and nothing overflows, whatever p is.
    """
    log_x, share = min(log_target, (log_target - log_multiplier) / (p - 1)), 0.0
    for _ in range(100):
        first = math.exp(log_x - log_target)
        second = math.exp(log_multiplier + (p - 1) * log_x - log_target)
        share = second / (first + second)
        step = math.log(first + second) / (1 + (p - 2) * share)
        log_x -= step
        if p * step < 1e-8:
            break
    return log_x, -share / (1 + (p - 2) * share)


@round_kernel
def _onto_lp_ball(body: Body, point: Array, out: Array) -> None:
    """Safeguarded Newton on the multiplier, from the one that the radial projection in `out` suggests."""
    p = body.p
    for i in range(len(out)):
        out[i] = point[i] - out[i]
    log_multiplier = math.log(dual_norm_and_direction(p, out, out))
    low, high = log_multiplier - 50, log_multiplier + 50
    for _ in range(200):
        total, slope = 0.0, 0.0
        for i in range(len(out)):
            if point[i] != 0:
                log_x, rate = _shrink(math.log(abs(point[i])), log_multiplier, p)
                out[i] = math.copysign(math.exp(log_x), point[i])
                weight = math.exp(p * log_x)
                total, slope = total + weight, slope + weight * rate
        excess = math.log(total) / p
        if abs(excess) < 1e-14 or high - low < 1e-14:
            break
        low, high = (log_multiplier, high) if excess > 0 else (low, log_multiplier)
        log_multiplier -= excess * total / slope
        if not low < log_multiplier < high:
            log_multiplier = (low + high) / 2
    # Far points lose digits, and the result must be feasible all the same.
    size = gauge(body, out)
    for i in range(len(out)):
        out[i] /= size

"""Compiled oracles of an action set: linear minimiser, gauge, and the push to the boundary."""

import math
from typing import NamedTuple

import numpy as np

from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import by_reference, kernel, part_of_kernel, round_kernel

BALL, ELLIPSOID, POLYTOPE, SIMPLEX = range(4)


@by_reference
class Body(NamedTuple):
    """An action set as compiled code sees it.

    A ball has only `p`, and the probability simplex needs nothing. An ellipsoid's `points` are its semi-axes
    and then their squared lengths, and its `faces` map it onto the unit ball. A polytope's `points` are its
    centre and then its vertices, and its gauge is the largest of its `faces`. A face is an affine function:
    its coefficients, then its constant.
    """

    kind: int
    p: float
    points: Array
    faces: Array


@kernel(forceinline=True, fastmath={"reassoc"})  # in any order, so that it is vectorised
def dot(a: Array, b: Array) -> float:
    total = 0.0
    for i in range(len(b)):
        total += a[i] * b[i]
    return total


@round_kernel
def copy(vector: Array, out: Array) -> None:
    for i in range(len(vector)):
        out[i] = vector[i]


@round_kernel
def add(vector: Array, total: Array) -> None:
    for i in range(len(vector)):
        total[i] += vector[i]


@round_kernel
def power(base: float, exponent: float) -> float:
    # pow is most of a round's cost, and these cases are most of its calls.
    if base == 1.0 or exponent == 1.0:
        return base
    if exponent == 0.5 or exponent == 1.5:
        return math.sqrt(base) * (base if exponent == 1.5 else 1.0)
    if exponent == 2.0 or exponent == 3.0:
        return base * base * (base if exponent == 3.0 else 1.0)
    return np.exp2(exponent * np.log2(base)) if exponent else 1.0


@round_kernel
def quick_norm(p: float, vector: Array) -> float:
    """The norm in one pass if p = 2 and no square overflows or vanishes, and else zero."""
    squared = dot(vector, vector) if p == 2 else 0.0
    return math.sqrt(squared) if 1e-280 < squared < 1e280 else 0.0


@round_kernel
def dual_norm_and_direction(p: float, loss: Array, out: Array) -> float:
    """Hölder's equality case: writes the minimiser of loss·x on the L_p ball, and returns -minimum."""
    norm = quick_norm(p, loss)
    if norm:
        for i in range(len(loss)):
            out[i] = (0.0 - loss[i]) / norm
        return norm
    largest, where = 0.0, 0
    for i in range(len(loss)):
        if abs(loss[i]) > largest:
            largest, where = abs(loss[i]), i
    dual_minus_one = 1 / (p - 1)
    total = 0.0
    for i in range(len(loss)):
        if loss[i] == 0 or (p == 1 and i != where):
            out[i] = 0.0
            continue
        # Relative to the largest coordinate, so that no power overflows.
        share = abs(loss[i]) / largest
        weight = power(share, dual_minus_one)
        out[i] = -math.copysign(weight, loss[i])
        total += weight * share
    if largest == 0:
        return 0.0
    norm = power(total, 1 - 1 / p)
    for i in range(len(loss)):
        out[i] *= norm / total
    return largest * norm


@round_kernel
def minimise(body: Body, loss: Array, out: Array) -> float:
    """Writes a minimiser of loss·x and returns the minimum. A zero loss gives the centre."""
    if body.kind == BALL:
        return -dual_norm_and_direction(body.p, loss, out)
    if body.kind == POLYTOPE:
        best, minimum = 0, dot(body.points[0], loss)
        for k in range(1, len(body.points)):
            value = dot(body.points[k], loss)
            if value < minimum:
                best, minimum = k, value
        copy(body.points[best], out)
        return minimum
    if body.kind == SIMPLEX:
        best, tied = 0, True
        for i in range(len(loss)):
            best, tied = i if loss[i] < loss[best] else best, tied and loss[i] == loss[0]
        for i in range(len(loss)):
            out[i] = 1 / len(loss) if tied else 1.0 * (i == best)
        return loss[best]
    squared = 0.0
    out[:] = 0.0
    for k in range(len(out)):
        axis = body.points[k]
        along = dot(axis, loss)
        squared += along * along
        for i in range(len(out)):
            out[i] -= along * axis[i]
    if squared > 0:
        for i in range(len(out)):
            out[i] /= math.sqrt(squared)
    return -math.sqrt(squared)


@round_kernel
def gauge_and_slope(body: Body, point: Array, direction: Array, step: float) -> tuple[float, float]:
    """The gauge ‖point - step·direction‖_K, and its derivative in the step."""
    total, slope = 0.0, 0.0
    if body.kind == SIMPLEX:
        mass, mass_rate = -1.0, 0.0
        for i in range(len(point)):
            value = point[i] - step * direction[i]
            mass, mass_rate = mass + value, mass_rate - direction[i]
            if 1 - len(point) * value > total:
                total, slope = 1 - len(point) * value, len(point) * direction[i]
        # As for any flat set, the gauge exceeds 1 as soon as a point leaves its plane, rounding apart.
        off_plane = 1 - 1e-14 + abs(mass)
        return (off_plane, math.copysign(1.0, mass) * mass_rate) if off_plane > total else (total, slope)
    if body.kind != BALL:
        for k in range(len(body.faces)):
            face = body.faces[k]
            rate = -dot(face, direction)
            value = dot(face, point) + face[-1] + step * rate
            if body.kind == ELLIPSOID:
                total, slope = total + value * value, slope + value * rate
            elif value > total:
                total, slope = value, rate
        return (math.sqrt(total), slope / math.sqrt(total)) if body.kind == ELLIPSOID else (total, slope)
    largest = 0.0
    for i in range(len(point)):
        largest = max(largest, abs(point[i] - step * direction[i]))
    if largest == 0:
        return 0.0, 0.0
    for i in range(len(point)):
        value = point[i] - step * direction[i]
        share = abs(value) / largest
        weight = power(share, body.p - 1)
        total += weight * share
        slope -= math.copysign(weight, value) * direction[i]
    norm = power(total, 1 / body.p)
    return largest * norm, slope * norm / total


@round_kernel
def gauge(body: Body, point: Array) -> float:
    norm = quick_norm(body.p, point)
    return norm if norm else gauge_and_slope(body, point, point, 0.0)[0]


@round_kernel
def power_sum(p: float, point: Array) -> float:
    """‖point‖_p^p."""
    total = 0.0
    for i in range(len(point)):
        total += power(abs(point[i]), p)
    return total


@round_kernel
def within(body: Body, point: Array, slack: float) -> bool:
    """Whether the gauge is at most 1 + slack, for a tiny slack. On a ball that needs no root."""
    if body.kind == BALL and body.p != 2 and body.p < math.inf:
        return power_sum(body.p, point) <= 1 + body.p * slack
    return gauge(body, point) <= 1 + slack


@part_of_kernel
def _power_sum_and_slope(p: float, point: Array, direction: Array, step: float) -> tuple[float, float]:
    """‖point - step·direction‖_p^p, and its derivative in the step."""
    total, slope = 0.0, 0.0
    for i in range(len(point)):
        value = point[i] - step * direction[i]
        weight = math.copysign(power(abs(value), p - 1), value)
        total += weight * value
        slope -= p * weight * direction[i]
    return total, slope


@part_of_kernel
def _euclidean_reach(point: Array, hint: Array) -> float:
    along, squared = dot(point, hint), dot(hint, hint)
    root = math.sqrt(max(along * along + squared * (1 - dot(point, point)), 0.0))
    return max(along + root, 0.0) / squared if squared > 0 else 0.0


@round_kernel
def reach(body: Body, point: Array, hint: Array, beyond: float, enough: float) -> float:
    """The longest step from `point` along -hint that stays in the set. `beyond` is a step that leaves it.

    The gauge is convex along the line, so Newton's method from outside never overshoots. It stops early
    once a correction is no more than `enough` of the step.
    """
    # A ball with p ≤ 2 lies in the Euclidean one, and the gauge's p-th power serves as well and needs no root.
    small_ball = body.kind == BALL and body.p <= 2
    step = min(beyond, _euclidean_reach(point, hint)) if small_ball else beyond
    for _ in range(200):
        if small_ball:
            value, slope = _power_sum_and_slope(body.p, point, hint, step)
        else:
            value, slope = gauge_and_slope(body, point, hint, step)
        if value <= (1.0 if small_ball else 1 + 4e-16) or slope <= 0:
            break
        shorter = step - (value - 1) / slope
        if shorter <= 0:
            return 0.0
        if step - shorter <= enough * step:
            return shorter
        step = shorter
    return step


@round_kernel
def minimise_each(body: Body, losses: Array, minimisers: Array, minima: Array) -> None:
    for k in range(len(losses)):
        minima[k] = minimise(body, losses[k], minimisers[k])


@round_kernel
def gauge_each(body: Body, points: Array, out: Array) -> None:
    for k in range(len(points)):
        out[k] = gauge(body, points[k])


@round_kernel
def push_each(body: Body, points: Array, hint: Array, beyond: float) -> None:
    """Moves each row along -hint to the boundary."""
    for k in range(len(points)):
        step = reach(body, points[k], hint, beyond, 1e-11)
        for i in range(len(hint)):
            points[k, i] -= step * hint[i]

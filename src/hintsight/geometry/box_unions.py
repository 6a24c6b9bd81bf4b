"""Differences of boxes. A box is its two corners, (2, n), and several are an array (count, 2, n)."""

from itertools import product

import numpy as np

from hintsight.numerics.arrays import Array


def _meets(boxes: Array, box: Array) -> Array:
    """For each box and axis, whether its side overlaps that of `box` in more than a point."""
    return (boxes[:, 0] < box[1]) & (boxes[:, 1] > box[0])


def remainder(box: Array, others: Array, most: int) -> list[Array] | None:
    """Disjoint boxes that make up `box` without the `others`, or None if they are more than `most`."""
    pieces, waiting = [], [(box, others)]
    while waiting:
        piece, others = waiting.pop()
        others = others[_meets(others, piece).all(axis=1)]
        if not len(others):
            pieces.append(piece)
        elif not ((others[:, 0] <= piece[0]) & (others[:, 1] >= piece[1])).all(axis=1).any():
            waiting += [(part, others[1:]) for part in reversed(_without(piece, others[0]))]
        if len(pieces) > most:
            return None
    return pieces


def _without(box: Array, other: Array) -> list[Array]:
    parts, rest = [], box.copy()
    for axis, side in np.argwhere(((box[0] < other) & (other < box[1])).T).tolist():
        parts.append(rest.copy())
        parts[-1][1 - side, axis] = rest[side, axis] = other[side, axis]
    return parts


def grown(box: Array, holes: Array, around: Array) -> Array:
    """`box` with one side after another moved out, until it touches a hole or the wall of `around`."""
    box = box.copy()
    for axis, side in product(range(box.shape[1]), (0, 1)):
        meets = _meets(holes, box)
        meets[:, axis] = True
        faces = holes[meets.all(axis=1), 1 - side, axis]
        if side:
            box[1, axis] = faces[faces >= box[1, axis]].min(initial=around[1, axis])
        else:
            box[0, axis] = faces[faces <= box[0, axis]].max(initial=around[0, axis])
    return box

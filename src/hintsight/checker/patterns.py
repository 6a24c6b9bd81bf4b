"""The patterns of rounds that the lower bounds are made of."""

import math

import numpy as np

from hintsight.checker.frames import Frame
from hintsight.checker.plans import Pattern, direction

NEARBY = 1e-4  # the angle between hints that a learner tells apart, though the comparator hardly does


def seesaw(frame: Frame, tilt: float, angle: float) -> Pattern:
    """Two rounds for each swing, which mirror each other about the centre.

    The hint leans `tilt` from the centre, and the loss leans `angle` further.
    """
    swings = (frame.swings[:, None] * np.array([[1.0], [-1.0]])).reshape(-1, len(frame.centre))
    if not swings.any():  # on a line, a hint can only change its sign
        swings, tilt = np.array([frame.centre, -frame.centre]), math.pi / 2 * (abs(tilt) > 1)
    hints = math.cos(tilt) * frame.centre + math.sin(tilt) * swings + 0.0
    sides = math.cos(tilt) * swings - math.sin(tilt) * frame.centre
    return Pattern(direction(hints.round(15)), sides, np.full(len(hints), angle), np.ones(len(hints)))


def many_hints(frame: Frame, count: int, spacing: float, angle: float) -> Pattern:
    """The seesaw under each of `count` hints in turn, `spacing` apart."""
    pair = seesaw(frame, 0.0, angle)
    turns = spacing * np.arange(count).repeat(2)[:, None]
    return pair[np.arange(2 * count) % len(pair)].turned(frame.centre, frame.swings[0], turns)

"""An action set from its name, its file or its vertices."""

import re
from pathlib import Path

from numpy.typing import ArrayLike

from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet, LpBall, Polytope
from hintsight.user import tables

SetLike = ActionSet | str | Path | ArrayLike
BALL = re.compile(r"l_?(inf|\d+(\.\d+)?)", re.IGNORECASE)


def action_set(given: SetLike, dimension: int) -> ActionSet:
    """`given` is `l1`, `l2.5`, `linf` or the like, the path of a table of vertices, the vertices, or a set."""
    if isinstance(given, str) and (ball := BALL.fullmatch(given)):
        return LpBall(float(ball[1]), dimension)
    if isinstance(given, str | Path):
        if not Path(given).exists():
            raise InputError(f"the set {given} is neither a ball (l1, l2, l2.5, …, linf) nor a file")
        (given,) = tables.read(given, "vertices")
    found = given if isinstance(given, ActionSet) else Polytope(tables.numbers(given, "vertices"))
    if found.dimension != dimension:
        raise InputError(f"the losses have dimension {dimension}, but the set has {found.dimension}")
    return found

"""How long computations report their progress."""

from collections.abc import Callable

# Is told the share of some work that is done.
Progress = Callable[[float], object]


def silent(share: float) -> None:
    """The `Progress` that shows nothing."""

"""Prose, tables and progress for a terminal."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from hintsight.numerics.progress import Progress

WIDEST = 110
PROGRESS_DELAY = 1  # seconds before a Python call shows its progress bar


def wrapped(prose: str, indent: str = "") -> str:
    width = min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST)
    whole_words = {"break_long_words": False, "break_on_hyphens": False}
    return textwrap.fill(prose, width, initial_indent=indent, subsequent_indent=indent, **whole_words)  # type: ignore[arg-type]


def aligned(rows: Iterable[Sequence[str]], indent: str = "") -> str:
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


@contextmanager
def progress_bar(work: str, delay: float = 0) -> Iterator[Progress]:
    """Yields a function of the share done. The bar goes to standard error, and only if that is a terminal."""
    from tqdm import tqdm

    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(desc=work, total=1000, disable=None, leave=False, delay=delay, bar_format=layout) as bar:
        yield lambda share: bar.update(int(1000 * share) - bar.n)

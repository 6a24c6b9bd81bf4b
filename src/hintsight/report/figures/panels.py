"""The panels of a drawn figure: their letters, what belongs to each, and their parts of the caption."""

import itertools
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hintsight.report.figures.legends import LegendEntries

# "(a)" or "(a, b)" at the start of a sentence.
PART = re.compile(r"(?:^|(?<=[.!?] ))\(([a-z](?:, ?[a-z])*)\) ")


@dataclass(frozen=True)
class Panel:
    """`weight` is its share of its row's width. `entries` are those of its own legend, if any."""

    axes: Axes
    letter: str
    title: str
    x_label: str
    y_label: str
    row: int
    weight: float
    entries: LegendEntries
    twins: list[Axes]  # further axes in the same place
    colour_bar: Axes | None

    @property
    def is_picture(self) -> bool:
        """Whether it has no ticks, and so needs less room."""
        return not (self.axes.axison and len(self.axes.get_yticks()))


class GridPosition(NamedTuple):
    row: int
    column: int
    width: float


def find(canvas: Figure) -> list[Panel]:
    """Lists the panels in reading order, and takes their titles and legends off, to be placed again."""
    bars = {
        axes: shown.colorbar.ax for axes in canvas.axes for shown in _colour_mapped(axes) if shown.colorbar
    }
    places: dict[object, list[Axes]] = {}
    for axes in canvas.axes:
        if axes not in bars.values():
            places.setdefault(axes.get_subplotspec() or axes, []).append(axes)
    ordered = sorted(places.values(), key=lambda stack: _grid_position(stack[0]))
    only_bar = next(iter(bars.values())) if len(bars) == 1 else None
    panels = []
    for letter, (axes, *twins) in zip(_letters(), ordered, strict=False):
        row, _, weight = _grid_position(axes)
        title = axes.get_title() or axes.get_title("left")
        axes.set_title("")
        entries = LegendEntries.take([legend for layer in (axes, *twins) if (legend := layer.get_legend())])
        bar = bars.get(axes, only_bar if _colour_mapped(axes) else None)
        panels.append(
            Panel(axes, letter, title, axes.get_xlabel(), axes.get_ylabel(), row, weight, entries, twins, bar)
        )
    return panels


def _letters() -> Iterator[str]:
    for length in itertools.count(1):
        yield from map("".join, itertools.product(string.ascii_lowercase, repeat=length))


def _colour_mapped(axes: Axes) -> list:
    return [shown for shown in (*axes.collections, *axes.images) if shown.get_array() is not None]


def _grid_position(axes: Axes) -> GridPosition:
    """Finds the axes in the grid that they were drawn on."""
    if (place := axes.get_subplotspec()) is None:
        return GridPosition(0, 0, 1.0)
    ratios = np.asarray(place.get_gridspec().get_width_ratios())
    return GridPosition(place.rowspan.start, place.colspan.start, ratios[place.colspan].sum())


def caption_alone(caption: str, letter: str) -> str:
    """The caption's lead, and the parts that this panel's letter opens."""
    lead, *parts = PART.split(caption)
    own = [part for letters, part in zip(parts[::2], parts[1::2], strict=True) if letter in letters]
    return " ".join(part.strip() for part in (lead, *own)).strip()

"""The data behind a figure."""

import csv
import io
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection, QuadMesh

from hintsight.numerics.arrays import Array
from hintsight.report import text
from hintsight.report.figures.panels import Panel


def as_csv(panels: list[Panel]) -> str:
    """What the panels show, read back from the drawing so that the two cannot differ."""
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["panel", "series", "kind", "x", "y", "value", "x_axis", "y_axis", "value_axis"])
    for panel in panels:
        for axes in (panel.axes, *panel.twins):
            y_label = panel.y_label if axes is panel.axes else axes.get_ylabel()
            colour_name = panel.colour_bar.get_ylabel() if panel.colour_bar else ""
            # A picture's axes are the plane's coordinates.
            axis_names = ("x", "y") if panel.is_picture else (panel.x_label, y_label)
            names = [_plain(label) for label in (*axis_names, colour_name)]
            for number, (artist, kind, points) in enumerate(_shapes(axes), 1):
                label = str(artist.get_gid() or artist.get_label() or "_")
                series = f"{kind} {number}" if label.startswith("_") else label.replace(r"\$", "$")
                for point in np.ma.filled(np.ma.asarray(points, dtype=float), np.nan).tolist():
                    numbers = [f"{value:.10g}" if math.isfinite(value) else "" for value in point]
                    numbers += [""] * (3 - len(numbers))
                    writer.writerow([panel.letter, text.spreadsheet(series), kind, *numbers, *names])
    return table.getvalue()


def _plain(label: str) -> str:
    return text.spreadsheet(" ".join(text.terminal_prose(label).split()))


def _shapes(axes: Any) -> Iterator[tuple[Any, str, Array]]:
    for line in axes.lines:
        points = line.get_xydata().copy()
        # A rule across the panel has only one coordinate in the data's units.
        points[:, ~np.array(line.get_transform().contains_branch_separately(axes.transData))] = np.nan
        yield line, "line", points
    for patch in axes.patches:
        yield patch, "outline", patch.get_patch_transform().transform(patch.get_path().vertices)
    for group in axes.collections:
        if isinstance(group, QuadMesh):
            corners = np.asarray(group.get_coordinates())
            centres = (corners[1:, 1:] + corners[:-1, :-1]).reshape(-1, 2) / 2
            yield group, "cell", np.ma.column_stack([centres, np.ma.ravel(np.ma.asarray(group.get_array()))])
        elif isinstance(group, PathCollection):
            yield group, "point", np.ma.asarray(group.get_offsets())
        else:
            yield from ((group, "outline", path.vertices) for path in group.get_paths())

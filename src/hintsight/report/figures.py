"""How a study declares a figure, and the files that come with each."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import matplotlib.style
import numpy as np
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.figure import Figure
from PIL import Image

from hintsight.numerics.arrays import Array
from hintsight.report import style, text

FRAME_DPI, FRAME_MILLISECONDS = 110, 250
SNIPPET = r"""\begin{%(float)s}[tbp]
  \centering
  \includegraphics{figures/%(name)s.pdf}
  \caption{%(caption)s}
  \label{fig:%(name)s}
\end{%(float)s}
"""


@dataclass(frozen=True)
class Drawing:
    """`draw(results, canvas)` fills an empty figure. An animation's `draw` yields once each frame is ready.

    `caption` is plain text with $maths$, and says what any band means. `aspect` is height over width.
    """

    draw: Callable[[Any, Figure], Any]
    name: str
    caption: str
    claims: Sequence[str] = ()
    width: Literal["full", "half"] = "full"
    aspect: float = 0.36
    animated: bool = False

    def render(self, results: Any, venue: str) -> dict[str, str | bytes]:
        """The content of each file, by extension."""
        about = {"name": self.name, "caption": self.caption, "claims": self.claims, "animated": self.animated}
        # Starting from the defaults keeps a user's matplotlibrc out of the bytes.
        with matplotlib.style.context(["default", style.settings(venue, self.width, self.aspect)]):
            canvas = Figure()
            frames = self.draw(results, canvas)
            content = {"gif": _gif(canvas, frames)} if self.animated else self._for_print(canvas, venue)
        # Snakemake's report reads a caption as a Jinja template of reStructuredText, and has no maths offline.
        plain = re.sub(r"([\\*`|_{}])", r"\\\1", text.terminal_prose(self.caption))
        return {"json": json.dumps(about), "rst": f"{plain}\n", **content}

    def _for_print(self, canvas: Figure, venue: str) -> dict[str, Any]:
        preview = _saved(canvas, format="png", metadata={"Software": None})
        canvas.set_layout_engine("none")  # laid out once, so the preview is the PDF's twin
        spans_columns = venue == "icml" and self.width == "full"
        fields = {"name": self.name, "caption": text.latex_prose(self.caption)}
        return {
            "png": preview,
            "pdf": _saved(
                canvas, format="pdf", metadata=dict.fromkeys(("CreationDate", "Creator", "Producer"))
            ),
            "csv": _plotted_data(canvas),
            "tex": SNIPPET % (fields | {"float": "figure*" if spans_columns else "figure"}),
        }


def figure(name: str, **description: Any) -> Callable[[Callable[[Any, Figure], None]], Drawing]:
    """Declares a figure in a study's figures.py. The name must be a literal: planning reads it unimported."""
    return lambda draw: Drawing(draw, name, **description)


def animation(name: str, **description: Any) -> Callable[[Callable[[Any, Figure], Iterator[None]]], Drawing]:
    """Declares a GIF for the notebook and the site."""
    return lambda draw: Drawing(draw, name, animated=True, **description)


def _saved(canvas: Figure, **options: Any) -> bytes:
    content = io.BytesIO()
    canvas.savefig(content, **options)
    return content.getvalue()


def _gif(canvas: Figure, frames: Iterator[None]) -> bytes:
    images = []
    for _ in frames:
        images.append(Image.open(io.BytesIO(_saved(canvas, format="png", dpi=FRAME_DPI))))
        canvas.set_layout_engine("none")
    content = io.BytesIO()
    images[0].save(
        content, "GIF", save_all=True, append_images=images[1:], duration=FRAME_MILLISECONDS, loop=0
    )
    return content.getvalue()


def _plotted_data(canvas: Figure) -> str:
    """What the panels show, read back from the drawing so that the two cannot differ."""
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["panel", "series", "kind", "x", "y", "value"])
    panels = (axes for axes in canvas.axes if axes.get_label() != "<colorbar>")
    for panel, axes in enumerate(panels, 1):
        for number, (artist, kind, points) in enumerate(_shapes(axes), 1):
            label = str(artist.get_gid() or artist.get_label() or "_")
            name = f"{kind} {number}" if label.startswith("_") else label.replace(r"\$", "$")
            for point in np.ma.filled(np.ma.asarray(points, dtype=float), np.nan):
                numbers = [f"{value:.10g}" if np.isfinite(value) else "" for value in point]
                writer.writerow([panel, name, kind, *numbers, *[""] * (3 - len(numbers))])
    return table.getvalue()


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

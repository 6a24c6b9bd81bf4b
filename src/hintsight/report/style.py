"""The look of every figure: fonts that need no TeX, and lines that survive greyscale."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import seaborn as sns
from cycler import cycler
from matplotlib import RcParams, rcParams
from matplotlib.axes import Axes

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array
from hintsight.report import text
from hintsight.report.page import Page


class _Colours:
    """`COLOURS[i]` is from the style in force, which may be the user's."""

    def __getitem__(self, index: int) -> Any:
        colours = rcParams["axes.prop_cycle"].by_key().get("color", [rcParams["text.color"]])
        return colours[index % len(colours)]


COLOURS = _Colours()
PALETTE = [sns.color_palette("colorblind")[index] for index in (0, 3, 2, 4, 1, 9, 5, 7)]
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*"]
DASHES = [
    "-",
    (0, (4, 1.2)),
    (0, (5, 1, 1, 1)),
    (0, (1, 1)),
    (0, (8, 1.5)),
    (0, (3, 1, 1, 1, 1, 1)),
    (0, (2, 2)),
    "-",
]
DENSITY_COLOURS = "rocket_r"  # its lightness is monotone
BOUND: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 0.9}
GUIDE: dict[str, Any] = {"color": "0.45", "linestyle": ":", "linewidth": 0.8}
BAND: dict[str, Any] = {"alpha": 0.2, "linewidth": 0}

# The page sets a figure's size, whatever a style says.
LAYOUT = {"savefig.bbox": "standard", "figure.autolayout": False, "figure.constrained_layout.use": False}


def series(index: int, markers: bool = False) -> dict[str, Any]:
    """Line properties that tell the series apart without colour: by their dashes, or by markers."""
    laps, index = divmod(index, len(MARKERS))
    shape = {"marker": MARKERS[index], "linestyle": "-"} if markers else {"linestyle": DASHES[index]}
    return {"color": COLOURS[(index + 2 * laps) % len(MARKERS)], **shape}  # a long sweep repeats no pair


def runs(axes: Axes, x: Array, curves: Array, label: str, index: int) -> None:
    """The mean of random runs, in a band from their 10% to their 90% quantile."""
    look, band = series(index), np.quantile(curves, [0.1, 0.9], axis=0)
    axes.plot(x, curves.mean(axis=0), label=label, **look)
    axes.fill_between(x, *band, color=look["color"], gid=f"{label}, 10% to 90%", **BAND)


def sweep(axes: Axes, values: Array) -> None:
    """A logarithmic x axis with a tick at each value of a parameter, and no others."""
    axes.set_xscale("log")
    axes.set_xticks(values, [f"{value:g}" for value in values])
    axes.set_xticks([], minor=True)


def literal(name: str) -> str:
    """A user's text as a label: not maths, and not hidden from the legend by a leading underscore."""
    return (" " if name.startswith("_") else "") + text.quoted(name)


def for_page(page: Page) -> list[Any]:
    """Styles to apply in turn. Starting from the defaults keeps a user's matplotlibrc out of the bytes."""
    return ["default", _default_style(), _read_style(page.style) if page.style else {}, LAYOUT]


def _read_style(file: str) -> dict[Any, Any]:
    """Reads a user's style file. Matplotlib's own reader skips a line that it cannot use, and only logs that."""
    settings: Any = RcParams()
    for number, line in enumerate(Path(file).read_text("utf-8-sig", "replace").splitlines(), 1):
        if content := re.sub(r'("[^"]*")|#.*', r"\1", line).strip():  # a hash in quotes starts no comment
            key, _, value = (part.strip() for part in content.partition(":"))
            if key not in rcParams:
                raise InputError(f"{file}, line {number}: Matplotlib has no setting {key}")
            try:
                settings[key] = value.removeprefix('"').removesuffix('"')
            except ValueError as error:
                raise InputError(f"{file}, line {number}: {error}") from None
    return {key: value for key, value in dict.items(settings) if key != "backend"}


def _default_style() -> dict[Any, Any]:
    thin = ("axes.linewidth", "xtick.major.width", "ytick.major.width", "patch.linewidth")
    return {
        **sns.axes_style("ticks"),
        # The other sizes follow this one, so that a style file need set no more.
        "font.size": 9,
        **dict.fromkeys(("axes.labelsize", "axes.titlesize"), "medium"),
        **dict.fromkeys(("xtick.labelsize", "ytick.labelsize"), "small"),
        **dict.fromkeys(("legend.fontsize", "legend.title_fontsize"), "small"),
        **dict.fromkeys(thin, 0.6),
        **dict.fromkeys(("xtick.minor.width", "ytick.minor.width"), 0.4),
        **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 2.5),
        **dict.fromkeys(("xtick.minor.size", "ytick.minor.size"), 1.3),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.fancybox"), False),
        "axes.titlepad": 4,
        "axes.labelpad": 2.5,
        **dict.fromkeys(("xtick.major.pad", "ytick.major.pad"), 2.5),
        "font.family": "STIXGeneral",
        "mathtext.fontset": "stix",
        "pdf.fonttype": 42,
        "axes.prop_cycle": cycler(color=PALETTE, linestyle=DASHES),
        "image.cmap": DENSITY_COLOURS,
        "lines.linewidth": 1.1,
        "lines.markersize": 3,
        "lines.markeredgewidth": 0.5,
        "legend.handlelength": 2.2,
        "legend.handletextpad": 0.5,
        "legend.borderpad": 0.35,
        "legend.edgecolor": "0.85",
        "legend.labelspacing": 0.25,
        "legend.columnspacing": 1,
        "savefig.dpi": 200,
    }

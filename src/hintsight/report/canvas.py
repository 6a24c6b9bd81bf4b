"""A figure that keeps its style, and lays its panels out for its page."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import matplotlib.style
from matplotlib import rcParams
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import same_color
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from hintsight.report import panels, style
from hintsight.report.arrangement import PanelLayout, shape
from hintsight.report.legends import Key
from hintsight.report.page import Page, Span

MOST_DECADES_WITH_MINOR_TICKS = 2


class Canvas(Figure):
    """A Matplotlib `Figure`. Draw on it within `styled()`, and then call `finish`."""

    def __init__(self, page: Page) -> None:
        self.page, self.styles, self.in_style = page, style.for_page(page), False
        self.panels: list[panels.Panel] = []
        self.shared = Key()
        with self.styled():
            self.layout = PanelLayout()
            super().__init__(dpi=self.layout.ruler.dpi, layout=self.layout)
        FigureCanvasAgg(self)

    @contextmanager
    def styled(self) -> Iterator[None]:
        """Matplotlib reads part of a style only when it draws or saves."""
        outer, self.in_style = self.in_style, True
        try:
            with matplotlib.style.context([] if outer else self.styles):
                yield
        finally:
            self.in_style = outer

    def finish(self, span: Span, aspect: float) -> None:
        """Letters the panels, and gives them and their legends their places."""
        for line in self.findobj(Line2D):
            if same_color(line.get_color(), "black"):  # so that bounds show on a dark slide
                line.set_color(rcParams["text.color"])
        self.panels, self.shared = panels.find(self), Key.take(self.legends)
        for panel in self.panels:
            _thin_ticks(panel)
        self.layout.arrange(self, self.panels, self.shared, self.page.inches(span), aspect)

    def single_out(self, panel: panels.Panel) -> None:
        """Leaves this panel alone at a column's width, with all of the legend that it needs."""
        alone = replace(panel, key=panel.key.joined(self.shared, [panel.axes, *panel.twins]))
        self.layout.arrange(self, [alone], Key(), self.page.inches("half"), shape(panel))

    def saved(self, **options: Any) -> bytes:
        content = io.BytesIO()
        self.savefig(content, **options)
        return content.getvalue()

    def draw(self, renderer: Any) -> None:
        with self.styled():
            super().draw(renderer)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with self.styled():
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        return self.saved(format="png")


def _thin_ticks(panel: panels.Panel) -> None:
    """Over many decades the minor ticks are a blur, and making them would be most of the work."""
    for axis in (panel.axes.xaxis, panel.axes.yaxis):
        low, high = sorted(axis.get_view_interval())
        if axis.get_scale() == "log" and high > low * 10**MOST_DECADES_WITH_MINOR_TICKS:
            axis.set_ticks([], minor=True)

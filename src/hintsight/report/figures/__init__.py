"""How a study declares a figure. `hintsight.api` imports this package, so Matplotlib is loaded only to draw."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hintsight.report.page import Page, Span

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hintsight.report.figures.canvas import Canvas


@dataclass(frozen=True)
class Drawing:
    """`draw(results, canvas)` fills an empty figure. An animation's `draw` yields once each frame is ready.

    `caption` is plain text with $maths$. After a lead that holds for all panels, "(a) …" opens one panel's
    part. `aspect` is height over width, without titles and legends.
    """

    draw: Callable[[Any, "Figure"], Any]
    name: str
    caption: str
    claims: Sequence[str] = ()
    width: Span = "full"
    aspect: float = 0.36
    animated: bool = False

    def canvas(self, results: Any, page: Page) -> "Canvas":
        """Draws the figure, or an animation's last frame."""
        from hintsight.report.figures.canvas import Canvas

        canvas = Canvas(page)
        with canvas.styled():
            frames = self.draw(results, canvas)
            if self.animated:
                list(frames)
            canvas.finish(self.width, self.aspect)
        return canvas


def figure(name: str, **description: Any) -> Callable[[Callable[[Any, "Figure"], None]], Drawing]:
    """Declares a figure in a study's figures.py. The name must be a literal: planning reads it unimported."""
    return lambda draw: Drawing(draw, name, **description)


def animation(
    name: str, **description: Any
) -> Callable[[Callable[[Any, "Figure"], Iterator[None]]], Drawing]:
    """Declares a GIF for the notebook and the site."""
    return lambda draw: Drawing(draw, name, animated=True, **description)

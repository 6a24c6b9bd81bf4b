"""The page that figures and tables are made for."""

from dataclasses import dataclass
from typing import Literal

Span = Literal["full", "half"]

# In inches: the text's width, and that of one column or of half the text.
VENUES = {"neurips": {"full": 5.5, "half": 2.75}, "icml": {"full": 6.75, "half": 3.25}}


@dataclass(frozen=True)
class Page:
    """`width` is the text's, in inches, in place of the venue's. `style` is a Matplotlib style file."""

    venue: str = "neurips"
    width: float | None = None
    style: str | None = None

    def inches(self, span: Span = "full") -> float:
        usual = VENUES[self.venue]
        if self.width is None:
            return usual[span]
        # Half of a narrow page would be too small to read.
        return self.width if span == "full" else min(self.width, max(self.width / 2, usual["half"]))

    @property
    def has_two_columns(self) -> bool:
        return self.venue == "icml" and self.width is None

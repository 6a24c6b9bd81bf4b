"""What to run for Theorem 4.2."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import ConvexityPower, Count, Job, Margin, Record, StudySettings, Sweep

SIDE_SHARE = 16  # the other experiments are this much shorter than the main one
# At α = 1 the loss is known. Within 1e-6 of it, what the adversary can force is lost in rounding.
Forcing = Annotated[Margin, Field(le=1 - 1e-6)]


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 2**17, "seeds": 8, "evaluations": 150},
        "long": {"horizon": 2**28, "seeds": 128, "evaluations": 20_000},
    }

    horizon: Count = Field(2**21, description="rounds against the alternating adversary")
    exponents: Sweep[ConvexityPower] = Field([2, 2.25, 2.5, 3, 4, 8], description="q of the L_q balls")
    margin: Forcing = Field(0.5, description="α")
    margins: Sweep[Forcing] = Field([0.05, 0.1, 0.25, 0.5, 0.8], description="α, for the dependence on it")
    hint_counts: Sweep[Count] = Field([1, 4, 16, 64], description="|V|, for the dependence on it")
    dimension: Annotated[Count, Field(ge=2, le=1000)] = Field(2, description="d")
    seeds: Count = Field(32, description="runs against the benign adversary")
    evaluations: Count = Field(1200, description="adversaries that each search tries")

    def jobs(self) -> Iterator[Job]:
        game = {"margin": self.margin, "dimension": self.dimension}
        side = game | {"horizon": max(self.horizon // SIDE_SHARE, 1)}
        cost = self.horizon * 3e-7
        # A job costs a process, so the balls share one unless they are long.
        for powers in [[q] for q in self.exponents] if cost > 5 else [self.exponents]:
            yield Job("alternating", game | {"powers": powers, "horizon": self.horizon}, cost * len(powers))
        sweeps = {"margins": self.margins, "hint_counts": self.hint_counts}
        yield Job("variations", side | sweeps | {"seed": self.seed, "seeds": self.seeds}, 5 + 4 * cost)
        searching = {"margin": self.margin, "powers": self.exponents, "seed": self.seed}
        yield Job("search", searching | {"evaluations": self.evaluations}, self.evaluations / 200)

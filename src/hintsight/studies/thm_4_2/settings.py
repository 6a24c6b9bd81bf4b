"""What to run for Theorem 4.2."""

import math
from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import ConvexityPower, Count, Job, Margin, Record, StudySettings, Sweep

SECONDS_A_ROUND = 2e-7
SIDE_SHARE = 16  # the other games are this much shorter than the main ones
# At α = 1 the loss is known. Within 1e-6 of it, what the adversary can force is lost in rounding.
Forcing = Annotated[Margin, Field(le=1 - 1e-6)]


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 2**17, "seeds": 8, "evaluations": 150},
        "long": {"horizon": 2**26, "seeds": 128, "evaluations": 20_000},
    }

    horizon: Count = Field(2**21, description="rounds against the alternating adversary")
    exponents: Sweep[ConvexityPower] = Field([2, 2.25, 2.5, 3, 4, 8], description="q of the L_q balls")
    margin: Forcing = Field(0.5, description="α")
    margins: Sweep[Forcing] = Field([0.05, 0.1, 0.25, 0.5, 0.8], description="α, for the dependence on it")
    hint_counts: Sweep[Count] = Field([1, 4, 16, 64], description="|V|, for the dependence on it")
    dimension: Annotated[Count, Field(ge=2, le=1000)] = Field(2, description="d")
    seeds: Count = Field(32, description="runs against random losses")
    evaluations: Count = Field(1200, description="adversaries that each search tries")

    def jobs(self) -> Iterator[Job]:
        game = {"margin": self.margin, "dimension": self.dimension}
        seconds = self.horizon * SECONDS_A_ROUND * math.sqrt(self.dimension / 2)
        for q in self.exponents:
            yield Job("alternating", game | {"q": q, "horizon": self.horizon}, seconds)
            search = {"q": q, "margin": self.margin, "evaluations": self.evaluations, "seed": self.seed}
            yield Job("searched", search, self.evaluations / 1000)

        side, seconds = game | {"horizon": max(self.horizon // SIDE_SHARE, 1)}, seconds / SIDE_SHARE
        for margin in self.margins:
            yield Job("by_margin", side | {"margin": margin}, seconds)
        for count in self.hint_counts:
            yield Job("by_hint_count", side | {"hint_count": count}, seconds)
        for experiment in ("diagonal", "no_hint", "one_leader", "descent_on_cube"):
            yield Job(experiment, side, seconds)
        yield Job("towards_cube", side, 4 * seconds)
        random = {"horizon": max(self.horizon // SIDE_SHARE // 8, 1), "seed": self.seed, "seeds": self.seeds}
        yield Job("random_losses", game | random, self.seeds * seconds / 2)
        yield Job("hints_not_counted", {}, 0.01)

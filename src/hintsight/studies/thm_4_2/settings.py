"""What to run for Theorem 4.2."""

import math
from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.audit.search_settings import SearchSettings, search_job
from hintsight.study import ConvexityPower, Count, Job, Margin, Record, Sweep

SECONDS_A_ROUND = 1.5e-7
LONG_WORK, OPENING_WORK = 12, 50  # the checker's units for each of the `evaluations`
SIDE_SHARE = 16  # the other games are this much shorter than the main ones
# At α = 1 the loss is known. Within 1e-6 of it, what the adversary can force is lost in rounding.
Forcing = Annotated[Margin, Field(le=1 - 1e-6)]


class Settings(SearchSettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 2**17, "seeds": 8, "evaluations": 150},
        "long": {"horizon": 2**26, "seeds": 128, "evaluations": 15_000},
    }

    horizon: Count = Field(2**21, description="rounds against the alternating adversary")
    exponents: Sweep[ConvexityPower] = Field([2, 2.25, 2.5, 3, 4, 8], description="q of the L_q balls")
    margin: Forcing = Field(0.5, description="α")
    margins: Sweep[Forcing] = Field([0.05, 0.1, 0.25, 0.5, 0.8], description="α, for the dependence on it")
    hint_counts: Sweep[Count] = Field([1, 4, 16, 64], description="|V|, for the dependence on it")
    set: str | None = Field(
        None, description="a set to search on, in place of the balls: l1.5, ellipsoid:2,1"
    )
    seeds: Count = Field(32, description="runs against random losses")
    evaluations: Count = Field(1200, description="the effort of the searches, in short games")

    def searches(self) -> list[Record]:
        """One for each set. The worst ratio comes in the first rounds on the flattest, so these get their own."""
        sets = [self.set] if self.set else [f"l{q:.12g}" for q in self.exponents]
        long = [
            self.search(name, LONG_WORK * self.evaluations) | {"hints": 2, "horizon": 256} for name in sets
        ]
        return [*long, self.search(sets[-1], OPENING_WORK * self.evaluations) | {"hints": 1, "horizon": 2}]

    def jobs(self) -> Iterator[Job]:
        game = {"margin": self.margin, "dimension": self.dimension}
        seconds = self.horizon * SECONDS_A_ROUND * math.sqrt(self.dimension / 2)
        for q in self.exponents:
            yield Job("alternating", game | {"q": q, "horizon": self.horizon}, seconds)
        for search in self.searches():
            yield search_job("searched", search)

        side, seconds = game | {"horizon": max(self.horizon // SIDE_SHARE, 1)}, seconds / SIDE_SHARE
        for q in self.exponents:
            yield Job("staggered", side | {"q": q}, seconds)
        for margin in self.margins:
            yield Job("by_margin", side | {"margin": margin}, seconds)
        for count in self.hint_counts:
            yield Job("by_hint_count", side | {"hint_count": count}, seconds)
        for experiment in ("diagonal", "no_hint", "opposite_hints", "one_leader", "descent_on_cube"):
            yield Job(experiment, side, seconds)
        yield Job("towards_cube", side, 4 * seconds)
        random = {"horizon": max(self.horizon // SIDE_SHARE // 8, 1), "seed": self.seed, "seeds": self.seeds}
        yield Job("random_losses", game | random, self.seeds * seconds / 2)
        yield Job("hints_not_counted", {}, 0.01)

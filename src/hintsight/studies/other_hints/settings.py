"""What to run for the comparisons of Section 1."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Job, Margin, Record, StudySettings, Sweep

SECONDS_A_ROUND = 1e-7
INTEGRATED_SHARE = 256  # Algorithm 1 plays this much shorter games
Fraction = Annotated[Margin, Field(ge=1e-3, le=0.999)]


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {"quick": {"horizon": 2**17}, "long": {"horizon": 2**25}}

    horizon: Count = Field(2**19, description="rounds; Algorithm 1 plays 1/256 of them")
    margins: Sweep[Fraction] = Field(
        [0.1, 0.25, 0.5, 0.8], description="α, the least size of the known coordinate"
    )
    errors: Sweep[Fraction] = Field([0.1, 0.5, 0.9, 0.99], description="σ, the estimate's relative error")

    def jobs(self) -> Iterator[Job]:
        long, short = {"horizon": self.horizon}, {"horizon": max(self.horizon // INTEGRATED_SHARE, 1)}
        seconds = self.horizon * SECONDS_A_ROUND
        for margin in self.margins:
            yield Job("coordinate_leaders", long | {"margin": margin}, 2 * seconds)
            yield Job("coordinate_ewoo", short | {"margin": margin}, 8 * seconds)
        for error in self.errors:
            yield Job("estimate_margins", {"error": error, "seed": self.seed}, 0.02)
            yield Job("estimate_leader", long | {"error": error}, seconds)
            yield Job("estimate_ewoo", short | {"error": error}, 4 * seconds)
            yield Job("optimistic", long | {"error": error}, 2 * seconds)
        # Each control plays where its bound is smallest.
        yield Job("coordinate_ignored", long | {"margin": self.margins[-1]}, seconds)
        for experiment in ("estimate_ignored", "not_optimistic"):
            yield Job(experiment, long | {"error": self.errors[0]}, seconds)

        yield Job("optimistic_searched", {"error": self.errors[-1], "seed": self.seed}, 0.2)
        for experiment in ("descent", "leader"):
            yield Job(experiment, long, seconds)
        yield Job("descent_searched", {"seed": self.seed}, 0.2)
        yield Job("fair_signs", long, 0.01)
        yield Job("fair_signs_played", {}, 0.1)

"""What to run for Lemma 4.1 and the net of hints."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Job, Margin, Real, Record, StudySettings, Sweep


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"seeds": 4, "evaluations": 100, "horizon": 2**17},
        "long": {"horizon": 2**25, "seeds": 128, "evaluations": 20_000},
    }

    horizon: Count = Field(2**18, description="rounds against the net; the lemma's games have 1/64 of them")
    exponents: Sweep[Annotated[Real, Field(gt=1, le=1000)]] = Field(
        [1.5, 2, 3, 8], description="p of the L_p balls"
    )
    margin: Annotated[Margin, Field(ge=1e-4, lt=1)] = Field(
        0.5, description="α; below 1e-4 the size of the net can overflow"
    )
    dimensions: Sweep[Annotated[Count, Field(ge=2, le=50)]] = Field(
        [2, 3, 4, 6, 8, 10], description="d, for the net"
    )
    seeds: Count = Field(32, description="runs of each random sequence")
    evaluations: Count = Field(1200, description="adversaries that each search tries")

    def jobs(self) -> Iterator[Job]:
        shared = {"margin": self.margin, "seed": self.seed}
        short = {"powers": self.exponents, "horizon": max(self.horizon // 64, 1)}
        sizes = {"seeds": self.seeds, "evaluations": self.evaluations}
        yield Job("leader", shared | short | sizes, self.evaluations / 400 + self.seeds * self.horizon * 1e-7)
        yield Job(
            "net", shared | {"dimensions": self.dimensions, "horizon": self.horizon}, self.horizon * 3e-6
        )

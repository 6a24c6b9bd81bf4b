"""What to run for the second conjecture and for wrong hints."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import ConvexityPower, Count, Job, Margin, Record, StudySettings, Sweep


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 2**17, "seeds": 4, "evaluations": 100, "dimensions": [2, 10]},
        "long": {"horizon": 2**24, "seeds": 128, "evaluations": 20_000},
    }

    horizon: Count = Field(2**18, description="rounds; Algorithm 1 and random runs play 1/128 of them")
    margin: Annotated[Margin, Field(ge=1e-3, lt=1)] = Field(0.5, description="α")
    exponents: Sweep[ConvexityPower] = Field([2, 2.5, 4], description="q of the L_q balls")
    dimensions: Sweep[Annotated[Count, Field(ge=2, le=1000)]] = Field([2, 10, 50], description="d")
    pairs_per_wrong_hint: Sweep[Count] = Field([2, 8, 32], description="one hint in twice this many is wrong")
    seeds: Count = Field(32, description="runs against random hints")
    evaluations: Count = Field(1200, description="adversaries that each search tries")

    def jobs(self) -> Iterator[Job]:
        game = {"margin": self.margin, "horizon": self.horizon}
        sweeps = {"powers": self.exponents, "dimensions": self.dimensions}
        random = {"seed": self.seed, "seeds": self.seeds, "evaluations": self.evaluations}
        yield Job("any_hints", game | sweeps | random, self.horizon * 2e-5 + self.evaluations / 500)
        yield Job("wrong_hints", game | {"spacings": self.pairs_per_wrong_hint}, self.horizon * 1e-5)

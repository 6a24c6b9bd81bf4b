"""What to run for Theorem 3.3."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Job, Real, Record, StudySettings, Sweep

SECONDS_A_ROUND = 1e-4
# At α = 1 the loss is known, and no adversary forces any regret.
Margin = Annotated[Real, Field(ge=1e-4, lt=1)]


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {
            "horizon": 2**11,
            "margins": [0.25, 0.5],
            "dimensions": [5, 10],
            "sampled_dimensions": [5],
            "exponents": [1.5, 2],
            "seeds": 4,
            "evaluations": 24,
        },
        "long": {"horizon": 2**24, "seeds": 128, "evaluations": 10_000},
    }

    horizon: Annotated[Count, Field(le=10**8)] = Field(2**17, description="rounds on the disc at `margin`")
    margin: Margin = Field(0.5, description="α")
    margins: Sweep[Margin] = Field([0.1, 0.25, 0.5, 0.8], description="α, for the dependence on it")
    dimensions: Sweep[Annotated[Count, Field(ge=3, le=200)]] = Field(
        [3, 5, 10, 20, 50], description="d, for the dependence on it"
    )
    sampled_dimensions: Sweep[Annotated[Count, Field(ge=4, le=20)]] = Field(
        [10, 20], description="d at which the sampler is checked"
    )
    exponents: Sweep[Annotated[Real, Field(ge=1.05, le=2)]] = Field(
        [1.125, 1.25, 1.5, 2], description="p of the L_p balls, for the dependence on C = (p-1)/8"
    )
    seeds: Count = Field(32, description="runs against the benign adversary")
    evaluations: Count = Field(360, description="adversaries that each search tries")

    def _share(self, divisor: int) -> int:
        return max(self.horizon // divisor, 1)

    def jobs(self) -> Iterator[Job]:
        # A slope needs about 1/α² rounds to settle, so small margins get longer games.
        others = [
            [other, self._share(2 if other < 0.2 else 8)] for other in self.margins if other != self.margin
        ]
        groups = (
            [[[self.margin, self.horizon]], others]
            if self.horizon > 2**13
            else [[[self.margin, self.horizon], *others]]
        )
        for games in filter(None, groups):
            yield Job("forced", {"games": games}, 2 * SECONDS_A_ROUND * sum(rounds for _, rounds in games))
        game = {"margin": self.margin, "seed": self.seed}
        # Random hints are all distinct, so these games keep their history, and stay short in every preset.
        short = game | {"horizon": min(self._share(16), 1024)}
        yield Job(
            "variations",
            short
            | {"seeds": self.seeds, "dimensions": self.sampled_dimensions, "baseline_horizon": self.horizon},
            short["horizon"] * 2e-4 * (self.seeds + 40),
        )
        sweeps = {"margins": self.margins, "dimensions": self.dimensions, "powers": self.exponents}
        unit = min(self._share(256), 4096)
        yield Job("factors", sweeps | {"margin": self.margin, "unit": unit}, unit / 20)
        searching = {"evaluations": self.evaluations, "horizon": min(self._share(8), 4096)}
        yield Job("search", game | searching, self.evaluations / 30)

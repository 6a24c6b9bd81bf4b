"""What to run for Theorem 3.3."""

import math
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

from pydantic import Field

from hintsight.study import Count, Job, Real, Record, StudySettings, Sweep

SECONDS_A_ROUND = 1.2e-4
ROUNDS_A_JOB = 150_000
# At α = 1 the loss is known, and no adversary forces any regret.
Margin = Annotated[Real, Field(ge=1e-4, lt=1)]


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {
            "horizon": 2**11,
            "margins": [0.25, 0.5],
            "dimensions": [3, 10],
            "sampled_dimensions": [5],
            "exponents": [1.5, 2],
            "elongations": [1, 2],
            "seeds": 4,
            "evaluations": 24,
        },
        "long": {"horizon": 10**7, "seeds": 128, "evaluations": 10_000},
    }

    horizon: Annotated[Count, Field(le=10**8)] = Field(10**5, description="rounds on the disc at `margin`")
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
    elongations: Sweep[Annotated[Real, Field(ge=1, le=20)]] = Field(
        [1, 2, 4], description="R/r of the ellipses, for the dependence on R²/r"
    )
    seeds: Count = Field(32, description="runs against the benign adversary")
    evaluations: Count = Field(240, description="adversaries that each search tries")

    def _share(self, divisor: int) -> int:
        """That share of the horizon, rounded up to a power of two so that fits end with the game."""
        return min(max(2 ** (self.horizon - 1).bit_length() // divisor, 1), self.horizon)

    def _forced(self) -> Iterator[list[Any]]:
        yield from ([name, self.margin, self.horizon] for name in ("mirror", "fixed hint"))
        for other in self.margins:
            if other != self.margin:
                yield ["mirror", other, max(self._share(8), min(self.horizon, 4096))]
                # Under one hint the slope settles slowly, so small margins get longer games.
                yield ["fixed hint", other, self._share(2 ** max(round(math.log2(16 * other)), 1))]

    def jobs(self) -> Iterator[Job]:
        # A job costs a process, so short games share one.
        groups: list[list[list[Any]]] = []
        for forced in self._forced():
            if not groups or sum(rounds for *_, rounds in (*groups[-1], forced)) > ROUNDS_A_JOB:
                groups.append([])
            groups[-1].append(forced)
        for games in groups:
            yield Job("forced", {"games": games}, SECONDS_A_ROUND * sum(rounds for *_, rounds in games))

        game = {"margin": self.margin, "seed": self.seed}
        # Random hints are all distinct, so these games keep their history, and stay short in every preset.
        short = min(self._share(32), 512)
        sizes = {"horizon": short, "baseline_horizon": self.horizon, "seeds": self.seeds}
        cost = short * SECONDS_A_ROUND * (2 * self.seeds + 80)
        yield Job("variations", game | sizes | {"dimensions": self.sampled_dimensions}, cost)
        sweeps = {name: getattr(self, name) for name in ("margins", "dimensions", "exponents", "elongations")}
        unit = min(self._share(256), 4096)
        yield Job("factors", sweeps | {"margin": self.margin, "unit": unit}, unit / 30)
        searching = {"evaluations": self.evaluations, "horizon": self.horizon}
        yield Job("search", game | searching, self.evaluations / 12 + SECONDS_A_ROUND * self.horizon)

"""What to run for Theorem 3.3."""

import math
from collections.abc import Callable
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Real, Record, Sweep
from hintsight.toolkit.search_settings import WORK_OF_TEN_ROUNDS, SearchSettings

LONGEST_SHORT_GAME = 512  # new hints are all kept, so games that have them stay short in every preset
# At α = 1 the loss is known, and no adversary forces any regret.
Margin = Annotated[Real, Field(ge=1e-4, lt=1)]


class Settings(SearchSettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {
            "horizon": 2**11,
            "margins": [0.25, 0.5],
            "dimensions": [3, 10],
            "sampled_dimensions": [5],
            "exponents": [1.5, 2],
            "elongations": [1, 2],
            "seeds": 4,
            "evaluations": 48,
        },
        "long": {"horizon": 2**21, "seeds": 64, "evaluations": 1200},
    }
    largest_p: ClassVar[float] = 2

    horizon: Annotated[Count, Field(le=10**8)] = Field(10**5, description="rounds on the disc at `margin`")
    margin: Margin = Field(0.5, description="α")
    set: str = Field("l2", description="the set that the checker searches on: l2, l1.5, ellipsoid:2,1")
    dimension: Annotated[Count, Field(ge=2, le=20)] = Field(2, description="d of that set")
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
    seeds: Count = Field(32, description="runs against random losses")
    evaluations: Count = Field(240, description="the search's effort, in games of ten rounds")

    @property
    def search(self) -> Record:
        return self.search_on(
            self.set, WORK_OF_TEN_ROUNDS * self.evaluations, horizon=min(self.short_horizon, 256)
        )

    @property
    def short_horizon(self) -> int:
        return min(self._share(32), LONGEST_SHORT_GAME)

    @property
    def example_horizon(self) -> int:
        return min(self.horizon, 1024)

    @property
    def mirror_games(self) -> list[Record]:
        return self._by_margin(lambda _: max(self._share(8), min(self.horizon, 4096)))

    @property
    def fixed_hint_games(self) -> list[Record]:
        """Under one hint the slope settles slowly, so small margins get longer games."""
        return self._by_margin(lambda margin: self._share(2 ** max(round(math.log2(16 * margin)), 1)))

    @property
    def unit(self) -> int:
        """Games that are slower to settle are longer, in multiples of this, so that all are equally far along."""
        return min(self._share(256), 4096)

    @property
    def dimension_games(self) -> list[Record]:
        return [
            {"dimension": d, "horizon": self.unit * max(4, 2 ** (d // 4).bit_length())}
            for d in self.dimensions
        ]

    def _by_margin(self, rounds: Callable[[float], int]) -> list[Record]:
        return [
            {"margin": margin, "horizon": self.horizon if margin == self.margin else rounds(margin)}
            for margin in sorted({self.margin, *self.margins})
        ]

    def _share(self, divisor: int) -> int:
        """That share of the horizon, rounded up to a power of two so that fits end with the game."""
        return min(max(2 ** (self.horizon - 1).bit_length() // divisor, 1), self.horizon)

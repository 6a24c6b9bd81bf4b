"""What to run for Theorem 3.3."""

import math
from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.audit.search_settings import SearchSettings, search_job
from hintsight.study import Count, Job, Real, Record, Sweep

SECONDS_A_ROUND = 6e-5
WORK_OF_TEN_ROUNDS = 600  # in the checker's units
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

    def main_search(self) -> Record:
        return self.search(self.set, WORK_OF_TEN_ROUNDS * self.evaluations) | {
            "horizon": min(self._short(), 256)
        }

    def jobs(self) -> Iterator[Job]:
        yield from self._forcing()
        yield from self._factors()

        search = search_job("searched", self.main_search())
        yield search
        where = {name: search.parameters[name] for name in ("action_set", "dimension", "alpha")}
        yield Job("geometry", where, 0.01, search.sources)
        yield Job("printed_modulus", {}, 0.4)

        game = {"margin": self.margin, "horizon": self._short(), "seed": self.seed}
        seconds = self._short() * SECONDS_A_ROUND
        yield Job("other_sets", {"margin": self.margin, "horizon": self._short()}, 10 * seconds)
        yield Job("random_losses", game | {"seeds": self.seeds}, 2 * self.seeds * seconds)
        for dimension in self.sampled_dimensions:
            yield Job("sampled", game | {"dimension": dimension}, 80 * seconds)
        for experiment in ("naive_on_mirror", "descent_on_mirror"):
            yield Job(experiment, {"margin": self.margin, "horizon": self.horizon}, self.horizon * 2e-7)
        yield Job("naive_on_example", {"horizon": self.horizon}, self.horizon * 2e-7)
        yield Job("learning_on_example", {"horizon": min(self.horizon, 1024)}, 0.1)

    def _forcing(self) -> Iterator[Job]:
        def game(experiment: str, margin: float, rounds: int) -> Job:
            rounds = self.horizon if margin == self.margin else rounds
            return Job(experiment, {"margin": margin, "horizon": rounds}, SECONDS_A_ROUND * rounds)

        for margin in sorted({self.margin, *self.margins}):
            yield game("mirror", margin, max(self._share(8), min(self.horizon, 4096)))
            # Under one hint the slope settles slowly, so small margins get longer games.
            yield game("fixed_hint", margin, self._share(2 ** max(round(math.log2(16 * margin)), 1)))
        yield game("narrow_mirror", self.margin, self.horizon)

    def _factors(self) -> Iterator[Job]:
        """Games that are slower to settle are longer, in multiples of `unit`, so that all are equally far along."""
        unit = min(self._share(256), 4096)
        for dimension in self.dimensions:
            horizon = unit * max(4, 2 ** (dimension // 4).bit_length())
            game = {"dimension": dimension, "margin": self.margin, "horizon": horizon}
            yield Job("by_dimension", game, 5 * SECONDS_A_ROUND * horizon)
            yield Job("best_by_dimension", game, 1e-6 * horizon)
        game = {"margin": self.margin, "unit": unit}
        for margin in self.margins:
            yield Job("best_by_margin", game | {"margin": margin}, unit / 2000)
        for p in self.exponents:
            yield Job("by_curvature", game | {"p": p}, SECONDS_A_ROUND * unit / (p - 1) ** 2)
            yield Job("best_by_curvature", game | {"p": p}, unit / 2000)
        for ratio in self.elongations:
            yield Job("by_elongation", game | {"ratio": ratio}, SECONDS_A_ROUND * unit * ratio**2)
            yield Job("best_by_elongation", game | {"ratio": ratio}, unit / 2000)

    def _short(self) -> int:
        return min(self._share(32), LONGEST_SHORT_GAME)

    def _share(self, divisor: int) -> int:
        """That share of the horizon, rounded up to a power of two so that fits end with the game."""
        return min(max(2 ** (self.horizon - 1).bit_length() // divisor, 1), self.horizon)

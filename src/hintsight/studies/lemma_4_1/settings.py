"""What to run for Lemma 4.1 and the net of hints."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.audit.search_settings import SearchSettings, search_job
from hintsight.study import Count, Job, Margin, Real, Record, Sweep

WORK_A_GAME = 12  # in the checker's units
SIDE_SEARCH_SHARE = 4  # the searches against the corollaries and the net get this much less
SHORT_SHARE = 64


class Settings(SearchSettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"seeds": 4, "evaluations": 100, "horizon": 2**17},
        "long": {"horizon": 2**24, "seeds": 64, "evaluations": 20_000},
    }

    horizon: Count = Field(2**18, description="rounds against the net; the lemma's games have 1/64 of them")
    exponents: Sweep[Annotated[Real, Field(gt=1, le=1000)]] = Field(
        [1.5, 2, 3, 8], description="p of the L_p balls"
    )
    set: str | None = Field(None, description="a set to search on, in place of the balls: l4, ellipsoid:2,1")
    margin: Annotated[Margin, Field(ge=1e-4, lt=1)] = Field(
        0.5, description="α; below 1e-4 the size of the net can overflow"
    )
    dimension: Annotated[Count, Field(ge=2, le=50)] = Field(
        2, description="d, for the lemma and the searches"
    )
    dimensions: Sweep[Annotated[Count, Field(ge=2, le=50)]] = Field(
        [2, 3, 4, 6, 8, 10], description="d, for the size of the net"
    )
    seeds: Count = Field(32, description="runs of each random sequence")
    evaluations: Count = Field(1200, description="short games that each search against the lemma may play")

    def searches(self, share: int = 1) -> list[Record]:
        sets = [self.set] if self.set else [f"l{p:.12g}" for p in self.exponents]
        return [self.search(name, WORK_A_GAME * self.evaluations // share) for name in sets]

    def net_search(self) -> Record:
        return self.search(self.set or "l2", WORK_A_GAME * self.evaluations // SIDE_SEARCH_SHARE)

    def jobs(self) -> Iterator[Job]:
        short = max(self.horizon // SHORT_SHARE, 1)
        for p in self.exponents:
            game, runs = (
                {"p": p, "dimension": self.dimension, "horizon": short},
                {"seed": self.seed, "seeds": self.seeds},
            )
            seconds = short * self.dimension * 4e-7
            yield Job("alternating", game | {"margin": self.margin}, seconds)
            yield Job("uneven_norms", game | {"margin": self.margin} | runs, 2 * self.seeds * seconds)
            yield Job("partial_sums", game | runs, self.seeds * seconds)

        seconds = self.evaluations / 2000
        for search in self.searches():
            yield search_job("searched", search, seconds)
        for search in self.searches(SIDE_SEARCH_SHARE):
            yield search_job("searched_with_margin", search, seconds / SIDE_SEARCH_SHARE)
        yield Job("naive", {"seed": self.seed}, 0.05)
        yield Job("printed_modulus", {"seed": self.seed}, 0.05)

        net = {"margin": self.margin, "horizon": self.horizon}
        yield Job("touring", net, self.horizon * 1e-6)
        yield Job("without_net", net, 0.1)
        yield Job("every_cell", net | {"horizon": max(self.horizon // 16, 1)}, self.horizon * 2e-7)
        yield search_job("searched_with_net", self.net_search(), seconds / SIDE_SEARCH_SHARE)
        yield Job("net_sizes", {"margin": self.margin, "dimensions": self.dimensions, "seed": self.seed}, 0.2)

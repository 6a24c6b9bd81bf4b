"""What to run for Lemma 4.1 and the net of hints."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.audit.search_settings import SearchSettings, search_job
from hintsight.study import Count, Job, Margin, Real, Record, Sweep

LONG_WORK, OPENING_WORK, SIDE_WORK = 8, 50, 3  # the checker's units for each of the `evaluations`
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
    evaluations: Count = Field(1200, description="the effort of the searches, in short games")

    def searches(self) -> list[Record]:
        """One for each set. The worst ratio comes in the first rounds on the flattest, so these get their own."""
        long = [self._search(name, LONG_WORK) for name in self._sets()]
        return [*long, self._search(self._sets()[-1], OPENING_WORK, horizon=8)]

    def net_search(self) -> Record:
        return self._search(self.set or "l2", SIDE_WORK)

    def _sets(self) -> list[str]:
        return [self.set] if self.set else [f"l{p:.12g}" for p in self.exponents]

    def _search(self, name: str, work: int, horizon: int = 128) -> Record:
        return self.search(name, work * self.evaluations) | {"horizon": horizon}

    def jobs(self) -> Iterator[Job]:
        short = max(self.horizon // SHORT_SHARE, 1)
        for p in self.exponents:
            game, runs = (
                {"p": p, "dimension": self.dimension, "horizon": short},
                {"seed": self.seed, "seeds": self.seeds},
            )
            seconds = short * self.dimension * 2e-7
            yield Job("alternating", game | {"margin": self.margin}, seconds)
            yield Job("uneven_norms", game | {"margin": self.margin} | runs, 2 * self.seeds * seconds)
            yield Job("partial_sums", game | runs, self.seeds * seconds)

        for search in self.searches():
            yield search_job("searched", search)
        for name in self._sets():
            yield search_job("searched_with_margin", self._search(name, SIDE_WORK))
        yield Job("naive", {"seed": self.seed}, 0.05)
        yield Job("printed_modulus", {"seed": self.seed}, 0.05)

        net = {"margin": self.margin, "horizon": self.horizon}
        yield Job("touring", net, self.horizon * 1e-6)
        # For a small α the net's bound is so large that even linear regret takes very long to pass it.
        for margin in sorted({self.margin, max(self.margin, 0.5)}):
            yield Job("without_net", net | {"margin": margin}, 0.1)
        yield Job("every_cell", net | {"horizon": max(self.horizon // 16, 1)}, self.horizon * 2e-7)
        yield search_job("searched_with_net", self.net_search())
        yield Job("net_sizes", {"margin": self.margin, "dimensions": self.dimensions, "seed": self.seed}, 0.2)

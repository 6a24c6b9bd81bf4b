"""What to run for Hedge's relatives."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Job, Real, Record, StudySettings, Sweep


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 2**10, "seeds": 2, "norms": [2], "dimensions": [1, 3, 6]},
        "long": {"horizon": 100 * 2**13, "seeds": 128, "cover_horizon": 2**16},
    }

    horizon: Annotated[Count, Field(le=2**21)] = Field(2**13, description="rounds; side games are shorter")
    seeds: Count = Field(32, description="runs against each benign adversary")
    norms: Sweep[Annotated[Real, Field(ge=1.01, le=2)]] = Field(
        [1.25, 1.5, 2], description="p of dual averaging's regularisers, beside the entropy"
    )
    dimensions: Sweep[Annotated[Count, Field(le=12)]] = Field(
        [1, 2, 3, 4, 6, 8, 10], description="n, for comparing the continuum with a cover"
    )
    cover_horizon: Annotated[Count, Field(ge=2**10, le=2**16)] = Field(
        2**14, description="rounds of that comparison, whose regrets come from formulas"
    )

    def jobs(self) -> Iterator[Job]:
        game = {"horizon": self.horizon, "seed": self.seed, "seeds": self.seeds}
        benign = self.horizon * self.seeds * 3e-6
        yield Job("convex", game, self.horizon * 1e-4 + benign)
        yield Job("exp_concave", game, 1 + self.horizon * 1e-3 + benign)
        comparison = {"dimensions": self.dimensions, "cover_horizon": self.cover_horizon}
        yield Job("covers", comparison | {"horizon": self.horizon, "seed": self.seed}, 2)
        # A job costs a process, so the regularisers share one unless they are long. The entropy is p = 1.
        cost, every = self.horizon * 1e-4 + benign / 3, [1.0, *self.norms]
        for norms in [[p] for p in every] if cost > 5 else [every]:
            yield Job("regularisers", game | {"norms": norms}, 2 + cost * len(norms))

"""What to run for Hedge's relatives."""

import math
from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Job, Real, Record, StudySettings, Sweep

ENTROPY = 1.0  # the p that stands for it
LONGEST_ON_COVER = 1024  # the cost grows as T^(1 + n/2)
LONGEST_SEARCHED = 256
TEN_CELLS: Record = {"cells": 10, "rounds": 10_000}  # the game that breaks the poster's bound


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {
            "horizon": 2**10,
            "seeds": 2,
            "norms": [2],
            "dimensions": [1, 3, 6],
            "cover_horizon": 2**12,
        },
        "long": {"horizon": 2**17, "cover_horizon": 2**16},
    }

    horizon: Annotated[Count, Field(le=2**21)] = Field(2**13, description="rounds; side games are shorter")
    seeds: Count = Field(32, description="runs against each kind of random losses")
    norms: Sweep[Annotated[Real, Field(ge=1.01, le=2)]] = Field(
        [1.25, 1.5, 2], description="p of dual averaging's regularisers, beside the entropy"
    )
    dimensions: Sweep[Annotated[Count, Field(le=12)]] = Field(
        [1, 2, 3, 4, 6, 8, 10], description="n, for comparing the continuum with a cover"
    )
    cover_horizon: Annotated[Count, Field(ge=2**10, le=2**16)] = Field(
        2**14, description="rounds of that comparison"
    )

    def jobs(self) -> Iterator[Job]:
        game, seconds = {"horizon": self.horizon}, 1 + 5e-5 * self.horizon
        side = {"horizon": math.ceil(self.horizon / 8)}
        short = {"horizon": math.ceil(self.horizon / 32), "seed": self.seed, "seeds": self.seeds}
        random_seconds = 1 + 4e-6 * self.horizon * self.seeds
        search = {"horizon": min(self.horizon, LONGEST_SEARCHED), "seed": self.seed}
        yield Job("descent_searched", search)
        yield Job("zigzag", game, seconds)
        yield Job("two_valleys", game, seconds)
        yield Job("random_convex", short, random_seconds)

        yield from (Job("markets", game | {"dimension": n}, 1 + 3e-4 * n * self.horizon) for n in (1, 2))
        yield Job("slow_portfolio", game, 2 * seconds)
        yield Job("gradient_portfolios", game, 6 * seconds)
        yield Job("pull_to_the_rim", side, seconds)
        yield Job("random_markets", short, random_seconds)

        built = {"horizon": min(self.horizon, LONGEST_ON_COVER)}
        compared = {"dimensions": self.dimensions, "horizon": self.cover_horizon}
        yield Job("fixed_slope_on_cells", TEN_CELLS)
        yield Job("covers", built | {"seed": self.seed}, 2)
        yield Job("cover_searched", search)
        yield Job("coarse_cover", built)
        yield Job("cover_on_quadratics", compared | {"seed": self.seed}, 1 + 3e-4 * self.cover_horizon)
        yield Job("cover_on_funnel", compared)
        yield Job("cover_shortcuts", {"horizon": min(self.horizon, 256), "seed": self.seed})

        norms = {"norms": [ENTROPY, *self.norms]}
        yield Job("updates", norms, 3)
        yield Job("wrong_update", {})
        for p in norms["norms"]:
            yield Job("forced_regularisers", game | {"p": p, "side_horizon": side["horizon"]}, 2 + seconds)
            yield Job("other_regularised_games", short | {"p": p}, random_seconds)
        yield Job("regularisers_searched", norms | search)
        yield Job("unregularised", game)
        yield Job("smoothness", norms | {"seed": self.seed})
        yield Job("smoothness_in_wrong_norm", {"seed": self.seed})
        yield Job("against_densities", norms | built)
        yield Job("against_densities_at_twice_the_rate", built)
        yield Job("narrow_densities", {"seed": self.seed})
        yield Job("isolated_point", {})

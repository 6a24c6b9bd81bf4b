"""What to run for the full paper's numerical example."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Job, Record, StudySettings

PUBLISHED_HORIZON = 10_000
SHORTEST = 20  # the last tenth must hold two rounds to have a slope
ROUNDS_A_JOB = 10**6
# The game that breaks equation (10) at α = 0.
RISING_RATES = {"scale": 0.005, "decay": 0.0, "share": 1e-200, "rounds": 150_000}


class Settings(StudySettings):
    # The published numbers belong to one horizon, so the long preset adds only seeds and runs.
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"seeds": 7, "runs": 10},
        "long": {"seeds": 1000, "runs": 2500},
    }

    horizon: Annotated[Count, Field(le=ROUNDS_A_JOB)] = Field(PUBLISHED_HORIZON, description="rounds")
    seeds: Count = Field(32, description="sequences of losses for Table 2")
    runs: Annotated[Count, Field(ge=10, le=10_000)] = Field(
        500, description="runs of sampled actions for Figure 3"
    )

    def jobs(self) -> Iterator[Job]:
        horizon = max(self.horizon, SHORTEST)
        game, share = {"horizon": horizon, "seed": self.seed}, ROUNDS_A_JOB // horizon
        for first in range(0, self.seeds, share):
            sequences = list(range(first, min(first + share, self.seeds)))
            yield Job("slopes", game | {"sequences": sequences}, 3 + 3e-5 * horizon * len(sequences))
        yield Job(
            "illustrations",
            game | {"runs": self.runs, "rising_rates": RISING_RATES},
            3 + 1e-6 * horizon * (100 + self.runs),
        )

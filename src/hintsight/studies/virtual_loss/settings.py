"""What to run for the virtual losses."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Job, Margin, Record, StudySettings, Sweep

RUNS_A_JOB = 2
Playable = Annotated[Margin, Field(ge=1e-4)]


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 2**10, "margins": [0.25, 1], "seeds": 1},
        "long": {"horizon": 204_800, "seeds": 32},
    }

    horizon: Annotated[Count, Field(le=500_000)] = Field(
        2**11, description="rounds against the forcing adversaries; each round gets its own convex program"
    )
    margin: Annotated[Playable, Field(lt=1)] = Field(0.5, description="α of the games that are followed")
    margins: Sweep[Playable] = Field(
        [0.1, 0.25, 0.5, 1], description="α for Lemma 3.1 and the doubling trick"
    )
    seeds: Count = Field(2, description="runs against random losses, on each set")

    def jobs(self) -> Iterator[Job]:
        game = {"margin": self.margin, "margins": self.margins, "seed": self.seed}
        for first in range(0, self.seeds, RUNS_A_JOB):
            runs = list(range(self.seeds))[first : first + RUNS_A_JOB]
            seconds = 1 + self.horizon * (len(runs) + 3 * (first == 0)) / 2000
            yield Job("games", game | {"horizon": self.horizon, "runs": runs}, seconds)
        yield Job("shapes", game)

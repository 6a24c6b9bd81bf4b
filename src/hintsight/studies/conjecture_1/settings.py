"""What to run for the first conjecture."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.studies.thm_5_1.settings import ExactHorizon, played_horizon, seconds
from hintsight.study import Job, Margin, Real, Record, StudySettings, Sweep


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 2**12, "exponents": [3, 4]},
        "long": {"horizon": 2**17},
    }

    horizon: ExactHorizon = Field(2**15, description="longest game whose exact value is computed")
    exponents: Sweep[Annotated[Real, Field(gt=2, le=1000)]] = Field(
        [2.5, 3, 4, 8], description="q of the balls"
    )
    margin: Annotated[Margin, Field(ge=0.1, le=0.99)] = Field(0.5, description="α")

    def jobs(self) -> Iterator[Job]:
        game, cost = {"margin": self.margin, "horizon": self.horizon}, seconds(self.horizon) / 4
        learner = {"played": played_horizon(self.horizon), "seed": self.seed}
        # A job costs a process, so the balls share one unless they are long.
        for powers in [[q] for q in self.exponents] if cost > 5 else [self.exponents]:
            yield Job("balls", game | learner | {"powers": powers}, cost * len(powers))
        yield Job("nearly_cube", game, cost / 2)

"""What to run for Theorem 5.1."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.audit.horizons import ExactHorizon, contest_seconds, played_horizon, value_seconds
from hintsight.study import Count, Job, Margin, Record, StudySettings

CUBE_HORIZON = 16  # with four losses the states grow as T⁴


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 2**12, "seeds": 8, "polytopes": 24},
        "long": {"horizon": 2**17, "seeds": 128, "polytopes": 2000},
    }

    horizon: ExactHorizon = Field(2**15, description="longest game whose exact value is computed")
    margin: Annotated[Margin, Field(le=0.7)] = Field(0.5, description="α; from 1/√2 up the game is trivial")
    seeds: Count = Field(32, description="runs against fair signs")
    polytopes: Count = Field(240, description="random polytopes, each with its own losses")

    def jobs(self) -> Iterator[Job]:
        long, short = {"horizon": self.horizon}, {"horizon": played_horizon(self.horizon)}
        margin, cost = {"margin": self.margin}, value_seconds(self.horizon)
        yield Job("experts", long, cost)
        yield Job("tilted", margin | long, cost)
        yield Job("disc", margin | long, cost)
        yield Job("narrow", short)
        yield Job("forcing_draws", margin | long)
        yield Job("mixtures", margin | short)
        random = {"seed": self.seed, "seeds": self.seeds}
        yield Job("learners", margin | short | random, contest_seconds(short["horizon"]))
        yield Job("random_polytopes", {"count": self.polytopes, "seed": self.seed}, 2 + self.polytopes / 50)
        yield Job("cubes", {"horizon": min(self.horizon, CUBE_HORIZON)})
        yield Job("segments", long)

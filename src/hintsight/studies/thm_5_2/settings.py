"""What to run for Theorem 5.2."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.audit.horizons import ExactHorizon, contest_seconds, played_horizon, value_seconds
from hintsight.study import Count, Job, Margin, Real, Record, StudySettings

LONGEST_BAYES_HORIZON = 2**14  # each of its states costs twenty times a value's


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 2**12, "seeds": 8},
        "long": {"horizon": 2**17, "seeds": 128},
    }

    horizon: ExactHorizon = Field(2**15, description="longest game whose exact value is computed")
    margin: Annotated[Margin, Field(ge=0.02, le=0.999)] = Field(0.5, description="α")
    prior_shape: Annotated[Real, Field(ge=2, le=100)] = Field(4, description="a of the Beta(a, a) prior")
    seeds: Count = Field(32, description="runs against fair signs")

    def jobs(self) -> Iterator[Job]:
        game, played = {"margin": self.margin, "horizon": self.horizon}, played_horizon(self.horizon)
        yield Job("two_rays", game, value_seconds(self.horizon))
        yield Job("one_ray", game | {"horizon": played})
        yield Job("fair_signs", game)
        bayes = min(self.horizon, LONGEST_BAYES_HORIZON)
        yield Job(
            "hidden_bias", game | {"horizon": bayes, "prior_shape": self.prior_shape}, 1 + 2e-8 * bayes**2
        )
        random = {"horizon": played, "seed": self.seed, "seeds": self.seeds}
        yield Job("learners", game | random, 2 * contest_seconds(played))

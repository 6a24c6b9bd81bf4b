"""What to run for the Hedge paper's open questions."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Job, Record, StudySettings, Sweep

LONGEST_ON_HORN = 1600  # Hedge has no closed form to play by there
Runs = Annotated[Count, Field(ge=4)]  # fewer cannot estimate their own error


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {
            "horizon": 1600,
            "seeds": 8,
            "bandit_horizon": 1600,
            "bandit_seeds": 4,
            "dimensions": [1, 3, 10],
        },
        "long": {"horizon": 102_400, "bandit_horizon": 25_600, "bandit_seeds": 48},
    }

    horizon: Annotated[Count, Field(le=2**21)] = Field(
        6400, description="rounds of the perturbed leader's games"
    )
    bandit_horizon: Annotated[Count, Field(le=2**17)] = Field(3200, description="rounds with bandit feedback")
    dimensions: Sweep[Annotated[Count, Field(le=12)]] = Field(
        [1, 2, 3, 4, 6, 8, 10], description="n, for the lower bound and the cost of sampling"
    )
    seeds: Runs = Field(16, description="runs of the perturbed leader")
    bandit_seeds: Runs = Field(6, description="runs with bandit feedback")

    def jobs(self) -> Iterator[Job]:
        game, runs = {"horizon": self.horizon}, {"seed": self.seed, "seeds": self.seeds}
        yield Job("fair_signs", game | {"dimensions": self.dimensions})
        yield Job("all_signs", {})
        yield Job("steady_signs", game)

        seconds = 1 + 1e-5 * self.horizon * self.seeds
        yield Job("leader_in_funnel", game | runs, seconds)
        yield Job("leader_on_horn", game | runs, seconds)
        yield Job("leader_on_line", game | runs, seconds)
        yield Job("leader_on_slope", game)
        yield Job("leader_searched", {"horizon": min(self.horizon, 1024), "seed": self.seed})
        yield Job("unperturbed", game)
        yield Job("hedge_in_funnel", game)

        yield Job("hedge_on_horn", game)
        yield Job("hedge_on_box", game)
        yield Job("horn_games", {"horizon": min(self.horizon, LONGEST_ON_HORN)})

        bandit = {"horizon": self.bandit_horizon, "seed": self.seed, "seeds": self.bandit_seeds}
        seconds = 1 + self.bandit_seeds * self.bandit_horizon * (5e-5 + 1e-8 * self.bandit_horizon)
        yield Job("bandit_on_slope", bandit, 2 * seconds)
        yield Job("bandit_on_valleys", bandit, seconds)
        yield Job("bandit_searched", {"horizon": min(self.bandit_horizon, 256), "seed": self.seed}, 2)
        yield Job("bandit_unweighted", bandit | {"horizon": min(self.bandit_horizon, 1600), "seeds": 4})

        yield Job("draws", {"dimensions": self.dimensions, "seed": self.seed})
        yield Job("draws_on_s_shape", {"seed": self.seed})

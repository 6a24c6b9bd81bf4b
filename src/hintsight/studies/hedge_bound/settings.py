"""What to run for Hedge's bounds."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Job, Record, StudySettings, Sweep

LONGEST = 102_400_000  # memory does not grow with the horizon, but such a game takes minutes
LONGEST_CONTROL = 1_024_000  # checking the proof's steps holds every round of several games
EVALUATED_HORIZON = 10**12
ROUNDS_A_JOB = 10**7


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 6400, "seeds": 4, "dimensions": [1, 2]},
        "long": {"horizon": 10_240_000, "seeds": 128, "dimensions": [1, 2, 3, 5, 10, 20]},
    }

    horizon: Annotated[Count, Field(le=LONGEST)] = Field(102_400, description="rounds of the longest game")
    dimensions: Sweep[Annotated[Count, Field(le=30)]] = Field(
        [1, 2, 3, 5, 10], description="n of the cubes; 2 is always run"
    )
    seeds: Count = Field(32, description="runs against the benign adversary")

    def jobs(self) -> Iterator[Job]:
        cost, far = self.horizon * 1e-5, {"evaluated_horizon": EVALUATED_HORIZON}
        game = {"horizon": self.horizon, "seed": self.seed}
        games = [["cube", n, "tuned"] for n in sorted({2, *self.dimensions})]
        games += [["cube", 2, "anytime"], ["L shape", 2, "tuned"], ["L shape", 2, "anytime"]]
        share = max(ROUNDS_A_JOB // (5 * self.horizon), 1)
        for some in (games[first : first + share] for first in range(0, len(games), share)):
            yield Job("forced", far | {"horizon": self.horizon, "games": some}, 2 + len(some) * cost)
        shorter = min(self.horizon, LONGEST_CONTROL)
        yield Job("short_games", game | {"horizon": shorter}, 2 + 5e-5 * shorter)
        longest = min(10 * self.horizon, LONGEST)
        yield Job("table_rate", far | {"horizon": longest}, 2 + 4e-6 * longest)
        share = max(ROUNDS_A_JOB // self.horizon, 1)
        for first in range(0, self.seeds, share):
            runs = list(range(first, min(first + share, self.seeds)))
            yield Job("benign", game | {"runs": runs}, 1 + len(runs) * cost / 4)

"""What to run for the virtual losses and the doubling trick."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.audit.search_settings import SearchSettings, search_job
from hintsight.study import Count, Job, Margin, Record, Sweep

SECONDS_A_ROUND = 1e-4
WORK_OF_TEN_ROUNDS = 600  # in the checker's units
Playable = Annotated[Margin, Field(ge=1e-4)]


class Settings(SearchSettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 2**10, "margins": [0.25, 1], "seeds": 1, "evaluations": 48},
        "long": {"horizon": 2**15, "seeds": 8, "evaluations": 1000},
    }
    largest_p: ClassVar[float] = 2

    horizon: Annotated[Count, Field(le=500_000)] = Field(
        2**11, description="rounds against the forcing adversaries; each round gets its own convex program"
    )
    margin: Annotated[Playable, Field(lt=1)] = Field(
        0.5, description="α of the games that are followed, and of the search"
    )
    margins: Sweep[Playable] = Field(
        [0.1, 0.25, 0.5, 1], description="α for Lemma 3.1 and the doubling trick"
    )
    set: str = Field(
        "l2", description="the set on which the checker attacks the doubling trick: l1.5, ellipsoid:2,1"
    )
    dimension: Annotated[Count, Field(ge=2, le=20)] = Field(2, description="d of that set")
    seeds: Count = Field(2, description="runs against random losses, on each set")
    evaluations: Count = Field(120, description="the search's effort, in games of ten rounds")

    def doubling_search(self) -> Record:
        return self.search(self.set, WORK_OF_TEN_ROUNDS * self.evaluations)

    def jobs(self) -> Iterator[Job]:
        game, seconds = {"margin": self.margin, "horizon": self.horizon}, SECONDS_A_ROUND * self.horizon
        yield Job("mirror_path", game, 2 * seconds)
        yield Job("fixed_hint_path", game, 2 * seconds)
        for run in range(self.seeds):
            random = {"seed": self.seed, "run": run}
            yield Job("random_path", game | random, 0.1)
            yield Job("greedy_paths", game | random, 2 * seconds)
        # For a small α this control would need far more rounds to fail.
        control = {"margin": max(self.margin, 0.5), "horizon": max(self.horizon // 4, 1)}
        yield Job("overconfident", control, seconds)
        yield Job("unpushed", game | {"horizon": min(self.horizon, 64)}, 0.05)

        for margin in self.margins:
            yield Job("doubling", game | {"margin": margin}, seconds)
        yield Job("staircase", game | {"margin": self.margins[0]}, seconds)
        yield search_job("doubling_searched", self.doubling_search())
        yield Job("hasty_doubling", {}, 0.1)

        pairs = {"margin": self.margin, "seed": self.seed}
        yield Job("true_parameters", {"margins": self.margins}, 0.4)
        for experiment in ("midpoints", "printed_midpoints", "curvatures", "cube"):
            yield Job(experiment, pairs, 0.1)
        yield Job("constructions", {"margin": self.margin}, 0.01)
        yield Job("portraits", {"margin": self.margin}, 0.2)

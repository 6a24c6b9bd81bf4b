"""What to run for the virtual losses and the doubling trick."""

from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Margin, Record, Sweep
from hintsight.toolkit.search_settings import WORK_OF_TEN_ROUNDS, SearchSettings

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

    @property
    def search(self) -> Record:
        return self.search_on(self.set, WORK_OF_TEN_ROUNDS * self.evaluations)

    @property
    def runs(self) -> list[int]:
        return list(range(self.seeds))

    @property
    def least_margin(self) -> float:
        return self.margins[0]

    @property
    def overconfident_game(self) -> Record:
        """For a small α this control would need far more rounds to fail."""
        return {"margin": max(self.margin, 0.5), "horizon": max(self.horizon // 4, 1)}

    @property
    def unpushed_horizon(self) -> int:
        return min(self.horizon, 64)

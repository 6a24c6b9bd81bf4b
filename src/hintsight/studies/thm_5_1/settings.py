"""What to run for Theorem 5.1."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Job, Margin, Record, StudySettings

# Exact values take quadratic time.
ExactHorizon = Annotated[Count, Field(le=200_000)]


def played_horizon(horizon: int) -> int:
    """A learner's exact worst case plays a round where a value takes a few multiplications."""
    return max(horizon // 16, 1)


def seconds(horizon: int) -> float:
    """The rough cost of a few curves of values, and of the learners' games beside them."""
    return 3 + 1e-4 * horizon + 6e-9 * horizon**2


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 2**12, "seeds": 8, "polytopes": 24},
        "long": {"horizon": 2**17, "seeds": 128, "polytopes": 5000},
    }

    horizon: ExactHorizon = Field(2**15, description="longest game whose exact value is computed")
    margin: Annotated[Margin, Field(le=0.7)] = Field(0.5, description="α; from 1/√2 up the game is trivial")
    seeds: Count = Field(32, description="runs against the benign adversary")
    polytopes: Count = Field(240, description="random polytopes, each with its own losses")

    def jobs(self) -> Iterator[Job]:
        game = {"margin": self.margin, "horizon": self.horizon, "played": played_horizon(self.horizon)}
        yield Job("examples", game | {"seed": self.seed, "seeds": self.seeds}, seconds(self.horizon))
        yield Job("random_polytopes", {"count": self.polytopes, "seed": self.seed}, 2 + self.polytopes / 50)

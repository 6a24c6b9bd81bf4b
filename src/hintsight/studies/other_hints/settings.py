"""What to run for the comparisons of Section 1."""

from typing import Annotated, ClassVar

from pydantic import Field

from hintsight.study import Count, Margin, Record, StudySettings, Sweep

Share = Annotated[Margin, Field(ge=1e-3, le=0.999)]


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {"quick": {"horizon": 2**17}, "long": {"horizon": 2**25}}

    horizon: Count = Field(2**19, description="rounds; Algorithm 1 plays 1/256 of them")
    margins: Sweep[Share] = Field(
        [0.1, 0.25, 0.5, 0.8], description="α, the least size of the known coordinate"
    )
    errors: Sweep[Share] = Field([0.1, 0.5, 0.9, 0.99], description="σ, the estimate's relative error")

    @property
    def short_horizon(self) -> int:
        return max(self.horizon // 256, 1)

    @property
    def largest_margin(self) -> float:
        return self.margins[-1]

    @property
    def least_error(self) -> float:
        return self.errors[0]

    @property
    def largest_error(self) -> float:
        return self.errors[-1]

"""Which theorem files to check, and in which game."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, ClassVar

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from hintsight.study import Count, Job, Margin, Record, StudySettings, Sweep
from hintsight.toolkit.file_settings import PythonFileName
from hintsight.user.parameters import split, sweep

SECONDS_PER_ROUND = 5e-5  # of a plain NumPy learner


class Game(BaseModel):
    """The keys of a check. One that is left out is taken from the file's ASSUME, or else is as in `hintsight check`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    set: str | None = Field(None, description="the action set, as hintsight check takes it")
    dimension: Count | Sweep[Count] | None = Field(None, description="d, or a list")
    losses: str | None = Field(None, description="where the losses lie: a ball such as l2, or unit")
    bandit: bool | None = Field(None, description="whether the learner sees only its own arm's loss")
    margin: Margin | Sweep[Margin] | None = Field(None, description="α, or a list")
    horizon: Annotated[Count, Field(le=1_000_000)] | None = Field(
        None, description="rounds of the longest game"
    )
    hints: Count | None = Field(None, description="the most distinct hints, if there is a limit")
    wrong_hints: bool | None = Field(None, description="whether hints may miss the margin")
    up_to_constant: bool | None = Field(None, description="whether the bound is an O(·)")
    budget: Count | None = Field(None, description="rounds to spend on a search")


class Theorem(Game):
    """A file, and those keys in which its game differs from the study's."""

    margin: Margin | Sweep[Margin] | None = Field(None, validation_alias=AliasChoices("margin", "alpha"))
    file: PythonFileName


def _file_alone(given: Any) -> Any:
    return {"file": given} if isinstance(given, str) else given


class Settings(StudySettings, Game):
    presets: ClassVar[dict[str, Record]] = {"long": {"budget": 6_000_000}}

    theorems: dict[Annotated[str, BeforeValidator(str)], Annotated[Theorem, BeforeValidator(_file_alone)]] = (
        Field({}, description="your own theorems, as id: path of a Python file")
    )

    def claim_ids(self) -> list[str]:
        return list(self.theorems)

    def game(self, name: str) -> Record:
        """The options of `check` for one theorem."""
        shared = self.model_dump(exclude={"theorems"}, exclude_none=True)
        return self.theorems[name].model_dump(exclude={"file"}, exclude_none=True) | {"shared": shared}

    @property
    def searches(self) -> list[Record]:
        return [
            {"name": name, "file": one.file, "game": self.game(name)} for name, one in self.theorems.items()
        ]

    def jobs(self) -> Iterator[Job]:
        """Adds the user's file that each job depends on, and a search's cost."""
        for job in super().jobs():
            path, parameters = split(job.parameters["file"])
            seconds = job.seconds
            if job.experiment == "searched":
                game = job.parameters["game"]["shared"] | job.parameters["game"]
                rounds = game.get("budget", 1000 * game.get("horizon", 1000))
                seconds += SECONDS_PER_ROUND * rounds * len(sweep(parameters | game))
            yield replace(job, seconds=seconds, sources=(path,))

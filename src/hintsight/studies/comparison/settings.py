"""Who meets which adversaries in the comparison."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from hintsight.study import Count, Job, Margin, Real, Record, StudySettings, Sweep
from hintsight.user.learner_file import source_files

RANDOM_SHARE = 8  # each random run is this much shorter than the other games
LONGEST_NAME = 40
BuiltIn = Literal[
    "hint", "hint-doubling", "hint-set", "hint-net", "ftl", "ogd", "optimistic", "naive", "surrogate", "surrogate-ftl"
]  # fmt: skip
INTEGRATING = {"hint", "hint-doubling"}
PYTHON_SECONDS, INTEGRATING_SECONDS = 5e-5, 3e-4  # a round


def _name(name: str) -> str:
    if name in get_args(BuiltIn):
        raise ValueError("a built-in learner has this name")
    if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
        raise ValueError(f"a learner's name must be one line of 1 to {LONGEST_NAME} characters")
    return name


def _python_file(path: str) -> str:
    """Planning hashes the file's syntax tree, and never runs it."""
    try:
        source_files(path)
    except OSError as error:
        raise ValueError(f"cannot read the file ({error.strerror})") from error
    except SyntaxError as error:
        raise ValueError(f"not Python: {error}") from error
    return path


Name = Annotated[str, BeforeValidator(str), AfterValidator(_name)]


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 256, "seeds": 8},
        "long": {"horizon": 204_800, "seeds": 128},
    }

    learners: dict[Name, Annotated[str, AfterValidator(_python_file)]] = Field(
        {}, description="your own learners, as name: path of a Python file"
    )
    built_in: Sweep[BuiltIn] = Field(["hint", "ftl", "ogd", "naive"], description="the other learners")
    reference: BuiltIn = Field("hint-set", description="the learner from which differences are taken")
    exponent: Annotated[Real, Field(ge=1, le=1000)] = Field(2, description="p of the L_p ball")
    dimension: Annotated[Count, Field(ge=2, le=1000)] = Field(2, description="d")
    margin: Margin = Field(0.5, description="α")
    horizon: Count = Field(2048, description=f"rounds; a random run has 1/{RANDOM_SHARE} of them")
    seeds: Count = Field(32, description="runs against the random adversary")

    @model_validator(mode="after")
    def _algorithm_one_can_play(self) -> Self:
        if INTEGRATING & set(self.rivals) and not (1 < self.exponent <= 2 and self.dimension <= 20):
            raise ValueError(
                "Algorithm 1 needs 1 < exponent ≤ 2 and dimension ≤ 20: take hint out of built_in"
            )
        return self

    @property
    def rivals(self) -> list[str]:
        """The built-in learners, the reference first."""
        return list(dict.fromkeys([self.reference, *self.built_in]))

    def jobs(self) -> Iterator[Job]:
        random_horizon = max(self.horizon // RANDOM_SHARE, 1)
        shared = {"exponent", "dimension", "margin", "horizon", "seed", "seeds"}
        games = self.model_dump(include=shared) | {"random_horizon": random_horizon}
        rounds = 3 * self.horizon + self.seeds * random_horizon
        # A job costs a process, so the built-in learners share one unless they are slow.
        slow = rounds * INTEGRATING_SECONDS > 15
        for names in [[name] for name in self.rivals] if slow else [self.rivals]:
            seconds = 2 + rounds * INTEGRATING_SECONDS * len(INTEGRATING & set(names))
            yield Job("built_in", {"names": names} | games, seconds)
        for name, path in self.learners.items():
            sources = tuple(map(str, source_files(path)))
            yield Job("own", {"name": name, "path": path} | games, 2 + rounds * PYTHON_SECONDS, sources)

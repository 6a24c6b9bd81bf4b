"""The settings that say where the checker tries to break a bound of the hint paper."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, ClassVar, Self

from pydantic import Field, field_validator, model_validator

from hintsight.study import Count, Job, Margin, Record, StudySettings

POSITIVE = r"(?=[0.]*[1-9])\d*\.?\d+(e-?\d+)?"
BALL = re.compile(r"l_?(?P<p>\d+(\.\d+)?)", re.IGNORECASE)
ELLIPSOID = re.compile(r"ellipsoid:(?P<shape>.+)", re.IGNORECASE)
SEMI_AXES = re.compile(rf"{POSITIVE}(, *{POSITIVE})*")
PLANE = 2
WORK_OF_TEN_ROUNDS = 600  # of Algorithm 1, in the checker's units
SECONDS_A_UNIT = 2e-5  # of the checker's budget


class SearchSettings(StudySettings):
    """A subclass says how flat a ball its theorem covers, and what the keys mean for it."""

    largest_p: ClassVar[float] = 1000

    set: str | None = None
    dimension: Annotated[Count, Field(ge=2, le=1000)] = Field(PLANE, description="d")
    margin: Margin = 0.5

    @field_validator("set", mode="before")
    @classmethod
    def _is_curved(cls, name: object) -> object:
        shape = _ellipsoid_shape(str(name))
        if name is None or 1 < (ball_power(str(name)) or 0) <= cls.largest_p:
            return name
        if SEMI_AXES.fullmatch(shape) or Path(shape).is_file():
            return name
        raise ValueError(
            f"the theorem needs a curved set: an L_p ball with 1 < p ≤ {cls.largest_p:g}, such as l1.5, or "
            "an ellipsoid, as ellipsoid:2,1 with its semi-axes or ellipsoid:FILE with its matrix"
        )

    @model_validator(mode="after")
    def _fits_the_dimension(self) -> Self:
        shape = _ellipsoid_shape(self.set)
        if SEMI_AXES.fullmatch(shape) and self.dimension not in (PLANE, shape.count(",") + 1):
            raise ValueError(f"dimension is {self.dimension}, but {self.set} has another number of semi-axes")
        return self

    @property
    def search_dimension(self) -> int | None:
        """An ellipsoid has its own dimension, unless another is asked for."""
        return None if _ellipsoid_shape(self.set) and self.dimension == PLANE else self.dimension

    def sets_or_balls(self, exponents: list[float]) -> list[str]:
        return [self.set] if self.set else [f"l{p:.12g}" for p in exponents]

    def search_on(self, action_set: str, budget: int, **options: int) -> Record:
        """The checker's arguments for one set."""
        game = {"action_set": action_set, "dimension": self.search_dimension, "alpha": self.margin}
        return game | {"budget": budget, "seed": self.seed} | options

    def jobs(self) -> Iterator[Job]:
        """Adds each search's cost, and the file of an ellipsoid's matrix to the jobs that depend on it."""
        for job in super().jobs():
            shape = _ellipsoid_shape(job.parameters.get("action_set"))
            searching = job.parameters.get("budget", 0) * SECONDS_A_UNIT * math.sqrt(self.dimension / PLANE)
            files = (shape,) if shape and not SEMI_AXES.fullmatch(shape) else ()
            yield replace(job, seconds=job.seconds + searching, sources=files)


def ball_power(name: str) -> float | None:
    """p, if this names an L_p ball."""
    ball = BALL.fullmatch(name)
    return float(ball["p"]) if ball else None


def _ellipsoid_shape(name: str | None) -> str:
    ellipsoid = ELLIPSOID.fullmatch(name or "")
    return ellipsoid["shape"] if ellipsoid else ""

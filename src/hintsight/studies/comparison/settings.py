"""Who meets which adversaries in the comparison."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from hintsight.hints.registry import BUILT_IN
from hintsight.study import Count, Job, Margin, Real, Record, StudySettings, Sweep
from hintsight.toolkit.file_settings import FileName
from hintsight.user.classes import refuse_unknown
from hintsight.user.parameters import label, split, sweep

RANDOM_SHARE = 8  # each random run is this much shorter than the other games
LONGEST_NAME = 40
HEADINGS = {"alternating", "mirror", "greedy", "random", "wrong hints", "learner", "low", "high"}
COMPILED_SECONDS, PYTHON_SECONDS, INTEGRATING_SECONDS = 1e-6, 5e-5, 1.5e-4  # a round
ADVERSARY_SECONDS = 1e-3  # a round of a user's adversary, at worst
ROW_BYTES = 16  # of a file of rounds, at least


def _built_in(given: str) -> str:
    name, parameters = split(given)
    names = [name for name, entry in BUILT_IN.items() if not entry.special_purpose]
    if name not in names:
        raise ValueError(f"the learners for these games are {', '.join(names)}")
    refuse_unknown(name, parameters, list(BUILT_IN[name].parameters))
    return given


def _single(given: str) -> str:
    name, parameters = split(given)
    first, *others = sweep(parameters)
    if others:
        raise ValueError("give each parameter one value here")
    return label(name, first)


def _learner_name(name: str) -> str:
    if split(name)[0] in BUILT_IN and not BUILT_IN[split(name)[0]].special_purpose:
        raise ValueError("a built-in learner has this name")
    if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
        raise ValueError(f"a learner's name must be one line of 1 to {LONGEST_NAME} characters")
    return name


def _adversary_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w .-]{0,19}", name):
        raise ValueError("this name heads a column, so it must be 1 to 20 letters, digits, spaces or . _ -")
    return name


def _named(files: Any) -> Any:
    return {"recorded": files} if isinstance(files, str) else files


BuiltIn = Annotated[str, AfterValidator(_built_in)]
LearnerName = Annotated[str, BeforeValidator(str), AfterValidator(_learner_name)]
AdversaryName = Annotated[str, BeforeValidator(str), AfterValidator(_adversary_name)]


class Settings(StudySettings):
    presets: ClassVar[dict[str, Record]] = {
        "quick": {"horizon": 256, "seeds": 8},
        "long": {"horizon": 102_400, "seeds": 64},
    }

    learners: dict[LearnerName, FileName] = Field(
        {}, description="your own learners, as name: path of a Python file"
    )
    built_in: Sweep[BuiltIn] = Field(["hint", "ftl", "ogd", "naive"], description="the other learners")
    reference: Annotated[BuiltIn, AfterValidator(_single)] = Field(
        "hint-set", description="the learner from which differences are taken"
    )
    adversaries: dict[AdversaryName, Annotated[FileName, AfterValidator(_single)]] = Field(
        {}, description="your own adversaries, as name: path of a Python file"
    )
    rounds: Annotated[dict[AdversaryName, FileName], BeforeValidator(_named)] = Field(
        {}, description="a file of rounds, or several as name: path"
    )
    wrong_hints: Annotated[Real, Field(ge=0, le=1)] = Field(
        0, description="adds a random adversary that reverses this share of the hints"
    )
    exponent: Annotated[Real, Field(ge=1, le=1000)] = Field(2, description="p of the L_p ball")
    dimension: Annotated[Count, Field(ge=2, le=1000)] = Field(2, description="d")
    margin: Margin = Field(0.5, description="α")
    horizon: Count = Field(2048, description=f"rounds; a random run has 1/{RANDOM_SHARE} of them")
    seeds: Count = Field(32, description="runs against the random adversary")

    @model_validator(mode="after")
    def _all_can_play(self) -> Self:
        integrating = any(BUILT_IN[split(name)[0]].integrates for name in self.rivals)
        if integrating and not (1 < self.exponent <= 2 and self.dimension <= 20):
            raise ValueError(
                "Algorithm 1 needs 1 < exponent ≤ 2 and dimension ≤ 20: take hint out of built_in"
            )
        if len(self.own) < len(self.learners):
            raise ValueError("two learners have one name")
        taken = set(HEADINGS)
        for name in [*self.adversaries, *self.rounds]:
            if name.lower() in taken:
                raise ValueError(f"the tables already have a column {name}: choose another name")
            taken.add(name.lower())
        return self

    @property
    def rivals(self) -> list[str]:
        """The built-in learners, the reference first, with one entry for each value of a swept parameter."""
        given = map(split, [self.reference, *self.built_in])
        return list(dict.fromkeys(label(name, choice) for name, lists in given for choice in sweep(lists)))

    @property
    def own(self) -> dict[str, str]:
        """The user's learners likewise. A name gains the value of each swept parameter."""
        entries = {}
        for name, given in self.learners.items():
            path, parameters = split(given)
            for choice in sweep(parameters):
                swept = {key: value for key, value in choice.items() if isinstance(parameters[key], list)}
                entries[label(name, swept)] = label(path, choice)
        return entries

    @property
    def entrants(self) -> list[Record]:
        learners = {name: name for name in self.rivals} | self.own
        return [{"name": name, "learner": learner} for name, learner in learners.items()]

    @property
    def arena(self) -> Record:
        shared = self.model_dump(include={"exponent", "dimension", "margin", "horizon", "seed", "seeds"})
        return shared | {"random_horizon": max(self.horizon // RANDOM_SHARE, 1)}

    @property
    def wrong_shares(self) -> list[float]:
        return [self.wrong_hints] if self.wrong_hints else []

    @property
    def against_adversaries(self) -> list[Record]:
        return self._against(self.adversaries)

    @property
    def against_rounds(self) -> list[Record]:
        return self._against(self.rounds)

    def _against(self, files: dict[str, str]) -> list[Record]:
        return [who | {"adversary": name, "source": files[name]} for who in self.entrants for name in files]

    def jobs(self) -> Iterator[Job]:
        """Adds the user's files that each job depends on, and its cost."""
        for job in super().jobs():
            learner, files = split(job.parameters["learner"])[0], []
            rounds = 3 * self.horizon + self.seeds * self.horizon // RANDOM_SHARE
            if job.parameters["name"] in self.own:
                seconds, files = PYTHON_SECONDS, [learner]
            else:
                seconds = INTEGRATING_SECONDS if BUILT_IN[learner].integrates else COMPILED_SECONDS
            if source := job.parameters.get("source"):
                files.append(split(source)[0])
            if job.experiment == "own_adversary":
                seconds += ADVERSARY_SECONDS
            if job.experiment == "recorded_rounds":
                rounds = Path(files[-1]).stat().st_size // ROW_BYTES
            yield replace(job, seconds=job.seconds + seconds * rounds, sources=tuple(files))

"""What a study is made of: validated settings, experiments and their jobs, and the results that these return."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any, ClassVar, TypeVar, get_origin, get_type_hints

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from hintsight.declarations import Declaration, declarations
from hintsight.declarations import experiment as experiment

Record = dict[str, Any]
Item = TypeVar("Item")


def _number(value: Any) -> Any:
    """YAML reads 1e5 as text and yes as true, and the command line gives list items as text."""
    if isinstance(value, bool):
        raise ValueError("expected a number")
    return float(value) if isinstance(value, str) and not value.isdecimal() else value


Real = Annotated[float, BeforeValidator(_number), Field(allow_inf_nan=False)]
Whole = Annotated[int, BeforeValidator(_number), Field(ge=0)]
Count = Annotated[Whole, Field(ge=1)]
ExactHorizon = Annotated[Count, Field(le=200_000)]  # exact values take quadratic time
Margin = Annotated[Real, Field(gt=0, le=1)]
ConvexityPower = Annotated[Real, Field(ge=2, le=1000)]
# A sorted list without repeats, for which one value may stand.
Sweep = Annotated[
    list[Item],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    Field(min_length=1),
    AfterValidator(lambda values: sorted(set(values))),
]


@dataclass(frozen=True)
class Job:
    """One call of the study's function `experiment`.

    `seconds` is a rough cost, which orders the jobs and sets a cluster's time limit. `sources` are the user's
    files that the result depends on. What those import or open is found without being listed.
    """

    experiment: str
    parameters: Record
    seconds: float = 1.0
    sources: tuple[str, ...] = ()

    @property
    def minutes_allowed(self) -> int:
        """Four times its cost, and time to start and compile."""
        return 5 + round(self.seconds / 15)


class StudySettings(BaseModel):
    """A study's parameters. Each preset overrides some of the defaults."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True)
    presets: ClassVar[dict[str, Record]] = {}

    seed: Whole = 0

    def jobs(self) -> Iterator[Job]:
        """The jobs that the study's experiments declare. A study may adjust them, or list its own."""
        for name, declared in experiments_of(self).items():
            for parameters in declared.calls(self):
                yield Job(name, parameters, declared.seconds(parameters))

    def claim_ids(self) -> list[str]:
        """Of claims that the settings bring in. The study's claims.py makes them, in `configured_claims`."""
        return []


def experiments_of(settings: StudySettings) -> dict[str, Declaration]:
    """The experiments that are declared in the files beside these settings."""
    return declarations(Path(inspect.getfile(type(settings))).parent)


class Result(SimpleNamespace):
    """What an experiment found, in named fields, such as `Result(margin=0.5, curve=curve)`.

    A field is a number, text, an array, a dataclass, another result, or a list of these. It may also be a function,
    which is not stored, for a replay to call.
    """


class StudyResults:
    """`results.name` is what the experiment `name` returned. Each is fetched when it is first read.

    If the experiment has a job for each item of a setting, or yields, it is a list of all that its jobs gave. A study
    that lists its own jobs says which are lists in a subclass: `name: list[Answer]`, or `name: Answer`.
    """

    def __init__(self, settings: Any, fetch: Callable[[Job], Any]) -> None:
        self.settings, self._fetch = settings, fetch
        self._jobs, self._declared = list(settings.jobs()), experiments_of(settings)
        self._fetched: dict[str, list[tuple[Job, Any]]] = {}
        self.used: set[str] = set()

    def __getattr__(self, experiment: str) -> Any:
        annotations = get_type_hints(type(self))
        if experiment not in (known := annotations | self._declared):
            others = f"only {', '.join(known)}" if known else "nor any other: declare it with @experiment"
            raise AttributeError(f"there is no experiment {experiment}, {others}")
        values = [value for _, value in self.by_job(experiment)]
        results = [result for value in values for result in listed(value)]
        if experiment in annotations:
            is_list = get_origin(annotations[experiment]) is list
        else:
            is_list = self._declared[experiment].is_sweep(self.settings) or isinstance(values[0], list)
        if not is_list and len(results) != 1:
            raise TypeError(f"{experiment} is declared as one result, but its jobs gave {len(results)}")
        return results if is_list else results[0]

    def by_job(self, experiment: str) -> list[tuple[Job, Any]]:
        """Each job of the experiment, with what it returned."""
        self.used.add(experiment)
        if experiment not in self._fetched:
            jobs = (job for job in self._jobs if job.experiment == experiment)
            self._fetched[experiment] = [(job, self._fetch(job)) for job in jobs]
        return self._fetched[experiment]


def listed(value: Any) -> list[Any]:
    """The results of a job, which returns one or a list."""
    return value if isinstance(value, list) else [value]

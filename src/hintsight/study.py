"""What a study is made of: validated settings, jobs, and the typed results that these return."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar, get_origin, get_type_hints

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter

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
    """One call of the function `experiment` in the study's experiments.py.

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
        return iter(())

    def claim_ids(self) -> list[str]:
        """Of claims that the settings bring in. The study's claims.py makes them, in `configured_claims`."""
        return []


Settings = TypeVar("Settings", bound=StudySettings)


class StudyResults(Generic[Settings]):
    """A study's results.py subclasses this, with one annotation for each experiment.

    `name: Result` is the one result of the experiment `name`, and `name: list[Result]` is all that its jobs
    return or yield, in order. A result is a dataclass of numbers, text, arrays and other such dataclasses.
    Each is fetched when it is first read.
    """

    def __init__(self, settings: Settings, fetch: Callable[[Job], list[Record]]) -> None:
        self.settings, self._fetch = settings, fetch
        self._typed: dict[str, Any] = {}
        self.used: set[str] = set()

    if not TYPE_CHECKING:  # so that mypy catches a mistyped name

        def __getattr__(self, experiment: str) -> Any:
            declared = get_type_hints(type(self))
            if experiment not in declared:
                raise AttributeError(f"there is no experiment {experiment}, only {', '.join(declared)}")
            self.used.add(experiment)
            if experiment not in self._typed:
                self._typed[experiment] = self._read(experiment, declared[experiment])
            return self._typed[experiment]

    def _read(self, experiment: str, declared: Any) -> Any:
        jobs = (job for job in self.settings.jobs() if job.experiment == experiment)
        records = [record for job in jobs for record in self._fetch(job)]
        if get_origin(declared) is list:
            return _adapter(declared).validate_python(records)
        if len(records) != 1:
            raise TypeError(f"{experiment} is declared as one result, but its jobs gave {len(records)}")
        return _adapter(list[declared]).validate_python(records)[0]


@cache
def _adapter(results: Any) -> TypeAdapter[Any]:
    return TypeAdapter(results, config=ConfigDict(arbitrary_types_allowed=True))

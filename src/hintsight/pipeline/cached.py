"""A study's results, as its jobs left them."""

from hintsight import catalogue
from hintsight.pipeline import store
from hintsight.study import Record, Results


def load_results(study: str, settings: Record, data: list[str]) -> Results:
    """`data` has a file for each job, in the jobs' order."""
    parsed = catalogue.settings_class(study).model_validate(settings)
    jobs = list(parsed.jobs())
    return Results(parsed, lambda job: store.load(data[jobs.index(job)])["records"])

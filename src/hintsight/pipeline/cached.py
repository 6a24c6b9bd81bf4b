"""A study's results, as its jobs left them."""

from hintsight.pipeline import catalogue, store
from hintsight.study import Record, StudyResults


def load_results(study: str, settings: Record, data: list[str]) -> StudyResults:
    """`data` has a file for each job, in the jobs' order."""
    parsed = catalogue.settings_class(study).model_validate(settings)
    jobs = list(parsed.jobs())
    return catalogue.results_class(study)(parsed, lambda job: store.load(data[jobs.index(job)])["records"])

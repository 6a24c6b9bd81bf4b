"""The step that runs one job of a study."""

from pathlib import Path

from hintsight.pipeline import catalogue, store
from hintsight.study import Job, Record


def run(study: str, experiment: str, parameters: Record, provenance: Record, output: str) -> None:
    records = catalogue.run_job(study, Job(experiment, parameters))
    store.save(Path(output), {"experiment": experiment, "parameters": parameters} | provenance, records)

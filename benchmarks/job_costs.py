"""Holds each job of a finished run to the time and memory that its rule asks a cluster for.

./run python benchmarks/job_costs.py [PRESET]
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hintsight.pipeline.config import configured
from hintsight.pipeline.layout import Layout
from hintsight.pipeline.provenance import Study
from hintsight.pipeline.workers import ANALYSIS_MINUTES, JOB_MEGABYTES
from hintsight.user.terminal import aligned

DEAREST = 15


@dataclass(frozen=True)
class Cost:
    job: str
    seconds: float
    megabytes: int  # the peak of its worker, which may have run other jobs before
    estimate: float | None  # Job.seconds
    minutes_allowed: int

    @property
    def fits(self) -> bool:
        return self.seconds <= 60 * self.minutes_allowed and self.megabytes <= JOB_MEGABYTES


def costs(preset: str) -> Iterator[Cost]:
    config, layout = configured({"preset": preset}), Layout(preset)

    def logged(job: str, estimate: float | None = None, minutes: int = ANALYSIS_MINUTES) -> Cost:
        log = Path(layout.results, "logs", f"{job}.log")
        used = log.exists() and re.search(
            r"^Used (\S+) s and (\d+) MB$", log.read_text("latin-1"), re.MULTILINE
        )
        if not used:
            sys.exit(f"{job} has not finished: run snakemake --cores all --config preset={preset}")
        return Cost(job, float(used[1]), int(used[2]), estimate, minutes)

    for name, settings in config.studies.items():
        for job, simulation in Study(name, settings, layout).simulations.items():
            yield logged(f"simulate/{name}/{job}", simulation.job.seconds, simulation.job.minutes_allowed)
    for rule, names in {
        "judge": config.studies,
        "draw": config.figures,
        "animate": config.animations,
    }.items():
        yield from (logged(f"{rule}/{name}") for name in names)


def main(preset: str = "default") -> bool:
    found = sorted(costs(preset), key=lambda cost: (cost.fits, -cost.seconds))
    over = sum(not cost.fits for cost in found)
    rows = [["Job", "Used, s", "Estimate, s", "Allowed, s", "Used, MB", "Fits"]]
    for cost in found[: max(DEAREST, over)]:
        estimate = "" if cost.estimate is None else f"{cost.estimate:.1f}"
        numbers = (cost.seconds, estimate, 60 * cost.minutes_allowed, cost.megabytes)
        rows.append([cost.job, *map(str, numbers), "yes" if cost.fits else "NO"])
    print(aligned(rows))
    print(
        f"\n{len(found)} jobs used {sum(cost.seconds for cost in found):.0f} s, and at most "
        f"{max(cost.megabytes for cost in found)} of {JOB_MEGABYTES} MB. {over} do not fit."
    )
    return not over


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))

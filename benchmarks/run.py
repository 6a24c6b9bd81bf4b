"""Times every feature beside its baseline: `./run python benchmarks/run.py [TOPIC ...]`."""

import importlib
import os
import sys
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in a Snakemake job, and before NumPy is imported

from harness import Case


def figure(rate: float, unit: str) -> str:
    if unit == "runs":
        return f"{1 / rate:.3g} s"
    return f"{float(f'{rate:.3g}'):,.10g} {unit}/s"


def row(case: Case) -> str:
    ours, beside, speed_up = case.ours.rate(), "", ""
    if case.baseline:
        theirs = case.baseline.rate()
        beside = f"{case.baseline.name}: {figure(theirs, case.unit)}"
        speed_up = f"{float(f'{ours / theirs:.3g}'):,.10g}×"
        if case.target:
            speed_up += f" (target {case.target:g}×{'' if ours / theirs >= case.target else ', missed'})"
    return f"| {case.ours.name} | {case.interface} | {figure(ours, case.unit)} | {beside} | {speed_up} |"


def main(topics: list[str]) -> None:
    known = sorted(
        {path.stem for path in Path(__file__).parent.glob("*.py")} - {"run", "harness", "job_costs"}
    )
    if unknown := set(topics) - set(known):
        sys.exit(f"unknown topic {unknown.pop()}: choose from {', '.join(known)}")
    for topic in topics or known:
        print(f"\n### {topic}\n\n| Work | Through | hintsight | Baseline | Speed-up |\n|---|---|---|---|---|")
        for case in importlib.import_module(topic).cases():
            print(row(case), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

"""Which entries of the ledger test each numbered statement of the two papers."""

from dataclasses import dataclass

from hintsight.report.works import PAPERS
from hintsight.study import Record


@dataclass(frozen=True)
class Covered:
    work: str
    statement: str
    claims: list[Record]


def statements(claims: list[Record]) -> list[Covered]:
    """Each paper's numbered statements, with or without an entry, and then whatever else its entries name."""
    found: dict[str, dict[str, list[Record]]] = {
        paper.title: {statement: [] for statement in paper.statements} for paper in PAPERS
    }
    for claim in claims:
        for name in claim["covers"]:
            work, _, statement = name.rpartition(": ")
            if (work := work or claim["work"]) in found:
                found[work].setdefault(statement, []).append(claim)
    return [Covered(work, *entries) for work, own in found.items() for entries in own.items()]


def row(covered: Covered) -> Record:
    entries = [
        claim["id"] + ("" if claim["verdict"] == "supported" else f" ({claim['verdict']})")
        for claim in covered.claims
    ]
    return {
        "Statement": covered.statement,
        "Entries, supported unless marked": ", ".join(entries) or "no entry",
    }

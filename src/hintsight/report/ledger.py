"""The ledger as a whole: its order, its groups, its errata and its counts."""

import re
from typing import NamedTuple

from hintsight.report import text
from hintsight.report.works import OUR_WORKS, PAPERS
from hintsight.study import Record

VERDICTS = ("supported", "refuted", "inconclusive", "unchecked")
ATTAINMENT = {"yes": "attained", "no": "not attained", "inconclusive": "not identified"}
# These are counted apart, so that nothing of ours adds to the papers' score.
ORIGINS = {
    "paper": "The papers' claims",
    "correction": "Our corrections",
    "ours": "Our own results",
    "known": "Known results of other work",
    "added": "Your claims",
}


class Noun(NamedTuple):
    one: str
    several: str


# The kinds of erratum, the gravest first.
KINDS = {
    "error": Noun("error", "errors"),
    "unstated assumption": Noun("unstated assumption", "unstated assumptions"),
    "slip on the poster": Noun("misprint in our copy of the poster", "misprints in our copy of the poster"),
}


def origin(claim: Record) -> str:
    return claim["origin"] if claim["work"] in OUR_WORKS else "added"


def in_order(claims: list[Record]) -> list[Record]:
    """Sorts by work and origin, with headline results first, and then as a reader would sort the ids."""

    def position(claim: Record) -> tuple[object, ...]:
        work = OUR_WORKS.index(claim["work"]) if claim["work"] in OUR_WORKS else len(OUR_WORKS)
        group = work, claim["work"], list(ORIGINS).index(origin(claim))
        id = claim["id"]
        return *group, not claim["headline"], not id.startswith("thm"), re.split(r"[-.]", id)

    return sorted(claims, key=position)


def group(claim: Record) -> str:
    """The heading that the claim stands under."""
    if origin(claim) in ("paper", "added"):
        return claim["work"]
    return f"{claim['work']}: {ORIGINS[origin(claim)].lower()}"


def groups(claims: list[Record]) -> dict[str, list[Record]]:
    grouped: dict[str, list[Record]] = {}
    for claim in claims:
        grouped.setdefault(group(claim), []).append(claim)
    return grouped


def corrections(claim: Record, others: list[Record]) -> list[Record]:
    return [other for other in others if other["id"] == claim["corrected_by"]]


def corrected(claim: Record, others: list[Record]) -> list[Record]:
    """The statements that this one corrects."""
    return [other for other in others if other["corrected_by"] == claim["id"]]


def errata(claims: list[Record]) -> list[Record]:
    """The claims with an erratum: by paper, and there the gravest first."""
    listed = (claim for claim in claims if claim["erratum"] and origin(claim) != "added")
    gravity = [*KINDS, ""]
    return sorted(listed, key=lambda one: (OUR_WORKS.index(one["work"]), gravity.index(one["erratum_kind"])))


def kind(claim: Record) -> str:
    """The kind of the claim's erratum, as readers are told it."""
    name = claim["erratum_kind"]
    return KINDS[name].one if name in KINDS else name


def paper_name(claim: Record) -> str:
    return next((paper.nickname for paper in PAPERS if paper.title == claim["work"]), claim["work"])


def fault(claim: Record) -> str:
    """Says of an erratum whose it is, of which kind, and how far it reaches. Without one it says nothing."""
    if not claim["erratum"]:
        return ""
    if not kind(claim):
        lead = "Remark on"
    elif claim["erratum_kind"] == "slip on the poster":
        lead = f"{kind(claim).capitalize()} of"
    else:
        lead = f"{kind(claim).capitalize()} in"
    return f"{lead} {paper_name(claim)}. {claim['reach']}".strip()


def caveat(claim: Record) -> str:
    """What must stand beside the verdict wherever that is listed: the fault, or why it is inconclusive."""
    return f"{fault(claim)} {claim['why_inconclusive']}".strip()


def counts(claims: list[Record]) -> dict[str, dict[str, int]]:
    """How many claims of each origin have each verdict."""
    pairs = [(origin(claim), claim["verdict"]) for claim in claims]
    return {name: {verdict: pairs.count((name, verdict)) for verdict in VERDICTS} for name in ORIGINS}


def fault_counts(claims: list[Record]) -> dict[str, int]:
    """How many of the papers' refuted statements have each kind of erratum."""
    refuted = [claim for claim in claims if origin(claim) == "paper" and claim["verdict"] == "refuted"]
    return {name: sum(claim["erratum_kind"] == name for claim in refuted) for name in KINDS}


def faults(claims: list[Record]) -> str:
    """Those counts in words, such as "2 errors in the papers and 1 unstated assumption"."""
    parts = []
    for name, count in fault_counts(claims).items():
        one, several = KINDS[name]
        where = " in the papers" if name == "error" else ""
        if count:
            parts.append(f"{count} {one if count == 1 else several}{where}")
    *others, last = parts or ["no fault"]
    return f"{', '.join(others)} and {last}" if others else last


def tally(claims: list[Record]) -> str:
    """A sentence for each origin that has claims."""
    sentences = []
    for name, own in counts(claims).items():
        parts = {verdict: f"{count} {verdict}" for verdict, count in own.items() if count}
        if name == "paper" and any(fault_counts(claims).values()):
            parts["refuted"] += f" ({faults(claims)})"
        if parts:
            sentences.append(f"{ORIGINS[name]}: {', '.join(parts.values())}.")
    return " ".join(sentences)


def main_results_stand(claims: list[Record]) -> bool:
    """Whether every main result of both papers is among these claims, supported and without an erratum."""
    sound = {claim["id"] for claim in claims if claim["verdict"] == "supported" and not claim["erratum"]}
    return all(sound.issuperset(paper.main_claims) for paper in PAPERS)


def summary(claim: Record) -> str:
    return claim["verdict"] + (f", rate {ATTAINMENT[claim['attained']]}" if claim["attained"] else "")


def place(claim: Record) -> str:
    """The first of the places where the claim stands in its source."""
    return claim["location"].partition(";")[0]


def row(claim: Record) -> Record:
    return {
        "Claim": claim["id"],
        "Where": text.terminal_prose(place(claim)),
        "Verdict": claim["verdict"],
        "Basis": claim["basis"] if claim["verdict"] != "unchecked" else None,
        "Regret/bound": claim["worst_ratio"],
        "Rate": ATTAINMENT.get(claim["attained"]),
    }

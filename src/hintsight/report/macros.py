"""The ledger as LaTeX definitions, through which alone its numbers and verdicts reach the write-up."""

from collections.abc import Iterator

from hintsight.report import cards, text
from hintsight.study import Record

SMALL = 1e-3  # below it a number is an error or a gap, of which two digits say enough


def definitions(claims: list[Record], findings: list[Record]) -> Iterator[str]:
    r"""Definitions that `\result{claim}{name}` and `\when{claim}{finding}{prose}` of the write-up look up."""

    def define(owner: str, name: str, value: str) -> str:
        return f"\\expandafter\\def\\csname result/\\detokenize{{{owner}/{name}}}\\endcsname{{{value}}}\n"

    for claim in claims:
        for name, value in (claim["constants"] | claim["evidence"]).items():
            yield define(claim["id"], name, text.latex_cell(value, 2 if value and abs(value) < SMALL else 4))
        for name in ("verdict", "title", "statement", "erratum", "unchecked"):
            yield define(claim["id"], name, text.latex_prose(claim[name]))
        yield define(claim["id"], "finding", cards.summary(claim))
        for finding in (claim["verdict"], cards.ATTAINMENT.get(claim["attained"])):
            yield define(claim["id"], f"is {finding}", "") if finding else ""
    verdicts = [claim["verdict"] for claim in claims]
    totals = {verdict: verdicts.count(verdict) for verdict in cards.VERDICTS}
    totals |= {"claims": len(claims), "jobs": sum(study["jobs"] for study in findings)}
    totals |= {
        key: sum(len(claim[key]) for claim in claims) for key in ("checks", "controls", "premises", "rates")
    }
    for name, total in totals.items():
        yield define("ledger", name, text.latex_cell(total))
    for study in findings:
        for table in study["tables"]:
            yield define(table["name"], "caption", text.latex_prose(table["caption"]))


def errata(claims: list[Record]) -> str:
    """The refutations first."""
    ordered = sorted(claims, key=lambda claim: claim["verdict"] != "refuted")
    return "".join(_erratum(claim) for claim in ordered if claim["erratum"])


def _erratum(claim: Record) -> str:
    """A call of the write-up's macro, with the witness if the claim is refuted."""
    witness = ""
    if claim["verdict"] == "refuted" and claim["witness"]:
        numbers = (
            f"{text.latex(name.replace('_', ' '))} {text.latex_cell(value)}"
            for name, value in claim["witness"]["numbers"].items()
        )
        witness = (
            f"Witness: {text.latex_prose(claim['witness']['description'])} It gives: {', '.join(numbers)}."
        )
    return f"\\erratum{{{claim['id']}}}{{{text.latex_prose(claim['location'])}}}{{{witness}}}\n"

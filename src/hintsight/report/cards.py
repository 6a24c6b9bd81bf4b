"""A claim's entry in the ledger, laid out once for the terminal, the notebooks and the site."""

import re
from collections.abc import Iterator

from hintsight.pipeline.layout import Layout
from hintsight.report import text
from hintsight.study import Record

VERDICTS = ("supported", "refuted", "inconclusive", "unchecked")
ATTAINMENT = {"yes": "attained", "no": "not attained", "inconclusive": "not identified"}
WORK_ORDER = ("Online", "The Hedge", "Past")

Section = tuple[str, str | list[Record]]  # a heading over prose or a table


def in_order(claims: list[Record]) -> list[Record]:
    """By work, its headline results first, and then as a reader would sort the ids."""

    def position(claim: Record) -> tuple[object, ...]:
        work = [claim["work"].startswith(start) for start in WORK_ORDER].index(True)
        return work, not claim["headline"], not claim["id"].startswith("thm"), re.split(r"[-.]", claim["id"])

    return sorted(claims, key=position)


def summary(claim: Record) -> str:
    return claim["verdict"] + (f", rate {ATTAINMENT[claim['attained']]}" if claim["attained"] else "")


def ledger_row(claim: Record) -> Record:
    return {
        "Claim": claim["id"],
        "Where": claim["location"].partition(";")[0],
        "Verdict": claim["verdict"],
        "Regret/bound": claim["worst_ratio"],
        "Rate": ATTAINMENT.get(claim["attained"]),
    }


def rate_row(rate: Record) -> Record:
    return {
        "Series": rate["series"],
        "Quantity": rate["quantity"].replace("_", " "),
        "Estimate": rate["estimate"],
        "Low": rate["low"],
        "High": rate["high"],
        "Theory": rate["theory"],
        "$T$": rate["t_max"],
    }


def replay_command(claim: Record, preset: str) -> str:
    return f"hintsight audit {claim['id']} --replay{Layout(preset).audit_option}"


def overview(claim: Record) -> Iterator[Section]:
    yield "Statement", f"{claim['statement']} ({claim['source']})"
    if claim["assumptions"]:
        yield "Assumptions", "; ".join(part.rstrip(".") for part in claim["assumptions"]) + "."
    verdict = summary(claim) + "."
    if claim["worst_ratio"] is not None:
        verdict += f" The worst regret/bound over all rounds is {text.cell(claim['worst_ratio'])}"
        slack = 0 < claim["worst_ratio"] <= 1
        verdict += f": a slack of {text.cell(1 / claim['worst_ratio'], 3)}×." if slack else "."
    yield "Verdict", f"{verdict} {claim['unchecked']}".strip()
    if claim["erratum"]:
        yield "Erratum", claim["erratum"]


def details(claim: Record, preset: str) -> Iterator[Section]:
    sections: dict[str, str | list[Record]] = {
        "Constants": _numbers(claim["constants"]),
        "Checks": list(map(_check_row, claim["checks"])),
        "Controls, which must fail": list(map(_check_row, claim["controls"])),
        "Premises of the experiment": list(map(_check_row, claim["premises"])),
        "Fitted rates": [
            rate_row(rate) | {"Interval": rate["interval"], "Family": rate["family"] or None}
            for rate in claim["rates"]
        ],
        "Evidence": _numbers(claim["evidence"]),
    }
    if claim["witness"]:
        sections["Witness"] = f"{claim['witness']['description']} Replay it: {replay_command(claim, preset)}"
    yield from ((heading, content) for heading, content in sections.items() if content)


def _numbers(values: Record) -> list[Record]:
    return [{"Name": name, "Value": text.cell(value, 7)} for name, value in values.items()]


def _check_row(check: Record) -> Record:
    low, high = (text.cell(check[side], 7) for side in ("low", "high"))
    needed = (
        f"≤ {high}" if check["low"] is None else f"≥ {low}" if check["high"] is None else f"{low} to {high}"
    )
    return {
        "What": check["name"],
        "Value": text.cell(check["value"], 7),
        "Error": text.cell(check["error"], 2),
        "Needed": low if low == high else needed,
        "Outcome": check["outcome"] + (f": {check['reason']}" if check["reason"] else ""),
    }


def markdown_table(rows: list[Record]) -> str:
    lines = [list(map(text.markdown_prose, rows[0])), ["---"] * len(rows[0])]
    lines += [[text.markdown(text.cell(value)) for value in row.values()] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown(sections: Iterator[Section]) -> str:
    return "\n\n".join(
        f"**{heading}.** {text.markdown_prose(content)}"
        if isinstance(content, str)
        else f"**{heading}**\n\n{markdown_table(content)}"
        for heading, content in sections
    )

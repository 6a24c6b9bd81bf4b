"""The ledger as LaTeX definitions, through which alone its numbers and verdicts reach a document."""

import re

from hintsight.report import ledger, text
from hintsight.study import Record

SMALL = 1e-2  # below it a number is an error or a gap, of which two digits say enough
PRECISE_DIGITS = 6
NAMEABLE = re.compile(r"[^\\{}%#^\n]*")  # what a document can write between braces

# \hintsight only expands, so it works in titles, captions and bookmarks. Every definition is global and
# every line ends in %, so the file can be input anywhere, and beside others of its kind.
LOOK_UP = r"""% \hintsight{claim}{name} prints one of the numbers below. Made by hintsight: do not edit.
\gdef\hintsight#1#2{%
  \ifcsname hintsight/\detokenize{#1/#2}\endcsname
    \csname hintsight/\detokenize{#1/#2}\endcsname
  \else
    \hintsightunknown{#1}{#2}%
  \fi}%
\protected\gdef\hintsightunknown#1#2{%
  \ifcsname hintsight/\detokenize{#1/}\endcsname
    \PackageError{hintsight}{\detokenize{#2}\MessageBreak is no number of the claim \detokenize{#1}}%
      {It has: \csname hintsight/\detokenize{#1/}\endcsname.}%
  \else
    \PackageError{hintsight}{\detokenize{#1}\MessageBreak is no claim in the files of numbers read so far}%
      {Check the claim's id, and input the file of its study first.}%
  \fi\textbf{??}}%
"""


def for_any_document(claims: list[Record]) -> str:
    r"""A file that defines `\hintsight{claim}{name}`, and needs no other file or package."""
    lines = [LOOK_UP]
    for claim in claims:
        values = _numbers(claim) | {"verdict": claim["verdict"]}
        names = ", ".join(name for name in values if NAMEABLE.fullmatch(name) and "/precise" not in name)
        # The empty name lists the others, for the error's help.
        lines.append(_define("hintsight", claim["id"], values | {"": rf"\detokenize{{{names}}}"}))
    return "".join(lines)


def for_the_report(claims: list[Record], findings: list[Record]) -> str:
    r"""What `\result`, `\precise` and `\when` of paper/macros.tex look up."""
    owners = [(claim["id"], _numbers(claim) | _texts(claim)) for claim in claims]
    owners.append(("ledger", _totals(claims)))
    for study in findings:
        owners += [
            (table["name"], {"caption": text.latex_prose(table["caption"])}) for table in study["tables"]
        ]
    return "".join(_define("result", owner, values) for owner, values in owners)


def errata(claims: list[Record]) -> str:
    """A call of the report's macro for each erratum."""
    return "".join(f"\\erratum{{{claim['id']}}}\n" for claim in ledger.errata(claims))


def _define(prefix: str, owner: str, values: dict[str, str]) -> str:
    return "".join(
        f"\\expandafter\\gdef\\csname {prefix}/\\detokenize{{{owner}/{name}}}\\endcsname{{{value}}}%\n"
        for name, value in values.items()
        if NAMEABLE.fullmatch(name)
    )


def _numbers(claim: Record) -> dict[str, str]:
    values = {}
    for name, value in (claim["constants"] | claim["evidence"]).items():
        values[name] = rounded(value, is_ratio=name.endswith("worst_ratio"))
        values[f"{name}/precise"] = text.latex_cell(value, PRECISE_DIGITS)
    return values


def _texts(claim: Record) -> dict[str, str]:
    always = ("verdict", "basis", "title", "statement", "location", "erratum", "unchecked")
    texts = {name: text.latex_prose(claim[name]) for name in always}
    texts |= {"finding": ledger.summary(claim), "paper": text.latex_prose(ledger.paper_name(claim))}
    for finding in filter(None, (claim["verdict"], ledger.ATTAINMENT.get(claim["attained"]))):
        texts[f"is {finding}"] = ""
    # These exist only for a claim that has them, so that the report can ask.
    certified = [one["statement"] for one in claim["certificates"] if one["holds"]]
    optional = {
        "witness": claim["witness"]["description"] if claim["witness"] else "",
        "certificate": certified[0] if certified else "",
        "erratum_kind": ledger.kind(claim),
    }
    for name in ("reach", "correction", "corrected_by", "credit", "why_inconclusive"):
        optional[name] = claim[name]
    texts |= {name: text.latex_prose(prose) for name, prose in optional.items() if prose}
    return texts | {label: claim[label] for label in ("proof", "theorem") if claim[label]}


def rounded(value: object, is_ratio: bool = False) -> str:
    """Rounds to two or three significant digits. A count is exact, and a ratio stays on its side of 1."""
    if not (isinstance(value, float) and text.is_number(value)) or value.is_integer():
        return text.latex_cell(value, 3)
    if abs(value) >= 1000:
        return text.latex_cell(float(f"{value:.3g}"), 3)
    digits = 2 if abs(value) < SMALL else 3
    return text.latex_number(text.ratio(value, digits) if is_ratio else text.cell(value, digits))


def _totals(claims: list[Record]) -> dict[str, str]:
    totals = {}
    for origin, counts in ledger.counts(claims).items():
        totals[f"{origin} claims"] = str(sum(counts.values()))
        totals |= {f"{origin} {verdict}": str(count) for verdict, count in counts.items()}
    return totals | {"faults": ledger.faults(claims)}

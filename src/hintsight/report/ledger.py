"""The step that gathers the findings into audit.json, the tables, and the write-up's macros."""

import csv
import io
from collections.abc import Iterator

from hintsight import files
from hintsight.layout import Layout
from hintsight.report import cards, text
from hintsight.study import Record

RATE_COLUMNS = (
    *("claim", "series", "quantity", "estimate", "low", "high", "theory", "t_min", "t_max"),
    *("interval", "drift", "family", "tolerance", "agrees", "decisive"),
)
BOOKTABS = r"""\begin{tabular}{%s}
\toprule
%s \\
\midrule
%s\bottomrule
\end{tabular}
"""


def run(preset: str, studies: list[str]) -> None:
    layout = Layout(preset)
    findings = [files.read_json(layout.findings(study)) for study in studies]
    claims = cards.in_order([claim for study in findings for claim in study["claims"]])
    files.write_json(layout.audit, {"claims": claims})
    rates = [{"claim": claim["id"]} | rate for claim in claims for rate in claim["rates"]]
    decisive = [{"Claim": rate["claim"]} | cards.rate_row(rate) for rate in rates if rate["decisive"]]
    overview = [cards.ledger_row(claim) for claim in claims]
    write_table(layout, "ledger", overview, overview)
    write_table(layout, "rates", [{key: rate[key] for key in RATE_COLUMNS} for rate in rates], decisive)
    files.write(layout.tables / "macros.tex", "".join(_macros(claims, findings)))
    files.write(layout.tables / "errata.tex", "".join(map(_erratum, _with_errata(claims))))
    files.write(layout.tables / "headline.md", _headline(claims))


def _headline(claims: list[Record]) -> str:
    """The README's table."""
    rows = [
        {
            "Claim": claim["id"],
            "What": text.terminal_prose(claim["title"]),
            "Verdict": cards.summary(claim),
            "Worst regret/bound": text.cell(claim["worst_ratio"], 2),
        }
        for claim in claims
        if claim["headline"]
    ]
    verdicts = [claim["verdict"] for claim in claims]
    totals = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in cards.VERDICTS)
    return f"{cards.markdown_table(rows)}\n\nThe whole ledger has {len(claims)} claims: {totals}.\n"


def _with_errata(claims: list[Record]) -> list[Record]:
    return sorted(
        (claim for claim in claims if claim["erratum"]), key=lambda claim: claim["verdict"] != "refuted"
    )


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


def write_table(layout: Layout, name: str, full: list[Record], printed: list[Record]) -> None:
    files.write(layout.tables / f"{name}.csv", _csv(full))
    files.write(layout.tables / f"{name}.tex", _booktabs(printed))


def _csv(rows: list[Record]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(map(text.terminal_prose, rows[0] if rows else ()))
    for row in rows:
        # A spreadsheet would run text that starts like a formula.
        formulas = [isinstance(value, str) and value.startswith(tuple("=+-@")) for value in row.values()]
        writer.writerow(
            f"'{value}" if formula else value for value, formula in zip(row.values(), formulas, strict=True)
        )
    return table.getvalue()


def _booktabs(rows: list[Record]) -> str:
    columns = list(rows[0]) if rows else [""]
    alignment = "".join("l" if any(isinstance(row[key], str) for row in rows) else "r" for key in columns)
    heading = " & ".join(map(text.latex_prose, columns))
    body = "".join(" & ".join(map(text.latex_cell, row.values())) + " \\\\\n" for row in rows)
    return BOOKTABS % (alignment, heading, body)


def _macros(claims: list[Record], findings: list[Record]) -> Iterator[str]:
    r"""Definitions that `\result{claim}{name}` and `\when{claim}{finding}{prose}` of the write-up look up."""

    def define(owner: str, name: str, value: str) -> str:
        return f"\\expandafter\\def\\csname result/\\detokenize{{{owner}/{name}}}\\endcsname{{{value}}}\n"

    for claim in claims:
        for name, value in (claim["constants"] | claim["evidence"]).items():
            yield define(claim["id"], name, text.latex_cell(value))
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

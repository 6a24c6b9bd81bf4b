"""The step that gathers the findings into audit.json, the tables, and the write-up's macros."""

from hintsight.pipeline import files
from hintsight.pipeline.layout import Layout
from hintsight.report import cards, macros, tables, text
from hintsight.study import Record


def run(preset: str, studies: list[str]) -> None:
    layout = Layout(preset)
    findings = [files.read_json(layout.findings(study)) for study in studies]
    claims = cards.in_order([claim for study in findings for claim in study["claims"]])
    files.write_json(layout.audit, {"claims": claims})
    overview = [cards.ledger_row(claim) for claim in claims]
    tables.write(layout, "ledger", overview, overview, [claim["work"] for claim in claims])
    tables.write_rates(layout, "rates", claims, only_headline=True)
    files.write(layout.tables / "macros.tex", "".join(macros.definitions(claims, findings)))
    files.write(layout.tables / "errata.tex", macros.errata(claims))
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

"""The step that gathers the findings into audit.json, the tables, and the report's macros."""

from hintsight.errors import InputError
from hintsight.pipeline import files
from hintsight.pipeline.layout import Layout
from hintsight.report import ledger, tables
from hintsight.report.latex import macros
from hintsight.report.page import Page
from hintsight.study import Record


def run(preset: str, findings: list[str], page: Record) -> None:
    layout, studies = Layout(preset), list(map(files.read_json, findings))
    claims = ledger.in_order([claim for study in studies for claim in study["claims"]])
    for claim in claims:
        if claim["corrected_by"] and not ledger.corrections(claim, claims):
            raise InputError(
                f"{claim['id']} is corrected_by {claim['corrected_by']}, but there is no such claim"
            )
    files.write_json(layout.audit, {"claims": claims})
    for table in tables.of_the_ledger(claims):
        table.write(layout.tables, Page(**page))
    files.write(layout.tables / "macros.tex", macros.for_the_report(claims, studies))
    files.write(layout.tables / "errata.tex", macros.errata(claims))
    files.write(layout.tables / "headline.md", tables.for_the_readme(claims))

"""The step that writes one study's tables, so that they come with its own target."""

from hintsight import files
from hintsight.layout import Layout
from hintsight.report.ledger import write_table


def run(preset: str, study: str) -> None:
    layout = Layout(preset)
    for table in files.read_json(layout.findings(study))["tables"]:
        write_table(layout, table["name"], table["rows"], table["rows"])

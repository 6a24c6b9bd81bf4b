"""Tables as CSV and booktabs LaTeX, and the step that writes one of a study's."""

import csv
import io
from collections.abc import Sequence

from hintsight.pipeline import files
from hintsight.pipeline.layout import Layout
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
GROUP = r"\addlinespace\multicolumn{%d}{l}{\emph{%s}} \\" + "\n"


def run(preset: str, findings: str, table: str) -> None:
    layout, judged = Layout(preset), files.read_json(findings)
    if table == f"rates-{judged['study']}":
        write_rates(layout, table, judged["claims"])
    else:
        (rows,) = (found["rows"] for found in judged["tables"] if found["name"] == table)
        write(layout, table, rows, rows)


def write_rates(layout: Layout, name: str, claims: list[Record], only_headline: bool = False) -> None:
    """The CSV has every fit. With `only_headline`, LaTeX has just those that decide a headline claim's rate."""
    rates = [
        {"claim": claim["id"], "headline": claim["headline"]} | rate
        for claim in claims
        for rate in claim["rates"]
    ]
    shown = [rate for rate in rates if not only_headline or (rate["headline"] and rate["decisive"])]
    full = [{key: rate[key] for key in RATE_COLUMNS} for rate in rates]
    write(
        layout,
        name,
        full,
        [_rounded(cards.rate_row(rate)) for rate in shown],
        [rate["claim"] for rate in shown],
    )


def _rounded(row: Record) -> Record:
    """Powers of ten would make a printed table too wide."""
    return {key: round(value, 4) if isinstance(value, float) else value for key, value in row.items()}


def write(
    layout: Layout, name: str, full: list[Record], printed: list[Record], groups: Sequence[str] = ()
) -> None:
    files.write(layout.tables / f"{name}.csv", as_csv(full))
    files.write(layout.tables / f"{name}.tex", booktabs(printed, groups))


def as_csv(rows: list[Record]) -> str:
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


def booktabs(rows: list[Record], groups: Sequence[str] = ()) -> str:
    """`groups` has a heading for each row, which is printed where it changes."""
    columns = list(rows[0]) if rows else [""]
    alignment = "".join("l" if any(isinstance(row[key], str) for row in rows) else "r" for key in columns)
    heading = " & ".join(map(text.latex_prose, columns))
    lines = [" & ".join(map(text.latex_cell, row.values())) + " \\\\\n" for row in rows]
    for group in dict.fromkeys(groups):
        lines[groups.index(group)] = GROUP % (len(columns), text.latex(group)) + lines[groups.index(group)]
    return BOOKTABS % (alignment, heading, "".join(lines))

"""Tells a table's data from the rows that are none: blank lines, comments and summaries such as a total."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array

COMMENT_MARKS = ("#", "%", "//")
SPREADSHEET_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?])")  # a cell such as #DIV/0!, and no comment
SUMMARY = re.compile(
    r"""\W*(
        (\w+[ _]){0,2}((sub-?)?totals?|sums?|means?|averages?|avg|medians?)
        | count|min(imum)?|max(imum)?|all|overall|summary|var(iance)?|sem|sd|[Σ∑Ø]
        | (std?|standard)[ ._]*(dev(iation)?|err(or)?)?(\.[sp])?
        | (gesamt)?summe|gesamt|mittelwert|durchschnitt|somme|moyenne|suma|promedio|totale|totaal
    )([ _](of|over|per|all|loss(es)?|rounds?|values?|row)\b.*|\ ?\(.*\))?\W*""",
    re.IGNORECASE | re.VERBOSE,
)


def is_blank(line: str) -> bool:
    return not line.strip(';\t, "\xa0#')


def is_comment(line: str) -> bool:
    start = line.lstrip(' \t"')
    return start.startswith(COMMENT_MARKS) and not SPREADSHEET_ERROR.match(start)


def first_summary(labels: Array) -> int | None:
    """The first place in a column of text that has a label such as "Total" or "std"."""
    words = set(labels[np.strings.lstrip(labels, "0123456789.,+-:/ ") != ""].tolist())
    summaries = {word for word in words if len(word) < 60 and SUMMARY.fullmatch(word)}
    if not summaries:
        return None
    places = [place for place, label in enumerate(labels.tolist()) if label in summaries]
    # Where every row has such a word, and they recur, the column describes the data: say, how it was pooled.
    return None if len(summaries) < len(places) == len(labels) else places[0]


def refuse_summary(labels: ArrayLike, place: Callable[[int], str]) -> None:
    """Raises InputError if a column of text labels a row as a summary. `place` names a row by its number."""
    labels = np.asarray(labels, np.dtypes.StringDType())
    if (row := first_summary(labels)) is not None:
        raise InputError(
            f"{place(row)} is labelled {labels[row]}, like a summary: remove it, or give it another label"
        )


def refuse_summaries(values: Any, name: str) -> None:
    """Raises InputError if `values` is a DataFrame whose index labels a row as a summary."""
    for level in range(values.index.nlevels if hasattr(values, "iloc") else 0):
        if (labels := values.index.get_level_values(level)).dtype.kind == "O":
            refuse_summary(list(map(str, labels)), lambda row: f"row {row + 1} of {name}")

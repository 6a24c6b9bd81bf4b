"""Picks the dates and the assets among a table's columns, and puts the days in order."""

import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from hintsight.errors import InputError
from hintsight.numerics.arrays import Array
from hintsight.user import tables
from hintsight.user.prices import amounts, cells, files, quotes
from hintsight.user.prices.dates import DATE, times_of
from hintsight.user.rows import refuse_summary

DAY = re.compile(r"(?i)\W*(dat[eao]|datum|day|datetime|time(stamp)?|(?-i:t)|period|week|month|year)\W*")
ROW_NUMBER = re.compile(r"(?i)\W*(unnamed.*|(?-i:index)|level_\d|row|id|no|nr|n|weekday|quarter|)\W*")
TICKER = re.compile(r"(?i)\W*(ticker|symbol|tic|asset|stock|name|company|permno|variable)\W*")
LONG_GAP = 10  # times the usual step between dates, and at least twice as many days


def read(source: Path | str | pd.DataFrame | pd.Series) -> Array:
    if isinstance(source, pd.DataFrame | pd.Series):
        return _array(_with_index(pd.DataFrame(source)))
    if not isinstance(source, str | Path):
        raise InputError(
            f"prices are read from a file's path or a DataFrame, not from {type(source).__name__}"
        )
    with tables.reading(source):
        return _array(*files.table(tables.lines_of(source)))


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame in the form of `files.table`, with its index among the columns."""
    if frame.empty:
        raise InputError("the table of prices is empty")
    names = [(name or "",) for name in frame.index.names]
    names += [name if isinstance(name, tuple) else (name,) for name in frame.columns]
    levels = {level: frame.index.get_level_values(level) for level in range(frame.index.nlevels)}
    table = pd.concat([pd.DataFrame(levels), frame.reset_index(drop=True)], axis=1, ignore_index=True)
    table.columns = pd.Index([tuple(map(str, name)) for name in names], tupleize_cols=False)
    return table.set_axis([f"row {row + 1}" for row in range(len(table))])


def _array(table: pd.DataFrame, separator: str = ",") -> Array:
    levels: list[tuple[str, ...]] = list(table.columns)
    table.columns = pd.RangeIndex(len(levels))
    names = {place: " ".join(filter(None, parts)) for place, parts in enumerate(levels)}
    dates = table[_date_column(table, names)]
    if dates.dtype.kind == "O":
        refuse_summary(cells.as_text(dates).tolist(), lambda row: table.index[row])
    times = times_of(dates)
    others = {place: name for place, name in names.items() if place != dates.name}
    ticker = next((place for place in others if _names_assets(table[place], names[place])), None)
    candidates = {
        place: name for place, name in others.items() if place != ticker and not _is_label(table[place], name)
    }
    assets = quotes.closing_prices(candidates)
    titles = [names[place] or f"number {place + 1}" for place in assets]
    for place, title in zip(assets, titles, strict=True):
        if titles.count(title) > 1:
            raise InputError(f"two columns are named {title}")
        if _counts_rows(table[place]):
            raise InputError(f"column {title} may number the rows: remove it, or name it index")
    prices = amounts.prices(table[assets].set_axis(titles, axis=1), separator)
    tickers = pd.Series("", table.index) if ticker is None else cells.as_text(table[ticker])
    repeated = pd.concat([times, tickers], axis=1).duplicated()
    cells.refuse(dates, repeated, "repeats the day {}: keep one row for it")
    if tickers.nunique() > 1:
        return _side_by_side(prices, times, dates, tickers)
    _warn_of_long_gap(times, dates)
    return np.ascontiguousarray(prices.to_numpy()[times.argsort()])


def _date_column(table: pd.DataFrame, names: dict[int, str]) -> int:
    """The first column of dates or, failing that, one that is named like days and may number them."""
    named = [place for place, name in names.items() if DAY.fullmatch(name)]
    for place in [*named, *names]:
        sample = cells.as_text(table[place].head(20))
        if 2 * sum(bool(DATE.match(cell)) for cell in sample) > len(sample):
            return place
    # T and DAY are tickers too, so such a column must come first, or after the rows' numbers.
    for place in named:
        if all(
            ROW_NUMBER.fullmatch(names[earlier]) or TICKER.fullmatch(names[earlier])
            for earlier in range(place)
        ):
            return place
    raise InputError("no column has dates, so the order of the days is unknown: add one named Date or Day")


def _names_assets(column: pd.Series, name: str) -> bool:
    """Whether this is the column of tickers in a table with a row for each day and asset."""
    return bool(TICKER.fullmatch(name)) and not cells.as_text(column).str.fullmatch(r"\d*[.,]\d+").any()


def _is_label(column: pd.Series, name: str) -> bool:
    """Whether a column holds row numbers, parts of the date or notes."""
    if ROW_NUMBER.fullmatch(name) or DAY.fullmatch(name):
        text = cells.as_text(column)
        if text.str.fullmatch(r"\d\d?:\d\d.*|").all() or _counts_rows(column):
            return True
        # Whole numbers under no name, or under a ticker such as N, may be prices.
        if text.str.fullmatch(r"\d+").all() and (len(name) > 1 or column.name == 0):
            return True
    if column.dtype.kind != "O" or re.search(r"\d", str(column.iloc[0])):
        return column.dtype.kind == "b"
    text = cells.as_text(column)
    is_notes = re.fullmatch(r"(?i)(note|comment|remark)s?", name)
    return bool(is_notes or not (text.str.contains(r"\d").any() or text.str.fullmatch(cells.MISSING).all()))


def _counts_rows(column: pd.Series) -> bool:
    if len(column) < 3 or not re.fullmatch(r"\d+(\.0)?", str(column.iloc[0])):
        return False
    numbers = np.sort(pd.to_numeric(column, errors="coerce").astype(float))
    return bool(numbers[0] <= 1 and (np.diff(numbers) == 1).all())


def _side_by_side(prices: pd.DataFrame, times: pd.Series, dates: pd.Series, tickers: pd.Series) -> Array:
    """A column for each ticker, in the order in which they first appear."""
    if prices.shape[1] > 1:
        raise InputError(f"the rows name their assets, but several columns may be prices: {list(prices)[:5]}")
    wide = prices.iloc[:, 0].set_axis([times, tickers]).unstack().sort_index()[tickers.unique()]
    if (gaps := np.argwhere(wide.isna().to_numpy())).size:
        row, column = gaps[0]
        day = dates[times == wide.index[row]].iloc[0]
        raise InputError(f"{wide.columns[column]} has no price on {day}: fill the gap, or remove the day")
    _warn_of_long_gap(times, dates)
    return np.array(wide, order="C")


def _warn_of_long_gap(times: pd.Series, dates: pd.Series) -> None:
    """Markets do close for weeks, and the ratio of prices across a gap is right, so this is no error."""
    steps = times.drop_duplicates().sort_values().diff()
    if times.dtype.kind == "M" and steps.max() > max(
        pd.Timedelta(days=2 * LONG_GAP), LONG_GAP * steps.median()
    ):
        gap = f"a gap of {steps.max().days} days before {dates[steps.idxmax()]}"
        warnings.warn(f"the prices have {gap}, which counts as one day", stacklevel=5)

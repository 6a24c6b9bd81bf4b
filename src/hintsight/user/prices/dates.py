"""Reads dates as people spell them."""

import re

import pandas as pd

from hintsight.user.prices.cells import MISSING, as_text, refuse

DATE = re.compile(
    r"\d{1,4}([-/.]) ?\d\d?\1 ?\d{1,4}\b|\d{4}-\d\d-\d\dT|\d{4}-\d\d$|(19|20)\d\d[01]\d[0-3]\d$"
    r"|(\w+,? )?(\d\d?\w{0,2}[-/. ]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/., ]*\d\d?",
    re.IGNORECASE,
)
CLOCK = r"(?i)^(.*?)(?:[T ,]+(\d\d?:\d\d.*))?$"
# A date is reduced to its three parts, with months cut to three letters, before these formats are tried.
ORNAMENTS = r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|(?<=[a-z]{3})[a-z]+"
DAY_FIRST = ["%d %m %Y", "%d %m %y", "%d %b %Y", "%d %b %y", "%d%b%Y"]
MONTH_FIRST = ["%m %d %Y", "%m %d %y", "%b %d %Y", "%b %d %y", "%m %Y", "%b %Y", "%b %y"]
YEAR_FIRST = ["%Y %m %d", "%Y%m%d", "%Y %b %d", "%Y %m"]
TWO_WAYS = "has the date {}, which can be read in two ways that order the days differently"
USE_ISO = "write dates as 2024-01-31"


def times_of(cells: pd.Series) -> pd.Series:
    """Dates as times, and numbers of days, years or seconds as they are: either can be put in order."""
    if cells.dtype.kind == "M":
        refuse(cells, cells.isna(), "has no date")
        return cells
    text = as_text(cells)
    distinct = text.drop_duplicates()  # a table with a row for each day and asset repeats its dates
    return text.map(_read(distinct).set_axis(distinct))


def _read(text: pd.Series) -> pd.Series:
    refuse(text, text.str.fullmatch(MISSING), "has no date")
    if text.str.fullmatch(r"\d+(\.0)?").all() and not text.str.fullmatch(r"\d{8}").any():
        return _counts(text)
    parts = text.str.extract(CLOCK)
    days = _days(parts[0], text)
    if parts[1].isna().all():
        return days
    moments = days.dt.strftime("%Y-%m-%d ") + parts[1].fillna("00:00")
    found = pd.to_datetime(moments, format="mixed", utc=True, errors="coerce")
    refuse(text, found.isna(), "has {}, whose time of day is not understood")
    return found


def _counts(text: pd.Series) -> pd.Series:
    """Reads whole numbers, unless they may be dates such as 291223, in another order."""
    numbers = text.astype(float)
    for format in ("%d%m%y", "%m%d%y", "%y%m%d") if text.str.fullmatch(r"\d{5,6}").all() else ():
        days = pd.to_datetime(numbers.map("{:06.0f}".format), format=format, errors="coerce")
        if days.notna().all():
            refuse(text, days.rank() != numbers.rank(), f"{TWO_WAYS}: {USE_ISO}")
    return numbers


def _days(days: pd.Series, text: pd.Series) -> pd.Series:
    """Tries each convention on all the dates. Those that fit must agree on their order."""
    plain = days.str.replace(ORNAMENTS, "", regex=True).str.replace(r"[-/., ]+", " ", regex=True).str.strip()
    conventions = [DAY_FIRST, MONTH_FIRST, ["%y %m %d"]]
    if days.str.fullmatch(r"\d\d?\. ?\d\d?\. ?\d{4}").all() and _parsed(plain, DAY_FIRST).notna().all():
        conventions = [DAY_FIRST]  # as everywhere that dates have points
    readings = [_parsed(plain, YEAR_FIRST + formats) for formats in conventions]
    fitting = [reading for reading in readings if reading.notna().all()]
    if len(fitting) > 1 and readings[2].notna().all() and not days.str.contains("-").any():
        fitting.pop()  # a short year comes first only between hyphens, unless nothing else fits
    if not fitting:
        best = max(readings, key=pd.Series.count)
        refuse(text, best.isna(), f"has {{}}, which is not a date like the others: {USE_ISO}")
    first, *others = fitting
    for other in others:
        if not first.rank().equals(other.rank()):
            refuse(text, first != other, f"{TWO_WAYS}: {USE_ISO}")
    return first


def _parsed(days: pd.Series, formats: list[str]) -> pd.Series:
    found = pd.Series(pd.NaT, days.index, "datetime64[us]")
    for format in formats:
        if (unread := found.isna()).any():
            found[unread] = pd.to_datetime(days[unread], format=format, errors="coerce")
    return found

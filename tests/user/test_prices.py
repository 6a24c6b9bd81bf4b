import io

import numpy as np
import pandas as pd
import pytest

from hintsight.api import InputError, read_prices

DAYS = pd.bdate_range("2023-12-27", periods=16, name="Date")
PRICES = (np.random.default_rng(0).lognormal(0, 0.05, (16, 2)).cumprod(axis=0) * [1000, 12]).round(2)
FRAME = pd.DataFrame(PRICES, DAYS, ["ZZZ", "LOW"])
QUOTES = {"Close": FRAME, "High": FRAME + 2, "Low": FRAME - 2, "Open": FRAME + 1, "Volume": FRAME // 1 * 900}
YAHOO = pd.concat(QUOTES, axis=1, names=["Price", "Ticker"])
SINGLE = YAHOO.xs("ZZZ", axis=1, level=1).rename_axis(columns=None)
LONG = pd.concat({name: YAHOO.xs(name, axis=1, level=1) for name in FRAME}, names=["Symbol"])
FRAMES = {
    "oldest first": FRAME,
    "newest first": FRAME[::-1],
    "shuffled": FRAME.sample(frac=1, random_state=0),
    "a column of dates": FRAME[::-1].reset_index(),
    "row numbers twice, dates last": FRAME.assign(when=DAYS).reset_index(drop=True).reset_index()[::-1],
    "a time zone": FRAME.tz_localize("America/New_York")[::-1],
    "hours": FRAME.set_axis(pd.date_range("2024-03-30 20:00", periods=16, freq="h", tz="Europe/Paris"))[::-1],
    "periods": FRAME.set_axis(pd.period_range("2020-01", periods=16, freq="M"))[::-1],
    "numbered days": FRAME.set_axis(pd.RangeIndex(16, name="day"))[::-1],
    "notes": FRAME.assign(currency="USD", weekday=DAYS.day_name(), year=DAYS.year),
    "tickers that are numbers": FRAME.set_axis([7203, 6758], axis=1),
    "tickers like words": FRAME.set_axis(["T", "ALL"], axis=1),
    "nullable": FRAME.convert_dtypes(),
    "yfinance": YAHOO,
    "yfinance, by ticker": YAHOO.swaplevel(axis=1)[["ZZZ", "LOW"]],
    "yfinance, adjusted": pd.concat({**QUOTES, "Close": 2 * FRAME, "Adj Close": FRAME}, axis=1),
    "quantmod": YAHOO.set_axis([f"{ticker}.{quote}" for quote, ticker in YAHOO], axis=1),
    "long": LONG,
    "long, melted": FRAME.reset_index().melt("Date"),
}
SINGLES = {
    "yfinance": YAHOO.loc[:, (slice(None), "ZZZ")].to_csv(),
    "Yahoo": SINGLE.assign(**{"Close": 3.5, "Adj Close": SINGLE.Close}).to_csv(),
    "Stooq": SINGLE.assign(TICKER="ZZZ.US", PER="D", TIME="000000", OPENINT=0)
    .rename(columns=lambda name: f"<{name.upper()}>")
    .to_csv(date_format="%Y%m%d", index_label="<DATE>"),
    "a last and a previous price too": SINGLE.assign(**{"Last Price": 2.5, "Prev Close": 3.5}).to_csv(),
    "Nasdaq": SINGLE[::-1]
    .rename(columns={"Close": "Close/Last"})
    .to_csv(date_format="%m/%d/%Y", float_format="$%.2f"),
    "Investing.com": SINGLE[::-1]
    .map("{:,.2f}".format)
    .rename(columns={"Close": "Price", "Volume": "Vol."})
    .assign(**{"Vol.": "1.2M", "Change %": "-0.5%"})
    .to_csv(date_format="%b %d, %Y", quoting=1),
}
EUROPEAN = FRAME.map(lambda price: f"{price:,.2f} €".translate(str.maketrans(",.", ".,")))
TEXTS = {
    "European": "\ufeffKurse 2024;;\n;;\n"
    + EUROPEAN.to_csv(sep=";", date_format="%d.%m.%Y")
    + "Quelle: Bank;;",
    "decimal commas in quotes": FRAME.to_csv(decimal=","),
    "tabs": FRAME.to_csv(sep="\t", decimal=","),
    "no names": FRAME.to_csv(header=False),
    "write.table": FRAME.to_csv(sep=" ", index_label=False),
    "comments": "# " + FRAME.to_csv() + "# 2024-02-01,1,1\n",
}
FAULTS = {
    "Date,A,B\n2024-01-02,1.5,2\n2024-01-03,,2\n": "line 3, column A, has no price",
    "Date,A,B\n2024-01-02,null,null\n2024-01-03,1.5,2\n": "line 2, column A, has no price",
    "Date,A,B\n2024-01-02,,\n2024-01-03,1.5,2\n": "line 2, column A, has no price",
    "Date,A,B\n2024-01-02,1.5,\n2024-01-03,1.5,\n": "line 2, column B, has no price",
    "Date,A,B\n2024-01-02,1.5,2\n2024-01-03,1.5,0\n": "column B, has 0, but a price must be positive",
    "Date,A\n2024-01-02,1.5\n2024-01-03,n.q. 5\n": "which is not a price",
    "Date,A\n2024-01-02,1.5\n2024-01-02,1.6\n": "line 3 repeats the day '2024-01-02'",
    "Date,A\n01/02/2024,1.5\n02/01/2024,1.6\n": "'01/02/2024', which can be read in two ways",
    "Date,A\n291223,1.5\n020124,1.6\n": "'291223', which can be read in two ways",
    "Date,A\n122923,1.5\n10224,1.6\n": "'122923', which can be read in two ways",
    "Date,A\n13/02/2024,1.5\n02/14/2024,1.6\n": "line 3 has '02/14/2024', which is not a date",
    "Date,A\n2024-01-02,1.5\n,1.6\n": "line 3 has no date",
    "Date,A\nsoon,15\n2024-01-02,16\n2024-01-03,17\n": "line 2 has 'soon'",
    "Date,A\n2024-01-02,1.5\n2024-01-03,1.5\nAverage,1.5\n": "line 4 is labelled Average",
    'Date,A\n2024-01-02,"1,250"\n2024-01-03,990\n': "'1,250', which can be read in two ways",
    "Date;A\n2024-01-02;1.250\n2024-01-03;990\n": "'1.250', which can be read in two ways",
    "Date;A\n2024-01-02;1.25\n2024-01-03;1,5\n": "decimal mark is not that of the others",
    "Date,A\n2024-01-02,1,250.50\n": "line 2 has 3 cells, not 2",
    "Date,A,B,Volume\n2024-01-02,1.5,2,900\n": "whether column Volume is an asset",
    "Date,Open,High\n2024-01-02,1.5,2\n": "whether column High is an asset",
    "Date,A,B,Total\n2024-01-02,1.5,2,3.5\n": "whether column Total is an asset",
    "Date,T. Rowe Price,Open Text\n2024-01-02,1.5,2\n": "whether column Open Text is an asset",
    "Date,A close,B\n2024-01-02,1.5,2\n": "whether column B is an asset",
    "Date,A,B\n2024-01-02,1.5,#REF!\n": "column B, has no price",
    "Date,A,A\n2024-01-02,1.5,2\n": "two columns are named A",
    "Date,k,A\n2024-01-02,1,2.5\n2024-01-03,2,2.5\n2024-01-04,3,2.5\n": "column k may number the rows",
    "Date,Ticker,Close\n2024-01-02,A,1.5\n2024-01-02,B,2\n2024-01-03,A,1.5\n": "B has no price on 2024-01-03",
    "A,B\n1.5,2\n1.6,2\n": "no column has dates",
    "": "no row has a date and a price",
}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "prices.csv").write_text(text, "utf-8")
        return read_prices(tmp_path / "prices.csv")

    return read


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame_and_its_file_give_the_prices_in_order(read, name):
    before = FRAMES[name].copy()
    assert np.array_equal(read_prices(FRAMES[name]), PRICES) and FRAMES[name].equals(before)
    assert np.array_equal(read(FRAMES[name].to_csv()), PRICES)


@pytest.mark.parametrize("site", SINGLES)
def test_a_download_gives_its_closing_prices(read, site):
    assert np.array_equal(read(SINGLES[site]), PRICES[:, :1])
    if site != "yfinance":
        assert np.array_equal(read_prices(pd.read_csv(io.StringIO(SINGLES[site]))), PRICES[:, :1])


@pytest.mark.parametrize("price", ["1½", "–3.5", "£2.5"])
def test_a_price_that_is_not_utf_8_is_refused_and_a_name_is_not(tmp_path, price):
    path = tmp_path / "prices.csv"
    path.write_text("Date,Nestlé,B\n2024-01-02,1.5,2\n", "cp1252")
    assert read_prices(path).tolist() == [[1.5, 2]]
    path.write_text(f"Date,A,B\n2024-01-02,1.5,{price}\n", "cp1252")
    with pytest.raises(InputError, match=r"column B, has .* not UTF-8"):
        read_prices(path)


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_as_people_save_it(read, name):
    assert np.array_equal(read(TEXTS[name]), PRICES)


@pytest.mark.parametrize(
    "format",
    [
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%y",
        "%Y/%m/%d",
        "%d-%b-%y",
        "%A, %B %d, %Y",
        "%m/%d/%Y %I:%M %p",
        "%FT%TZ",
    ],
)
def test_dates_as_people_spell_them(read, format):
    assert np.array_equal(read(FRAME.sample(frac=1, random_state=1).to_csv(date_format=format)), PRICES)


@pytest.mark.parametrize("text", FAULTS)
def test_a_fault_is_named(read, text):
    with pytest.raises(InputError, match=FAULTS[text]):
        read(text)


def test_a_gap_in_a_frame_is_named():
    frame = FRAME.drop(DAYS[2]).reindex(DAYS)
    for form in (frame, frame.convert_dtypes(), frame.map("${}".format, na_action="ignore")):
        with pytest.raises(InputError, match="row 3, column ZZZ, has no price"):
            read_prices(form)


def test_a_missing_month_is_named():
    with pytest.warns(UserWarning, match="gap of 44 days before 2024-02-29"):
        assert np.array_equal(read_prices(FRAME.rename({DAYS[-1]: pd.Timestamp("2024-02-29")})), PRICES)

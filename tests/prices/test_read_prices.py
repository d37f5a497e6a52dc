import csv
import io
from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linklab.data.prices import read_prices

EXPECTED = {pd.Timestamp("2024-03-08"): 1234.5, pd.Timestamp("2024-03-13"): 987.25}
TWO_TICKERS = (
    "Price,Close,Close,Open,Open\nTicker,AAA,BBB,AAA,BBB\nDate,,,,\n"
    "2024-03-08,1,1234.5,3,4\n2024-03-13,5,987.25,7,8"
)
BY_TICKER = (
    "Ticker,AAA,AAA,BBB,BBB\nPrice,Open,Close,Open,Close\nDate,,,,\n"
    "2024-03-08,1,2,3,1234.5\n2024-03-13,5,6,7,987.25"
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("prices") / "mine.csv"

    def read(text, **options):
        path.write_bytes(text.encode())
        return read_prices(path, **options)

    return read


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Date,Close,Adj Close\n2024-03-08,1,1234.5\n2024-03-13,2,987.25", "Adj Close"),
        ("date,close,adjClose,adjOpen\n20240308,1,1234.5,3\n20240313,2,987.25,4", "adjClose"),
        ("Date,Close,Adj Close\n2024-03-08,1234.5,\n2024-03-13,987.25,", "Close"),
        ("Date,Prev Close,Last,Close\n8-Mar-24,1,2,1234.5\n13-Mar-24,3,4,987.25", "Close"),
        ('\ufeff"Date","Price"\n"03/13/2024","987.25"\n"03/08/2024","1,234.50"', "Price"),
        ("Date, Close/Last\n03/13/2024, $987.25\n03/08/2024, $1234.5", "Close/Last"),
        ("Datum;Schlusskurs\n13.03.24;987,25 €\n08.03.24;1.234,50 €\n\n", "Schlusskurs"),
        ("\nData,Zamknięcie\r\n2024-03-08,1234.5\r\n2024-03-13,987.25", "Zamknięcie"),
        ("Date;Clôture\n8 mars 2024;1\u202f234,5\n13 mars 2024;987,25", "Clôture"),
        ("Fecha;Cierre;Cierre ajustado\n8/3/2024;1;1234,5\n13/3/2024;2;987,25", "Cierre ajustado"),
        ("Data;Chiusura (EUR)\n45359;1234,5\n45364;987,25\nTotale;22221", "Chiusura (EUR)"),
        ("Data\tFechamento\n2024/03/08\tR$ 1.234,5\n2024/03/13\tR$ 987,25", "Fechamento"),
        ("Slotkoers;Datum\n1'234.5;08-03-2024\n987.25;13-03-2024", "Slotkoers"),
        ("Price,Close\nTicker,AA\nDate,\n2024-03-08,1234.5\n2024-03-13,987.25", "Close AA"),
        ("Date,Close\n2024-03-08 00:00+09:00,1234.5\n2024-03-13T23:00:00-04:00,987.25", "Close"),
        (",Close\n2024-03-08,1234.5\n2024-03-13,987.25", "Close"),
        (
            "Price type,Close\nDate,2024-04-01\n\nSymbol,Date,Close\nAA,2024-03-08,1234.5\n"
            "AA,2024-03-13,987.25\nSource: a, b, c, d",
            "Close",
        ),
    ],
)
def test_downloads_need_no_options(read, capsys, text, column):
    prices = read(text)
    assert list(prices.items()) == list(EXPECTED.items())
    assert prices.dtype == float
    assert f"2 prices from the column {column!r} of mine.csv" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Päivä;Avaus;Päätös\n8.3.2024;1;1234,5\n13.3.2024;2;987,25", "päätös"),
        (TWO_TICKERS, "Close BBB"),
        (TWO_TICKERS, "BBB"),
        (BY_TICKER, "BBB"),
    ],
)
def test_a_column_can_be_chosen(read, text, column):
    with pytest.raises(ValueError, match=r"Pass column= one of .*(Päätös|BBB)"):
        read(text)
    assert read(text, column=column).to_dict() == EXPECTED


def test_doubts_are_refused_until_an_option_settles_them(read):
    text = "Date;Close\n03/04/2024;1.234"
    with pytest.raises(ValueError, match=r"line 2: '03/04/2024' could be .* dayfirst=True"):
        read(text)
    with pytest.raises(ValueError, match=r"line 2: '1.234' could be 1.234 or 1234.* decimal="):
        read(text, dayfirst=True)
    assert read(text, dayfirst=True, decimal=",").to_dict() == {pd.Timestamp(2024, 4, 3): 1234}
    assert read(text, dayfirst=False, decimal=".").to_dict() == {pd.Timestamp(2024, 3, 4): 1.234}


def test_it_says_what_it_left_out_and_assumed(read, capsys):
    read("Date,Close\n2024-03-07,null\n2024-03-08T15:00Z,2\n2024-03-11,\nTotal,2")
    assert capsys.readouterr().out.splitlines()[1:] == [
        "Left out 2 rows without a price, starting at line 2.",
        "Left out 1 row without a date at the foot of the file, starting at line 5.",
        "Dates are taken as written, whatever their time zone, as on line 3: '2024-03-08T15:00Z'.",
    ]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ("2024-03-08;1\n2024-03-08;2", {}, "line 3: '2024-03-08' repeats the date of line 2"),
        ("2024-03-08;0", {}, "line 2: '0' is not a positive price"),
        ("2024-03-08;-37,63", {}, "line 2: '-37,63' is not a positive price"),
        ("2024-03-08;#DIV/0!", {}, "line 2: '#DIV/0!' is not a number"),
        ("2024-03-08;1e999", {}, "is not a number"),
        ("2024-03-08;null", {}, "has no prices"),
        ("", {}, "no row under the header has a date"),
        ("1709856000;1", {}, "no row under the header has a date"),
        ("2024-02-30;1", {}, "line 2: '2024-02-30' is not a date"),
        ("2024-03-08;1\nsoon;2\n2024-03-11;3", {}, "line 3: 'soon' is not a date"),
        ("13/03/2024;1\n03/14/2024;2", {}, "line 2: .* day first, but line 3: .* month first"),
        ("2024-12-03;1\n03/13/2024;2", {}, "line 3: .* may have swapped day and month"),
        ("24-03-12;1\n24-03-13;2", {}, "may begin with the year"),
        ("2024-03-08;1.5\n2024-03-11;1,5", {}, "line 2: .* point, but line 3: .* comma"),
        ("13/03/2024;1", {"dayfirst": False}, "not a date with dayfirst=False"),
        ("2024-03-08;1,5", {"decimal": "."}, "not a number with decimal='.'"),
        ("2024-03-08;1", {"column": "Shut"}, "The columns are 'Date', 'Close'"),
        ("2024-03-08;1", {"column": 1}, "column= takes"),
        ("2024-03-08;1", {"dayfirst": "no"}, "dayfirst= takes"),
        ("2024-03-08;1", {"decimal": ";"}, "decimal= takes"),
    ],
)
def test_bad_values_are_refused(read, rows, options, message):
    with pytest.raises(ValueError, match=message):
        read("Date;Close\n" + rows, **options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Date,Ticker,Close\n2024-03-08,AA,1\n2024-03-11,BB,2", "names 2 different series"),
        ("Date,Close,Date,Close\n2024-03-08,1,2024-03-11,2", "several columns are headed"),
        ("Date,Close\n2024-03-08,12,5", "line 2: there are more cells"),
        (f"Date,Close\n2024-03-08,{'1' * 61}", "line 2: '1+' is not a number"),
        ("2024-03-08,1\n2024-03-11,2", "needs a header row"),
    ],
)
def test_bad_shapes_are_refused(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@given(
    cents=st.dictionaries(
        st.dates(date(1970, 1, 1), date(2025, 12, 31)), st.integers(1, 10**9), min_size=1
    ),
    separator=st.sampled_from(",;\t"),
    spelling=st.sampled_from(
        ["%Y-%m-%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y"]
    ),
    time=st.sampled_from(["", " 00:00:00-05:00", " 4:00 PM"]),
    marks=st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\xa0", ",")]),
    places=st.sampled_from([2, 3]),
    order=st.sampled_from([list, sorted, lambda days: sorted(days, reverse=True)]),
)
def test_a_round_trip_is_exact_or_asks(
    read, cents, separator, spelling, time, marks, places, order
):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(["Date", "Close"])
    for day in order(cents):
        number = f"{cents[day] / 100:,.{places}f}".translate(dict(zip(b",.", marks, strict=True)))
        writer.writerow([day.strftime(spelling) + time, number])

    try:
        prices = read(text.getvalue())
    except ValueError as refusal:
        if "dayfirst=" in str(refusal):
            assert all(day.day <= 12 for day in cents)
        else:
            assert places == 3 and "decimal=" in str(refusal)
        prices = read(text.getvalue(), dayfirst=spelling.startswith("%d"), decimal=marks[1])
    assert list(prices.items()) == [(pd.Timestamp(day), cents[day] / 100) for day in sorted(cents)]

import datetime

import pandas as pd
import pytest

from engine import InputError, read_table
from engine.reading import kind_of, with_kinds

from .reading import CASES, column_of, like, read, refusal, said, values
from .test_formats import saved, workbook, written_by

DAYS = pd.to_datetime(["2020-01-14", "2021-03-04", "1999-12-31"])
TIMES = DAYS + pd.to_timedelta(["00:05:00", "12:30:00", "23:59:00"])
AMBIGUOUS = ["01/02/2020", "03/04/2020"]


@pytest.mark.parametrize(
    ("dates", "form"),
    [
        *((DAYS, form) for form in ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d-%b-%y", "%d%b%Y"]),
        *((DAYS, form) for form in ["%B %d, %Y", "%A, %d %B %Y", "%Y年%m月%d日"]),
        *((TIMES, form) for form in ["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S.%fZ", "%Y-%m-%dT%H:%M:%S+01:00"]),
        *((TIMES, form) for form in ["%m/%d/%Y %I:%M %p", "%Y%m%dT%H%M%S", "%a, %d %b %Y %H:%M:%S GMT", "%d%b%Y:%X"]),
        *((DAYS.to_period("M").to_timestamp(), form) for form in ["%Y-%m", "%b-%Y", "%B %Y", "%m/%Y"]),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_dates_read_back_in_every_spelling(dates, form):
    table = column_of([*(date.strftime(form) for date in dates), "", "NA"])
    assert values(table.frame["x"]) == [*dates, None, None] and kind_of(table.frame["x"]) == "date"


@pytest.mark.parametrize("dates", [DAYS, TIMES], ids=["days", "times"])
def test_every_format_gives_the_stored_dates(dates):
    frame = pd.DataFrame({"x": dates, "y": [1, 2, 3]})
    files = [
        saved(lambda file: frame.to_excel(file, index=False)),
        saved(frame.to_parquet),
        saved(frame.assign(x=dates.tz_localize("Asia/Tokyo")).to_parquet),
        saved(lambda file: frame.to_stata(file, write_index=False)),
        frame.to_json(orient="records", date_format="iso"),
        *(written_by(writer, frame) for writer in ("write_sav", "write_xport")),
    ]
    assert [values(read(file).frame["x"]) for file in files] == [list(dates)] * len(files)


def test_far_and_impossible_dates():
    assert values(read_table(CASES / "int96.parquet").frame["t"])[1] == datetime.datetime(9999, 12, 31)
    assert values(read_table(CASES / "far_date.dta").frame["seen"]) == [pd.Timestamp("2014-10-04"), None]


def test_typed_dates_beside_stored_ones():
    content = workbook(S=[["x", "y"], [datetime.date(2020, 1, 14), 1], ["04/03/2021", 2], ["31/12/1999", 3]])
    assert values(read(content).frame["x"]) == list(DAYS)


def test_an_order_that_nothing_settles_is_asked_for():
    table = column_of(AMBIGUOUS)
    assert table.left_out["x"] == "day or month first?" and "“01/02/2020”" in said(table)
    assert column_of([*AMBIGUOUS, "13/01/2020", "01/13/2020"]).left_out["x"] == "day or month first?"
    with pytest.raises(InputError, match="day or the month first"):
        with_kinds(table, {"x": "date"})
    assert column_of(AMBIGUOUS, dates="day_first").frame["x"].dt.month.tolist() == [2, 4]
    assert column_of(AMBIGUOUS, dates="month_first").frame["x"].dt.month.tolist() == [1, 3]
    assert "dates must be" in refusal("x\n1\n", dates="uk")


def test_a_file_to_score_follows_trainings_order():
    table = read("x\n13/01/2020\n01/02/2020\n")
    new = like(table, "X\n01/02/2021\n2021-05-06\n02/13/2021\nsoon\n")
    assert values(new.frame["x"]) == [pd.Timestamp("2021-02-01"), pd.Timestamp("2021-05-06"), None, None]
    assert "“02/13/2021” (line 4) and “soon” (line 5) are counted as missing" in said(new)
    assert like(table, "x\n01/02/2021\n", dates="month_first").frame["x"].dt.month.tolist() == [1]
    with pytest.raises(InputError, match="day or the month first"):
        like(read("x\n2020-01-13\n"), "x\n01/02/2021\n")


@pytest.mark.parametrize("number", [20200114, 43844, 1578960000, 1578960000000])
def test_a_number_is_a_date_only_when_the_user_says_so(number):
    assert values(column_of([number]).frame["x"]) == [number]
    assert values(column_of([number], kinds={"x": "date"}).frame["x"]) == [DAYS[0]]


@pytest.mark.parametrize("cells", [["1.2.10", "1.3.11"], ["10-12", "13-15"], ["2018-19", "2019-20", "2011-12"]])
def test_what_only_resembles_dates_stays_text(cells):
    assert values(column_of(cells).frame["x"]) == cells


def test_a_kind_that_would_blank_a_column_is_refused():
    assert "holds no numbers" in refusal("x\n2020-01-14\n", kinds={"x": "numeric"})
    assert "holds no dates" in refusal("x\noak\n", kinds={"x": "date"})

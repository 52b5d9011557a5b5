"""Numbers as people write them."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import read_table
from engine.reading import ReadingSettings, kind_of

from .reading import CASES, column_of, like, read, said, values

NEGATIVES = ["-{before}{digits}{after}", "{before}-{digits}{after}", "−{before}{digits}{after}"]
NEGATIVES += ["{before}{digits}-{after}", "({before}{digits}{after})", "{before}({digits}){after}"]
UNITS = [("", ""), ("$", ""), ("R$ ", ""), ("CHF ", ""), ("", " €"), ("", "%"), ("", " bhp"), ("", "kg"), ("", " km/h")]
MARKS = [(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", " "), (",", "\u202f")]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(-(10**9), 10**9), min_size=12, max_size=20, unique=True),
    st.sampled_from(NEGATIVES),
    st.sampled_from(UNITS),
    st.sampled_from(MARKS),
    st.sampled_from(["{}", '="{}"', " {} "]),
)
def test_numbers_read_back_in_every_style(cents, negative, unit, marks, guard):
    (before, after), numbers = unit, [Decimal(each) / 100 for each in cents]
    if any(map(str.islower, after)):
        negative = NEGATIVES[0]

    def written(number):
        digits = f"{abs(number):,.2f}".translate({ord("."): marks[0], ord(","): marks[1]})
        form = negative if number < 0 else "{before}{digits}{after}"
        return guard.format(form.format(before=before, digits=digits, after=after))

    table = column_of(map(written, numbers))
    assert values(table.frame["x"]) == [float(number / 100 if after == "%" else number) for number in numbers]
    assert table.units.get("x", "") == (before + after).strip()


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$-", "$ -  ", "$5.00"], [0, 0, 5]),
        (["10,000+", "500+", "10,000+", "500+"], [10_000, 500, 10_000, 500]),
        (["1 year", "2 years", "10+ years"], [1, 2, 10]),
        (["€5", "7 EUR", "9"], [5, 7, 9]),
        (["0:10:00", "46:53:45"], [600, 168_825]),
        (["45%", "0.5"], [0.45, 0.5]),
    ],
)
def test_other_styles(cells, numbers):
    assert values(column_of(cells).frame["x"]) == numbers


@pytest.mark.parametrize(
    "cells",
    [
        ["<=50K", ">50K"],
        ["<5", ">5"],
        ["0", "1", "2", "3+"],
        ["2+", "2", "2-"],
        ["1st", "2nd", "3rd"],
        ["12A", "14A", "15A"],
        ["36-month", "60-month"],
        ["1 Poor", "2 Fair", "3 Good"],
        ["6 months", "1 year", "2 years"],
    ],
)
def test_labels_that_hold_digits_stay_categories(cells):
    table = column_of(cells * 3)
    assert values(table.frame["x"]) == cells * 3 and "x" not in table.left_out


def test_a_guarded_code_stays_a_code_and_guarded_text_loses_its_guard():
    assert values(column_of(['="01067"', "'01069", '="80331"']).frame["x"]) == ["01067", "01069", "80331"]
    assert values(column_of(["'-ve", "'+ve", "'tis"]).frame["x"]) == ["-ve", "+ve", "'tis"]


def test_a_bound_lies_just_beyond_its_number():
    table = read("x\n0.5\n7.5\n")
    below, above, at_most, below_zero = like(table, "x\n<1\n> 1\n≤1\n<0\n").frame["x"]
    assert 0.999 < below < 1 == at_most < above < 1.001 and -0.001 < below_zero < 0


def test_units_are_never_merged():
    assert read_table(CASES / "currencies.csv").left_out == {"price": "mixed units: €, ¥, £ and $"}
    table = column_of([*(f"{n}.5 kmpl" for n in range(10, 60)), "17.3 km/kg"])
    assert kind_of(table.frame["x"]) == "categorical" and table.left_out["x"] == "mixed units: kmpl and km/kg"
    assert "x" in column_of(["45%", "50", "20%"]).left_out
    assert values(column_of([*range(100, 300), "5 dozen"]).frame["x"])[-1] is None


def test_a_new_file_keeps_to_trainings_unit():
    new = like(read("x\n1000 CC\n1500 CC\n"), "x\n1010 cc\n1200\n2 litres\n3 litres\n")
    assert values(new.frame["x"]) == [1010, 1200, None, None] and "“2 litres” (line 4)" in said(new)


def test_a_model_of_an_older_format_keeps_its_whole_per_cents():
    table = read("x\n45%\n7%\n")
    assert values(like(table, "x\n45%\n").frame["x"]) == [0.45]
    assert values(like(table, "x\n45%\n50\n", ReadingSettings(decimal=".", whole_per_cents=True)).frame["x"]) == [
        45,
        50,
    ]

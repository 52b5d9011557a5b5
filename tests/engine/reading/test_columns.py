from pathlib import Path

import pytest

from engine import InputError, read_table
from engine.reading import kind_of, with_kinds
from engine.reading.typed_column import MOST_SORTED
from tests.engine.reading.reading import column_of, read, rows, said, values


@pytest.mark.parametrize("word", ["?", "NA", "N/A", "NaN", "null", "inf", "-Infinity", "#DIV/0!", "#N/A", "1e999"])
@pytest.mark.parametrize("n_numbers", [2, 2000])
def test_missing_among_numbers(word, n_numbers):
    table = column_of([1.5] * (n_numbers // 15) + [word, "", *[2] * n_numbers])
    assert table.frame["x"].isna().sum() == 2 and table.frame["x"].iloc[-1] == 2
    assert f"“{word}” is read as missing" in said(table)


def test_only_empty_and_a_question_mark_are_missing_in_text():
    cells = ["None", "NA", "?", "", "Some"]
    assert values(column_of(cells).frame["x"]) == ["None", "NA", None, None, "Some"]
    assert "“NA” and “None” stay categories" in said(column_of(cells))
    assert values(column_of(cells, missing=["NA"]).frame["x"]) == ["None", None, "?", None, "Some"]
    assert values(column_of([3, -999, 5], missing=["-999"]).frame["x"]) == [3, None, 5]


@pytest.mark.parametrize("codes", [["007", "012", "345"], ["12345678901234567891", "12345678901234567892", "5"]])
def test_codes_stay_text(codes):
    table = column_of(codes)
    assert values(table.frame["x"]) == codes and "kept as text" in said(table)
    assert kind_of(column_of(codes, kinds={"x": "numeric"}).frame["x"]) == "numeric"


@pytest.mark.parametrize(
    ("cells", "numbers", "remark"),
    [
        (["1,234", "12,345,678", "56"], [1234, 12345678, 56], "thousands"),
        (["1.234,5", "2,25", "1.000"], [1234.5, 2.25, 1000], "decimal marks"),
        (["1 234", "12\u202f000", "1'500"], [1234, 12000, 1500], "thousands"),
        (["$1,200.50", "-$3", "($4.25)"], [1200.5, -3, -4.25], "numbers in $"),
        (["12,50 €", "3 €", "0,125 €"], [12.5, 3, 0.125], "numbers in €"),
        (["50%", "7.5 %", "-1%"], [0.5, 0.075, -0.01], "per cent"),
        (["−3", "１２", "+1e2"], [-3, 12, 100], ""),
        (["1.5", "2,5", "3.25"], [1.5, 2.5, 3.25], "decimal marks"),
    ],
)
def test_numbers_as_people_write_them(cells, numbers, remark):
    table = column_of(cells)
    assert values(table.frame["x"]) == numbers and remark in said(table)


def test_an_ambiguous_number_follows_the_rest_of_the_file_or_is_pointed_out():
    assert rows(read("a;b\n1.234;0,5\n2.500;1,5\n")) == [[1234, 0.5], [2500, 1.5]]
    doubtful = read("a;b\n1.234;x\n2.500;y\n")
    assert values(doubtful.frame["a"]) == [1.234, 2.5] and "set the decimal mark" in said(doubtful)
    assert values(read("a;b\n1.234;x\n2.500;y\n", decimal=",").frame["a"]) == [1234, 2500]


def test_stray_words_among_numbers_are_named():
    cells = [*range(100, 300), "about 7", "tbc"]
    table = column_of(cells)
    assert values(table.frame["x"])[-3:] == [299, None, None]
    assert "“about 7” (line 202) and “tbc” (line 203)" in said(table)
    assert values(column_of(cells, kinds={"x": "categorical"}).frame["x"])[-1] == "tbc"


def test_many_words_among_numbers_make_categories_but_not_silently():
    table = column_of([*range(100, 130), *(f"A/{n}" for n in range(15))])
    assert kind_of(table.frame["x"]) == "categorical" and "“A/0” (line 32)" in said(table)


def test_a_word_among_a_few_numbers_is_a_category():
    assert list(column_of(["2", "2.0", "4.0", "more"] * 5).frame["x"].cat.categories) == ["2", "4", "more"]


def test_spellings_of_a_word_merge_into_the_commonest():
    cells = ["yes", "Yes", "YES", "Yes", "no", "NO", "no"]
    table = column_of(cells)
    assert values(table.frame["x"]) == ["Yes"] * 4 + ["no"] * 3 and "“NO” into “no”" in said(table)
    assert values(column_of(cells, merge_spellings=False).frame["x"]) == cells


@pytest.mark.parametrize(
    "cells", [["AA", "Aa", "aa"], ["AAA", "Aaa", "aaa"], ["AaBb", "AABb", "aabb"], ["Rome", "Rome."]]
)
def test_codes_whose_case_may_matter_are_kept_apart(cells):
    table = column_of(cells)
    assert values(table.frame["x"]) == cells and "kept apart" in said(table)


def test_a_column_with_more_values_than_are_sorted():
    cells = [f"C-{n}" for n in range(MOST_SORTED + 1, 0, -1)] + ["", " C-7 "]
    column = column_of(cells, kinds={"x": "categorical"}).frame["x"]
    assert values(column) == [*cells[:-2], None, "C-7"] and len(column.cat.categories) == MOST_SORTED + 1


def test_awkward_text_stays_as_typed():
    path = Path(__file__).parents[2] / "data" / "awkward_text.csv"
    table = read_table(path)
    assert list(table.frame) == ["path:dir", 'say "hi"', "<b>bold</b>", "$cost$", "out_come_"]
    assert rows(table) == [line.split(",") for line in path.read_text("utf-8").splitlines()[1:]]


def test_switching_kinds_goes_back_to_the_cells():
    table = with_kinds(column_of(["10", "2", "NA", "2"]), {"x": "categorical"})
    assert values(table.frame["x"]) == ["10", "2", "NA", "2"]
    assert values(with_kinds(table, {"x": "numeric"}).frame["x"]) == [10, 2, None, 2]
    assert list(column_of([10, 2, 1], kinds={"x": "categorical"}).frame["x"].cat.categories) == ["1", "2", "10"]
    with pytest.raises(InputError, match="holds no numbers"):
        with_kinds(table, {"y": "numeric"})


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("when", [f"2024-01-{1 + n % 9:02} 10:00" for n in range(30)], None),
        ("when", [f"{1 + n % 9}/1/2024" for n in range(30)], "day or month first?"),
        ("when", [f"{1 + n % 9} Jan 2024" for n in range(30)], None),
        ("Start date", [45000 + n % 9 for n in range(30)], "dates written as numbers"),
        ("PID", [526301100 + n * 7919 % 1000 for n in range(30)], "likely identifier"),
        ("paid", [10_000 + n * 37 for n in range(30)], None),
        ("customer", [f"K-{n * 7}" for n in range(30)], "likely identifier"),
        ("PassengerId", [n * 7 for n in range(30)], "likely identifier"),
        ("n", range(1, 31), "likely identifier"),
        ("comment", [f"it was late by {n} days" for n in range(30)], "likely free text"),
        ("blank", [""] * 30, "no values"),
        ("income", [1000 + n * 37 for n in range(30)], None),
        ("store_id", [n % 3 for n in range(30)], None),
        ("age", ["10-12", "13-15", "16-18"] * 10, None),
        ("answer", [f"I agree with statement {n % 6}" for n in range(30)], None),
    ],
)
def test_columns_that_start_left_out(name, cells, reason):
    table = read(f"{name},y\n" + "".join(f"{cell},a\n" for cell in cells))
    assert table.left_out.get(name) == reason
    assert (reason or "") in said(table)

"""Files as survey tools, statistics offices and other programs write them."""

import io

import pytest
from pandas.testing import assert_frame_equal

from engine import InputError, read_table
from engine.reading import known_columns, match_table, with_kinds
from tests.engine.reading.reading import CASES, column_of, read, rows, said, values

NUMBERED = ["column 1", "column 2", "column 3", "column 4"]


@pytest.mark.parametrize(
    ("file", "n_rows", "names", "second_row", "note"),
    [
        ("spaces_then_tab.txt", 4, NUMBERED, [2.5, 6, 30, "grey owl"], "without a header"),
        ("orange.tab", 4, ["size", "colour", "fate"], ["small", "blue", "drop"], "Orange"),
        ("second_header.csv", 4, ["id", "Do you cycle?", "Region"], [12, "No", "South"], "lines 1 and 2"),
        ("sparse_header.csv", 4, ["Tea", "Milk", "Juice", "Cola", "Region"], [2, 1, 4, 3, "South"], "lines 1 and 2"),
        ("header_one_short.csv", 4, ["column 1", "width", "height"], ["oak", 2.5, 30], "one name short"),
        ("tick_all.csv", 4, ["picks", "hours", "y"], ["1,2", 1.5, "b"], "looks like a list"),
        ("subtotals.tsv", 4, ["Notes", "Year", "Kind", "Count"], [None, 2001, "y", 7], "lines 4, 7 and 8"),
        ("subtotals.tsv", 4, ["Notes", "Year", "Kind", "Count"], [None, 2001, "y", 7], "lines 9, 10, 11 and 12"),
        ("dot_missing.csv", 6, ["dose", "y"], [None, "b"], "“.” is read as missing"),
        ("merged.xlsx", 6, ["team", "score", "result"], ["red", 1, "ok"], "Filled 4 cells"),
    ],
)
def test_a_file_is_read_rightly_and_says_how(file, n_rows, names, second_row, note):
    table = read_table(CASES / file)
    assert (len(table.frame), list(table.frame), rows(table)[1]) == (n_rows, names, second_row)
    assert note in said(table)


def test_per_cents_are_the_same_in_text_and_in_a_workbook():
    assert_frame_equal(read_table(CASES / "per_cent.xlsx").frame, read_table(CASES / "per_cent.csv").frame)


def test_a_backslash_escapes_a_quote_only_where_nothing_else_pairs_them_up():
    assert values(read_table(CASES / "backslash_quote.csv").frame["item"]) == ['5" nail, steel', "bolt", "nut", "pin"]
    assert values(read('a,b\n"say \\"hi\\"",1\n"5\\"",2\n').frame["a"]) == ['say "hi"', '5"']
    assert values(read('a,b\n"C:\\dir\\","x"\n"D:\\","y"\n').frame["a"]) == ["C:\\dir\\", "D:\\"]


def test_a_name_alone_does_not_make_an_identifier():
    assert read_table(CASES / "pixel_row.csv").left_out == {}
    assert read("centroid row,y\n" + "".join(f"{n * 37 % 251},a\n" for n in range(300))).left_out == {}
    assert read("row,y\n" + "".join(f"{n + 5},a\n" for n in range(9))).identifier == "row"


def test_orange_gives_kinds_and_roles():
    table = read("name\tlegs\tsize\tkind\nstring\td\tc\tbird fish\nmeta\t\t\tclass\nowl\t2\t1\tbird\neel\t0\t3\tfish\n")
    assert rows(table) == [["owl", "2", 1, "bird"], ["eel", "0", 3, "fish"]]
    assert (table.target, list(table.left_out)) == ("kind", ["name"])
    assert rows(read("a\tb\nc\td\n\t\n1\t2\n3\t4\n")) == [[1, "2"], [3, "4"]]
    assert len(read("cap,gill\nc,d\nm,w\nc,w\nm,d\n").frame) == 4


def test_three_header_rows_and_groups_that_share_names():
    ids = '"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"'
    table = read(f"Q1,Q2\nHow old are you?,Do you cycle?\n{ids}\n31,Yes\n45,No\n22,Yes\n50,No\n")
    assert list(table.frame) == ["Q1", "Q2"] and rows(table) == [[31, "Yes"], [45, "No"], [22, "Yes"], [50, "No"]]
    table = read("id,Before,,After,\n,Tea,Milk,Tea,Milk\n7,1,2,3,4\n8,2,1,4,3\n9,4,3,1,2\n")
    assert list(table.frame) == ["id", "Before: Tea", "Before: Milk", "After: Tea", "After: Milk"]


def test_a_survey_whose_ticked_boxes_repeat_their_labels():
    table = read("id,Which?,,Age\n,Tea,Milk,Response\n1,Tea,,18-29\n2,,Milk,30-44\n3,Tea,Milk,18-29\n")
    assert list(table.frame) == ["id", "Tea", "Milk", "Age"] and len(table.frame) == 3
    assert values(column_of(["1", "1,2", "1,2,3", "2", "3", "1,4", "4"]).frame["x"])[:3] == ["1", "1,2", "1,2,3"]


def test_a_block_of_notes_under_a_heading():
    table = read(
        "town,item,n\nEly,a,1\nEly,b,2\nEly Total,,3\nRye,a,4\n\nNotes\n1. Early figures, may change\n2. In tonnes\n"
    )
    assert rows(table) == [["Ely", "a", 1], ["Ely", "b", 2], ["Rye", "a", 4]]


def test_the_controls_settle_what_was_guessed():
    assert len(read_table(CASES / "second_header.csv", header_row=1).frame) == 5
    assert len(read_table(CASES / "subtotals.tsv", odd_rows="keep").frame) == 11
    assert values(with_kinds(read_table(CASES / "tick_all.csv"), {"picks": "numeric"}).frame["picks"]) == [
        1,
        1.2,
        3,
        2.3,
    ]


@pytest.mark.parametrize(
    "content",
    [
        "arm,outcome\nA,Response\nB,None\nA,None\nB,Response\n",
        "sex,year,n\nMale,1,5\nFemale,1,7\nTotal,1,12\nMale,2,4\nFemale,2,9\nTotal,2,13\n",
        "actual,predicted\ncat,cat\ndog,dog\ndog,dog\ndog,dog\ndog,dog\n",
    ],
)
def test_rows_that_only_resemble_headers_or_totals_are_kept(content):
    assert len(read(content).frame) == content.count("\n") - 1


def test_decimal_commas_beside_points_stay_numbers_unless_they_could_be_lists():
    assert rows(read("price;version\n1,5;1.1\n4,2;1.2\n")) == [[1.5, 1.1], [4.2, 1.2]]


def test_a_stream_read_twice_is_said_to_be_at_its_end():
    read_table(stream := io.BytesIO(b"a,b\n1,2\n"))
    with pytest.raises(InputError, match="at its end"):
        read_table(stream)


def test_a_missing_word_that_matches_nothing_gets_a_note():
    table = column_of([1.5, "-999.0", "na"], missing=["?", "-999", "NA", "-99"])
    assert [note.words for note in table.notes if note.kind == "doubt"] == [("-99",)]


def test_a_word_for_missing_numbers_is_missing_among_text_unless_the_words_are_given():
    content = "mass,sex,pet\n3,male,None\nNA,NA,cat\n4,female,cat\n"
    table = read(content)
    assert rows(table)[:2] == [[3, "male", "None"], [None, None, "cat"]] and table.settings.missing == ("?", "NA")
    assert rows(read(content, missing=["?"]))[1] == [None, "NA", "cat"]


def test_true_and_false_reach_1_and_0():
    matched = match_table(read("y,n\n1,1\n0,2\n"), known_columns(read("y\nTrue\nFalse\n").frame))
    assert values(matched.frame["y"]) == ["True", "False"] and "“1” as “True”" in said(matched)

import pytest

from engine import InputError, load_sample
from engine.reading import known_columns, match_table
from tests.engine.reading.reading import read, rows, said, values

KNOWN = {"Play Time": None, "Doors": ["2", "4", "more", "NA"], "Sold": ["No", "Yes"]}


def test_columns_match_whatever_their_order_case_or_padding():
    matched = match_table(read("SOLD ,extra, doors,play_time\nYES,x,4.0,1.5\nno.,y,2,NA\n,z,NA,3\n"), KNOWN)
    assert list(matched.frame) == list(KNOWN)
    assert rows(matched) == [[1.5, "4", "Yes"], [None, "2", "No"], [3, "NA", None]]
    assert "“no.” as “No”" in said(matched) and "never seen" not in said(matched)


def test_unseen_categories_are_counted_and_come_last():
    matched = match_table(read("Play Time,Doors,Sold\n1,3,Yes\nsoon,3,No\n2,4,No\n"), KNOWN)
    assert list(matched.frame["Doors"].cat.categories) == [*KNOWN["Doors"], "3"]
    assert "“Doors”: never seen in training, in 2 rows: “3”." in matched.notes
    assert "“soon” (line 3)" in said(matched)


def test_codes_match_only_as_written():
    matched = match_table(read("a,b\n007,Aa\n7,AA\n"), {"a": ["007"], "b": ["AA", "aa"]})
    assert rows(matched) == [["007", "Aa"], ["7", "AA"]]


def test_categories_that_are_not_text_keep_their_type():
    matched = match_table(read("a,b\nTRUE,1.0\nfalse,2\n"), {"a": [False, True], "b": [1, 2]})
    assert values(matched.frame["a"]) == [True, False] and values(matched.frame["b"]) == [1, 2]


@pytest.mark.parametrize(
    ("header", "cause"),
    [("Play Time,Door,Sold", "no column named “Doors”"), ("Play Time,doors,DOORS", "could each be")],
)
def test_a_missing_or_doubtful_column_is_named(header, cause):
    with pytest.raises(InputError, match=cause):
        match_table(read(f"{header}\n1,2,3\n"), KNOWN)


def test_a_sample_matches_itself():
    table = load_sample("penguins")
    assert rows(match_table(table, known_columns(table.frame))) == rows(table)


def test_cells_go_out_as_they_were_typed():
    table = read('a,b\n 1.50,YES\n\n"$2,000",yes\nNA,?\n')
    assert table.cells.as_typed().to_numpy().tolist() == [[" 1.50", "YES"], ["$2,000", "yes"], ["NA", "?"]]
    assert len(table.frame) == 3

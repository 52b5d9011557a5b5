"""A new file, or a typed row, is read as the training table was."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from engine import InputError
from engine.reading import ReadingSettings, known_columns, match_typed, read_like

from .reading import like, read, rows

THOUSANDS = "income;age;loan\n84.361;49;yes\n5.015;22;no\n"


def test_an_ambiguous_number_is_read_as_in_training():
    table = read(THOUSANDS, decimal=",")
    assert rows(like(table, THOUSANDS))[0] == [84361, 49, "yes"]
    assert rows(like(table, THOUSANDS, decimal="."))[0] == [84.361, 49, "yes"]
    assert rows(like(table, THOUSANDS, ReadingSettings()))[0] == [84.361, 49, "yes"]


def test_a_file_that_speaks_for_itself_is_believed():
    assert rows(like(read(THOUSANDS, decimal=","), "income,age,loan\n84.361,1.5,yes\n")) == [[84.361, 1.5, "yes"]]


def test_each_column_keeps_its_own_mark():
    table = read("a\tb\tc\n1.5\t1,5\t2.5\n1.250\t1,250\t3.5\n")
    assert rows(like(table, "a\tb\tc\n1.250\t1,250\t3\n")) == [[1.25, 1.25, 3]]


def test_the_layout_is_inherited_only_where_it_fits():
    table = read("a;b\nx;y\n1;p\n2;q\n", header_row=2)
    assert rows(like(table, "a;b\nx;y\n3;p\n")) == rows(like(table, "y,x\np,3\n")) == [[3, "p"]]
    headless = read("oak,red\nelm,blue\n", header_row=0)
    assert rows(like(headless, "elm,red\n")) == rows(like(headless, "column 1,column 2\nelm,red\n")) == [["elm", "red"]]


def test_a_code_page_is_inherited_but_unicode_speaks_for_itself():
    text = "şehir,y\nİzmir,a\nMuş,b\n"
    table = read(text.encode("cp1254"), encoding="cp1254")
    assert rows(like(table, text.encode("cp1254"))) == rows(like(table, text.encode())) == rows(table)
    assert rows(like(table, text.encode("utf-16"))) == rows(like(table, text.encode("utf-8-sig"))) == rows(table)
    with pytest.raises(InputError, match="not Windows-1254 text: choose another encoding"):
        like(table, "şehir,y\n".encode("cp1254") + "Žiar,a\n".encode("cp1250"))


@pytest.mark.parametrize("typed", [-999, "-999", "-999.0", " -999 ", None])
def test_a_typed_marker_is_missing(typed):
    table = read("age,town\n30,Ely\n-999.0,Rye\n40,-999\n", missing=["-999"])
    assert rows(table) == [[30, "Ely"], [None, "Rye"], [40, None]]
    assert table.settings.missing_numbers == (-999,)
    matched = match_typed({"town": "ELY", "age": typed}, table.settings, known_columns(table.frame))
    assert rows(matched) == [[None, "Ely"]]


def test_a_marker_can_be_matched_by_its_spelling_alone():
    by_spelling = ReadingSettings(("-999",), missing_by_value=False)
    assert rows(like(read("age,y\n1,a\n"), "age,y\n-999,a\n-999.0,a\n", by_spelling)) == [[None, "a"], [-999, "a"]]


def test_a_short_file_keeps_the_training_tables_identifier():
    table = read("y,ref\n" + "".join(f"{'ab'[row % 2]},K{row}\n" for row in range(9)))
    new = read_like(io.BytesIO(b"y,REF\na,007\n"), table.settings, {"y": ["a", "b"]})
    assert new.identifiers.tolist() == ["007"]


@pytest.mark.parametrize("stored", [[], {"decimal": ";"}, {"missing": "NA"}, {"header_row": True}, {"colour": 1}])
def test_damaged_settings_are_refused(stored):
    with pytest.raises(InputError, match="damaged"):
        ReadingSettings.from_json(stored)


CELLS = st.sampled_from(["1.250", "1,250", "2.5", "2,5", "7", "-999", "-999.0", "", "NA", "yes", "YES", "12%"])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=8),
    st.sampled_from([None, ".", ","]),
    st.sampled_from([["?"], ["-999", "NA"]]),
)
def test_the_training_file_reads_again_as_it_did(cells, decimal, missing):
    content = "a;b;y\n" + "".join(f"{a};{b};k\n" for a, b in cells)
    table = read(content, decimal=decimal, missing=missing, header_row=1)
    assert_frame_equal(like(table, content).frame, table.frame, check_categorical=False)

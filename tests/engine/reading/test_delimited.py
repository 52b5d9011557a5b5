import io

import pytest
from pandas.testing import assert_frame_equal

from engine import InputError, read_table
from engine.reading.formats import delimited
from tests.engine.reading.reading import read, refusal, rows, said, values

CLEAN = (
    "town,size,rooms,sold\nOrléans,1.5,3,yes\nSète,20.25,12,no\nOrléans,7,4,no\nBéziers,3.75,2,yes\nSète,9.5,3,yes\n"
)
LINES = CLEAN.splitlines()
SEMICOLONS = CLEAN.replace(",", ";")

SPELLINGS = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "lined up with spaces": " " + CLEAN.replace(",", "   ").replace("\n", " \n "),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "sep line": "sep=;\n" + SEMICOLONS,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "empty rows": "\n" + CLEAN.replace("no\n", "no\n,,,\n  \n\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "separator after data rows only": LINES[0] + "\n" + ",\n".join(LINES[1:]) + ",\n",
    "title": "House sales, 2024\n\n" + SEMICOLONS,
    "export details": "Exported,2024-01-31\nBy,Ann\n" + CLEAN,
    "group names": "where,measures,measures,outcome\n" + CLEAN,
    "padding": CLEAN.replace(",", " ,\xa0"),
    "loose accents": CLEAN.replace("é", "e\u0301", 1),
    "quotes after spaces": "\n".join(", ".join(f'"{cell}"' for cell in line.split(",")) for line in LINES),
    "12.0": CLEAN.replace(",12,", ",12.0,"),
    "markdown": "```\n"
    + "\n".join(f"| {line.replace(',', ' | ')} |" for line in [LINES[0], "---,---,---,---", *LINES[1:]])
    + "\n```",
}


def test_the_clean_file_needs_no_notes():
    table = read(CLEAN)
    assert rows(table)[:2] == [["Orléans", 1.5, 3, "yes"], ["Sète", 20.25, 12, "no"]]
    assert table.frame.dtypes.astype(str).tolist() == ["category", "float64", "int64", "category"]
    assert table.notes == []


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_spellings_read_as_the_clean_file(spelling):
    assert_frame_equal(read(SPELLINGS[spelling]).frame, read(CLEAN).frame)


def test_paths_and_pasted_text(tmp_path):
    path = tmp_path / "houses.data"
    path.write_bytes(CLEAN.encode())
    assert read_table(path).name == read_table(str(path)).name == "houses.data"
    assert_frame_equal(read_table(io.StringIO(CLEAN)).frame, read_table(path).frame)
    with pytest.raises(InputError, match="no such file"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("code_page", "words"),
    [
        ("cp1252", "très bien,à côté,déjà reçu"),
        ("cp1252", "Größe,für Bücher,München"),
        ("cp1251", "Хорошо,плохо,Я не знаю"),
    ],
)
def test_windows_code_pages(code_page, words):
    content = "answer,n\n" + "".join(f"{word},{n}\n" for n, word in enumerate(words.split(",") * 3))
    assert_frame_equal(read(content.encode(code_page)).frame, read(content).frame)


def test_a_code_page_guessed_from_little_is_pointed_out_and_can_be_overruled():
    assert "words such as “Orléans” look wrong" in said(read(CLEAN.encode("cp1252")))
    overruled = read(CLEAN.encode("cp1252"), encoding="cp1252")
    assert_frame_equal(overruled.frame, read(CLEAN).frame)
    assert overruled.notes == []


def test_a_category_that_comes_once_in_a_long_file():
    words = ["red", "blue"] * 2_000
    words[1_234] = "green"
    assert read("colour,n\n" + "".join(f"{word},1\n" for word in words)).frame["colour"].tolist() == words


def test_one_accent_in_the_last_row_of_a_long_file():
    content = "drink,size\n" + "tea,1\n" * 50_000 + "café,2\n"
    assert values(read(content.encode("cp1252")).frame["drink"])[-1] == "café"


@pytest.mark.parametrize("name", ["BMI", "ID3", "MZ"])
def test_a_first_name_that_is_a_binary_signature(name):
    assert list(read(f"{name},ill\n21.5,no\n30.1,yes\n").frame) == [name, "ill"]


def test_cells_padded_with_nuls():
    assert values(read(b"a,b\nx\0\0\0,1\nyz\0\0,2\n").frame["a"]) == ["x", "yz"]


def test_quoted_cells_keep_separators_quotes_and_line_breaks():
    table = read('a,b\n"x, ""y""",1\n"two\nlines",2\nit\'s,3,4\n5" nail,5\n')
    assert values(table.frame["a"]) == ['x, "y"', "two\nlines", '5" nail']
    assert "Left out line 5: too many cells." in table.notes


@pytest.mark.parametrize("row", ['"open,1', 'x,"open'])
def test_an_unclosed_quote_is_refused_by_line(row):
    assert "line 3 is never closed" in refusal(f"a,b\nx,1\n{row}\ny,2\nz,3\n")


@pytest.mark.parametrize(
    "content", ["1.5,2,a\n2.5,7,b\n3.5,1,a\n", "Yes, No, Some\nYes, No, Full\nNo, Yes, Some\nNo, No, Full\n"]
)
def test_a_first_row_of_data_is_not_taken_for_names(content):
    table = read(content)
    assert list(table.frame) == ["column 1", "column 2", "column 3"]
    assert len(table.frame) == content.count("\n")
    assert "looks like data" in said(table)
    assert len(read(content, header_row=1).frame) == len(table.frame) - 1


def test_columns_may_be_named_by_number():
    assert list(read("2021,2022,2023,kind\n5,3,9,a\n4,4,1,b\n7,1,2,a\n").frame) == ["2021", "2022", "2023", "kind"]


def test_keywords_overrule_the_layout():
    assert list(read(CLEAN, separator=";").frame) == [LINES[0]]
    assert values(read(CLEAN, header_row=0).frame["column 1"])[:2] == ["town", "Orléans"]
    assert list(read(CLEAN, header_row=2).frame) == LINES[1].split(",")
    assert values(read("a,b\né,1\n".encode("cp1252"), encoding="cp1251").frame["a"]) == ["й"]


def test_names_are_made_unique():
    table = read("a,a,,a (2),a\n1,2,3,4,5\n6,7,8,9,0\n")
    assert list(table.frame) == ["a", "a (3)", "column 3", "a (2)", "a (4)"]
    assert "“a (3)”" in said(table) and "“column 3”" in said(table)


def test_row_labels_as_r_writes_them():
    table = read('"size" "sold"\n"1" 2.5 "yes"\n"2" 3.5 "no"\n"3" 1.5 "no"\n')
    assert values(table.frame["size"]) == [2.5, 3.5, 1.5]


def test_ragged_rows_are_named_by_line():
    content = "\n".join([*LINES[:2], "", "Sète,1.5", *LINES[2:], "Sète,1,5,3,no"])
    table = read(content)
    assert rows(table)[1] == ["Sète", 1.5, None, None] and len(table.frame) == 6
    assert "Kept line 4: too few cells" in said(table) and "Left out line 9: too many cells" in said(table)
    assert len(read(content, odd_rows="keep").frame) == 7
    assert_frame_equal(read(content, odd_rows="skip").frame, read(CLEAN).frame)


@pytest.mark.parametrize(
    ("position", "row", "fault"),
    [
        (1, ",m2,count,", "units"),
        (6, "Total,42,24,", "totals"),
        (6, ",42,24,", "totals"),
        (6, "Source: land registry", "footnote"),
        (3, LINES[0], "header again"),
    ],
)
def test_rows_that_are_not_data_are_named_and_can_be_kept(position, row, fault):
    content = "\n".join([*LINES[:position], row, *LINES[position:]])
    table = read(content)
    assert_frame_equal(table.frame, read(CLEAN).frame)
    assert f"line {position + 1}" in said(table) and fault in said(table)
    assert len(read(content, odd_rows="keep").frame) == 6


@pytest.mark.parametrize("row", ["Total,1,1,yes", "Sète,unknown,3,yes"])
@pytest.mark.parametrize("position", [1, 6])
def test_ordinary_rows_are_not_mistaken_for_odd_ones(row, position):
    assert len(read("\n".join([*LINES[:position], row, *LINES[position:]])).frame) == 6


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (b"a,b,c\n", "no rows"),
        (b"a,b,c\n,,\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "an image"),
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        (b"[[1, 2],\n[3, 4]]", "not a list of records"),
        (b"<!DOCTYPE html>\n<html>", "web page"),
        (b"x," * 10_001 + b"x\n", "10,000"),
        (b"1," * 3_000_000, "10,000"),
        (",".join(f"c{n}" for n in range(5000)).encode() + b"\n" * 100_000, "2 GB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_with_its_cause(content, cause):
    assert cause in refusal(content)


def test_endless_ragged_rows_are_refused(monkeypatch):
    monkeypatch.setattr(delimited, "MOST_RAGGED_ROWS", 10)
    assert "check the separator" in refusal(CLEAN * 30 + "a,b\n" * 11)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"separator": "::"}, "one character"),
        ({"encoding": "klingon"}, "no encoding named"),
        ({"encoding": "ascii"}, "not ascii"),
        ({"decimal": ";"}, "decimal mark"),
        ({"header_row": -1}, "header row"),
        ({"header_row": 99}, "past the end"),
        ({"odd_rows": "mend"}, "“keep” or “skip”"),
        ({"kinds": {"size": "text"}}, "“numeric” or “categorical”"),
        ({"kinds": {"sise": "numeric"}}, "no column named “sise”"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    assert cause in refusal(CLEAN, **options)

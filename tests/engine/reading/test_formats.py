import bz2
import datetime
import gzip
import io
import lzma
import re
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pandas.testing import assert_frame_equal
from pyarrow import parquet

from engine import read_table
from engine.reading import ReadingSettings, cells, read_like
from engine.reading.formats import FORMATS, PACKINGS, packed
from tests.engine.reading.reading import read, refusal, rows, said, values

FRAME = pd.DataFrame(
    {"code": ["007", "012", "007"], "size": [1.5, None, 3.0], "n": [1, 2, 3], "pet": ["None", "cat", "NA"]}
)
ARFF = """% A comment
@RELATION 'the weather'
@attribute\toutlook\t{sunny, 'light rain', None} % in order
@attribute 'wind speed' integer
@attribute day date "yyyy-MM-dd"
@attribute play {1, 0}

@data
None,2.5,2024-01-31,0
'light rain',?,2024-02-01,1
sunny,7,?,1
"""


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        sheet = book.create_sheet(name)
        for address, value in content.items() if isinstance(content, dict) else ():
            sheet[address] = value
        for row in content if isinstance(content, list) else ():
            sheet.append(row)
    return saved(book.save)


def written_by(writer, frame, **options):
    with tempfile.TemporaryDirectory() as folder:
        getattr(pyreadstat, writer)(frame, path := Path(folder, "file"), **options)
        return path.read_bytes()


WRITERS = {
    "xlsx": lambda file: FRAME.to_excel(file, index=False, engine="openpyxl"),
    "ods": lambda file: FRAME.to_excel(file, index=False, engine="odf"),
    "parquet": lambda file: FRAME.set_axis([5, 3, 9]).to_parquet(file),
    "spss": lambda file: file.write(written_by("write_sav", FRAME)),
    "stata": lambda file: FRAME.to_stata(file, write_index=False),
}
OTHER_WRITERS = {
    "json": lambda file: FRAME.to_json(file, orient="records", indent=1),
    "json lines": lambda file: FRAME.to_json(file, orient="records", lines=True),
    "new stata": lambda file: FRAME.to_stata(file, write_index=False, version=118),
    "sas transport": lambda file: file.write(written_by("write_xport", FRAME)),
}


@pytest.mark.parametrize("kind", WRITERS | OTHER_WRITERS)
def test_every_format_reads_as_the_csv_does(kind):
    assert_frame_equal(read(saved((WRITERS | OTHER_WRITERS)[kind])).frame, read(FRAME.to_csv(index=False)).frame)


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_cut_short_is_refused(kind):
    content = saved(WRITERS[kind])
    assert "cut short" in refusal(content[: len(content) // 2])


@pytest.mark.parametrize("kind", WRITERS)
def test_an_upload_that_unpacks_past_the_limit_is_refused(kind, monkeypatch, tmp_path):
    content = saved(WRITERS[kind])
    monkeypatch.setattr(cells, "MAX_UNPACKED_BYTES", 200 if kind in ("xlsx", "ods") else 90)
    assert "over the limit" in refusal(content)
    (tmp_path / "file").write_bytes(content)
    assert len(read_table(tmp_path / "file").frame) == 3


def test_the_sheet_with_the_table_is_chosen_and_others_can_be():
    data = [["Sales"], [], [None, "a", "b"], [None, 0.1 + 0.2, True], [None, "#DIV/0!", False], [None, 2, True]]
    content = workbook(Cover=[["Read me"], ["first"]], Data=data, Blank=[])
    table = read(content)
    assert (table.layout.sheet, table.layout.sheets, table.layout.header_row) == ("Data", ("Cover", "Data", "Blank"), 3)
    assert rows(table) == [[0.3, "TRUE"], [None, "FALSE"], [2, "TRUE"]]
    assert rows(read(content, sheet="Cover")) == [["first"]]
    assert "did you mean “Data”" in refusal(content, sheet="data")
    assert "“Blank” is empty" in refusal(content, sheet="Blank")


def test_dates_in_a_workbook_start_in_use():
    table = read(workbook(S=[["day", "y"], [datetime.datetime(2024, 1, 31, 9), "a"]]))
    assert table.frame["day"].tolist() == [datetime.datetime(2024, 1, 31, 9)] and not table.left_out


def test_a_stray_cell_far_from_the_table_is_refused_before_it_fills_memory():
    assert "stray cells" in refusal(workbook(S={"A1": "a", "XFD1048576": 1}))


def test_stored_numbers_never_change():
    content = workbook(S=[["x", "y"], [1.234, 1.234], [3.125, 2], ["2,5", 3]])
    for decimal in (None, ","):
        assert rows(read(content, decimal=decimal)) == [[1.234, 1.234], [3.125, 2], [2.5, 3]]
    assert values(read(content, kinds={"x": "categorical"}).frame["x"]) == ["1.234", "3.125", "2,5"]


def test_a_workbook_is_read_as_it_is_shown():
    book = openpyxl.Workbook()
    for row in [[], [None, "rate", "zip", "dose"], [None, 0.07, 2134, 5], [None, 0.4567, 90210, 6]]:
        book.active.append(row)
    for row in book.active["B3:D4"]:
        for cell, number_format in zip(row, ["0%", "00000", '0"%"'], strict=True):
            cell.number_format = number_format
    content = saved(book.save)
    assert rows(read(content)) == [[0.07, "02134", 5], [0.4567, "90210", 6]]
    assert read(content).units == {"rate": "%"}
    as_format_2 = read_like(io.BytesIO(content), ReadingSettings(whole_per_cents=True), {"rate": None})
    assert rows(as_format_2) == [[7, "02134", 5], [45.67, "90210", 6]]
    as_stored = read_like(io.BytesIO(content), ReadingSettings(formatted=False, whole_per_cents=True), {"rate": None})
    assert rows(as_stored)[0] == [0.07, 2134, 5]


def test_an_ods_sheet_is_read_as_it_is_shown():
    from odf import opendocument, table, text

    def cell(shown, **attributes):
        made = table.TableCell(**{"valuetype": "string", **attributes})
        made.addElement(text.P(text=shown))
        return made

    per_cent = {"valuetype": "percentage", "value": 0.45, "numbercolumnsrepeated": 2}
    lines = [
        [cell(name) for name in ("team", "a", "b", "zip")],
        [cell("red", numberrowsspanned=2), cell("45%", **per_cent), cell("02134", valuetype="float", value=2134)],
        [table.CoveredTableCell(), cell("45%", **per_cent), cell("90210", valuetype="float", value=90210)],
    ]
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="S")
    for line in lines:
        sheet.addElement(row := table.TableRow())
        for each in line:
            row.addElement(each)
    book.spreadsheet.addElement(sheet)
    assert rows(read(saved(book.write))) == [["red", 0.45, 0.45, "02134"], ["red", 0.45, 0.45, "90210"]]


def test_a_merged_title_stays_a_title():
    book = openpyxl.Workbook()
    for row in [["Sales"], ["a", "b", "c"], ["x", "p", "q"], ["y", "q", "q"], ["Source: the shop's till"]]:
        book.active.append(row)
    book.active.merge_cells("A1:C1")
    book.active.merge_cells("A5:C5")
    assert rows(read(saved(book.save))) == [["x", "p", "q"], ["y", "q", "q"]]


def zipped(**members):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return saved(write)


PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lambda content: lzma.compress(content, preset=0),
    "zip": lambda content: zipped(**{"d/": "", "d/t": content, "README.txt": "Hello", "__MACOSX/d/._t": "x"}),
}


@pytest.mark.parametrize("packing", PACKERS)
def test_a_packed_table_reads_as_the_plain_one(packing, monkeypatch):
    pack, plain = PACKERS[packing], FRAME.to_csv(index=False).encode()
    monkeypatch.setattr(packed, "BLOCK_BYTES", 1_000)
    for content in (plain, plain * 50, saved(WRITERS["xlsx"])):
        assert_frame_equal(read(pack(content)).frame, read(content).frame)
    assert "cut short" in refusal(pack(plain)[:-12])
    assert "empty" in refusal(pack(b"\n"))
    monkeypatch.setattr(cells, "MAX_UNPACKED_BYTES", 5_000)
    assert "over the limit" in refusal(pack(plain * 100))


def test_the_manual_names_every_format_that_the_uploaders_do():
    manual = (Path(__file__).parents[3] / "docs" / "data.md").read_text(encoding="utf-8")
    first_cells = " ".join(line.split("|")[1] for line in manual.splitlines() if line.startswith("| "))
    assert [name for name in re.split(", | or ", FORMATS) if name not in first_cells] == []
    assert PACKINGS in manual


def test_a_zip_of_several_tables_names_them():
    assert "“a.csv” and “b.csv”" in refusal(zipped(**{"a.csv": "a,b\n1,2\n", "b.csv": "a,b\n1,2\n"}))


def test_json_records_inside_records_and_of_mixed_types():
    table = read(
        """{"count": 3, "data": [
            {"n": 1.234, "home": {"town": "Ely"}, "tags": [1], "id": 9007199254740993, "ok": true},
            {"n": "2,5", "home": null, "id": 9007199254740992, "ok": false},
            {"n": 3, "home": {"town": "Rye"}}]}"""
    )
    assert list(table.frame) == ["n", "home.town", "id", "ok"] and "Skipped “tags”" in said(table)
    assert rows(table) == [
        [1.234, "Ely", "9007199254740993", "true"],
        [2.5, None, "9007199254740992", "false"],
        [3, "Rye", None, None],
    ]
    assert rows(read('{"a": 1, "b": "x"}')) == [[1, "x"]]
    assert "line 2" in refusal('{"a": 1}\n{"a": }\n')
    assert "not a list of records" in refusal('{"a": [1], "b": {"c": 2}}')


@pytest.mark.parametrize("writer", ["write_sav", "write_dta"])
def test_value_labels_are_categories_in_the_order_of_their_codes(writer):
    frame = pd.DataFrame({"level": [3, 1, 2, None] * 10, "age": [*range(20, 59), 99]})
    labels = {"level": {1: "low", 2: "mid", 3: "high"}, "age": {99: "refused"}}
    table = read(written_by(writer, frame, variable_value_labels=labels))
    assert list(table.frame["level"].cat.categories) == ["low", "mid", "high"]
    assert rows(table)[:2] == [["high", 20], ["low", 21]] and rows(table)[-1] == [None, 99]
    assert "99 for “refused”" in said(table)


def test_statas_short_floats_are_the_numbers_that_were_typed():
    frame = pd.DataFrame({"x": [5.1, None, 0.2], "y": 1}, dtype="float32")
    assert values(read(saved(lambda file: frame.to_stata(file, write_index=False))).frame["x"]) == [5.1, None, 0.2]


def test_parquet_keeps_long_numbers_and_numbered_categories_apart():
    frame = pd.DataFrame({"n": pd.array([2**53 + 1, 2**53, None], "Int64"), "grade": pd.Categorical([10, 2, 10])})
    table = read(saved(frame.to_parquet))
    assert rows(table) == [["9007199254740993", "10"], ["9007199254740992", "2"], [None, "10"]]


@pytest.mark.parametrize("order", [1, -1])
def test_a_parquet_record_beside_a_column_named_like_its_field(order):
    columns = dict([("s", [{"b": "p"}, {"b": "q"}]), ("s.b", ["x", "y"])][::order])
    table = read(saved(lambda file: parquet.write_table(pa.table(columns), file)))
    assert rows(table) == [["x"], ["y"]] and "Skipped “s”" in said(table)


@pytest.mark.parametrize(
    ("declared", "row", "value"),
    [
        ("{x,y}", "1,x,{1}", "x"),
        ("{x,y}", "{0 1, 1 y}, {1}", "y"),
        ("{x,y}", "1\tx", "x"),
        ("{x,y}", "1,x % it's a note", "x"),
        (r"{'it\'s',y}", r"1,'it\'s'", "it's"),
        ("{ 'x 1' , 'y 2' }", "1 , 'y 2'", "y 2"),
        ("{'5%', y} % shares", "1\t'5%'", "5%"),
    ],
)
def test_arff_as_weka_specifies_it(declared, row, value):
    table = read(f"@relation r\n@attribute 'a\\'s' numeric\n@attribute b {declared}\n@data\n{row}\n")
    assert list(table.frame) == ["a's", "b"] and rows(table) == [[1, value]]


def test_parquet_keeps_declared_categories_and_skips_lists():
    level = pd.Categorical(["high", "low", None], ["low", "mid", "high"])
    frame = pd.DataFrame(
        {"level": level, "digits": pd.Categorical(["1", "2", "1"]), "tags": [[1], [2], []], "ok": [True, False, True]}
    )
    table = read(saved(frame.to_parquet))
    assert list(table.frame["level"].cat.categories) == ["low", "high"]
    assert rows(table) == [["high", "1", "true"], ["low", "2", "false"], [None, "1", "true"]]
    assert "Skipped “tags”" in said(table)


def test_parquet_text_is_measured_before_it_is_spelled_out():
    repeated = pa.DictionaryArray.from_arrays(pa.array([0] * 30_000), pa.array(["x" * 100_000]))
    assert "2 GB" in refusal(saved(lambda file: parquet.write_table(pa.table({"a": repeated}), file)))


def test_arff_keeps_its_declarations():
    table = read(ARFF)
    assert list(table.frame["outlook"].cat.categories) == ["sunny", "light rain", "None"]
    assert values(table.frame["wind speed"]) == [2.5, None, 7]
    assert list(table.frame["play"].cat.categories) == ["1", "0"]
    assert table.frame["day"].dtype.kind == "M" and not table.left_out


def test_sparse_arff():
    table = read("@relation r\n@attribute a numeric\n@attribute b {x,y}\n@data\n{0 2}\n{1 y}\n")
    assert rows(table) == [[2, "x"], [0, "y"]]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("sunny,7", "foggy,7", "Line 11 of the ARFF file has a value that"),
        ("sunny,7", "sunny,ten", "Line 11 of the ARFF file has text"),
        ("sunny,7", "100%", "Line 11 of the ARFF file has too many or too few"),
        ("{1, 0}", "{" + "a," * 60 + "b c}", "Line 6"),
        (ARFF[ARFF.index("None,2.5") :], "", "no rows"),
    ],
    ids=["undeclared", "text", "short", "unquoted", "no rows"],
)
def test_a_faulty_arff_file_is_refused_by_line(old, new, cause):
    assert cause in refusal(ARFF.replace(old, new))

import datetime
import io
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal
from pyarrow import parquet

from engine import read_table
from engine.reading import cells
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


WRITERS = {
    "xlsx": lambda file: FRAME.to_excel(file, index=False, engine="openpyxl"),
    "ods": lambda file: FRAME.to_excel(file, index=False, engine="odf"),
    "parquet": lambda file: FRAME.set_axis([5, 3, 9]).to_parquet(file),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_every_format_reads_as_the_csv_does(kind):
    assert_frame_equal(read(saved(WRITERS[kind])).frame, read(FRAME.to_csv(index=False)).frame)


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_cut_short_is_refused(kind):
    content = saved(WRITERS[kind])
    assert "cut short" in refusal(content[: len(content) // 2])


@pytest.mark.parametrize("kind", WRITERS)
def test_an_upload_that_unpacks_past_the_limit_is_refused(kind, monkeypatch, tmp_path):
    content = saved(WRITERS[kind])
    monkeypatch.setattr(cells, "MAX_UNPACKED_BYTES", 200)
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


def test_dates_in_a_workbook_start_left_out():
    assert read(workbook(S=[["day", "y"], [datetime.datetime(2024, 1, 31, 9), "a"]])).left_out == {"day": "dates"}


def test_a_stray_cell_far_from_the_table_is_refused_before_it_fills_memory():
    assert "stray cells" in refusal(workbook(S={"A1": "a", "XFD1048576": 1}))


def test_a_zip_of_other_things_is_no_workbook():
    def write(file):
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr("table.csv", "a,b\n1,2\n")

    assert "zip archive" in refusal(saved(write))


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
    assert table.left_out == {"day": "dates"}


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

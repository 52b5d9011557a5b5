"""Files as banks, laboratories, reporting tools and databases export them."""

import io
import json
import zipfile

import pandas as pd
import pytest
import xlsxwriter
from pandas.testing import assert_frame_equal

from engine import InputError, read_table
from engine.reading import ReadingSettings, UnreadableRow, read_like
from engine.reading.formats.sheet_details import Package

from .reading import CASES, like, read, refusal, rows, said, values
from .test_formats import saved, workbook, written_by, zipped


@pytest.mark.parametrize(
    ("file", "n_rows", "column", "total"),
    [
        ("trailing_minus.csv", 60, "amount", 59066.13),
        ("accounting_brackets.csv", 60, "profit", 51078.90),
        ("apostrophe_minus.csv", 40, "change", 16207.17),
        ("equals_quoted.csv", 40, "amount", 18674.91),
        ("reais.csv", 40, "valor", 96010.67),
        ("german_thousands.csv", 6, "Umsatz", 950 + 1200 + 800 + 12500 + 640 + 3000),
        ("dashed_total.csv", 30, "spend", 13729.71),
        ("euro_umlaut.csv", 80, "Gebühr", 33766.30),
        ("html_report.xls", 30, "spend", 14337.41),
        ("fixed_width.txt", 32, "fee", 1851.05),
        ("delta_strings.parquet", 50, "x", 1.5 * sum(range(50))),
        ("scale_ends.sav", 110, "trust", 10 * sum(range(11))),
    ],
)
def test_a_column_adds_up(file, n_rows, column, total):
    table = read_table(CASES / file)
    assert table.frame[column].count() == len(table.frame) == n_rows and column not in table.left_out
    assert table.frame[column].sum() == pytest.approx(total, abs=0.001)


@pytest.mark.parametrize(
    ("file", "first_rows"),
    [
        ("mixed_per_cent.xlsx", [[0.2, "a"], [0.3, "b"], [0.4, "a"]]),
        ("f32_new.parquet", [[0.2]]),
        ("accent.xpt", [["cafés", "a"]]),
        ("durations.xlsx", [[600, "short"]]),
        ("zero_label.sav", [[0, "a"]]),
        ("zip4.xlsx", [["02134-0001", "021-34-0001", "02134", "02134", "a"]]),
        ("trailing_comma.arff", [[1, "a"], [2, "b"]]),
        ("quoted_space.arff", [["Private", "a"]]),
        ("backslash.arff", [["C:data", "a"]]),
        ("sparse_string.arff", [[None, 2, None, "b"], ["hi", 0, pd.Timestamp("2020-01-01"), "a"]]),
        ("iva.csv", [[0, "incl", 0], [1, "+IVA", 1]]),
        ("pandas_default.json", [[1, "a"], [2, "b"]]),
        ("wrapped.json", [[0, "a"], [1, "b"], [2, "a"]]),
        ("lookalike.csv", [[1, "Master's"], [2, "Master's"]]),
        ("date_spellings.csv", [[pd.Timestamp("2020-01-05"), pd.Timestamp("2020-01-05"), 0, "a"]]),
    ],
)
def test_the_first_rows(file, first_rows):
    assert rows(read_table(CASES / file))[: len(first_rows)] == first_rows


def test_accountants_zeros():
    assert (read_table(CASES / "accounting_zero.csv").frame["arrears"] == 0).sum() == 15


@pytest.mark.parametrize(("one", "other"), [("discount.xlsx", "discount.xls"), ("pct.xlsx", "strict.xlsx")])
def test_per_cents_have_one_scale(one, other):
    assert_frame_equal(read_table(CASES / one).frame, read_table(CASES / other).frame)
    assert (
        read_table(CASES / one).frame.iloc[:, 0].tolist()
        == pd.read_excel(CASES / one, engine="calamine").iloc[:, 0].tolist()
    )


def test_a_stored_decimal_does_not_follow_trainings_mark():
    new = like(read_table(CASES / "dec_train.csv"), (CASES / "dec_new.parquet").read_bytes(), known={"weight": None})
    assert values(new.frame["weight"]) == [1.25, 2.5, 7.125]


def test_a_time_past_a_day():
    content = written_by("write_sav", pd.DataFrame({"t": [168_825.0]}), variable_format={"t": "TIME8"})
    assert (rows(read(content)), read(content).units) == ([[168_825]], {"t": "s"})


@pytest.mark.parametrize(
    ("file", "name"), [("named_index.parquet", "cust"), ("uuid.parquet", "customer_id"), ("idcode.csv", "idcode")]
)
def test_the_identifier_is_found(file, name):
    assert read_table(CASES / file).identifier == name


@pytest.mark.parametrize(
    ("file", "n_rows"), [("bi_footer.xlsx", 30), ("psql.txt", 30), ("not_a_total.csv", 6), ("first_row_words.csv", 31)]
)
def test_only_lines_that_are_not_rows_are_left_out(file, n_rows):
    assert len(read_table(CASES / file).frame) == n_rows


def test_rows_that_cannot_be_read_are_named_and_keep_their_cells():
    def unreadable(source):
        return read_like(source, ReadingSettings(), {"age": None, "income": None}, odd_rows="keep").unreadable

    shifted = UnreadableRow(1, 3, "too many cells", ["Smith", " John", "45", "90000"])
    assert unreadable(CASES / "extra_cell_new.csv") == [shifted]
    assert [row.cells for row in unreadable(CASES / "totals_new.csv")] == [["Total", "", "75000"]]
    content = "name,age,income\nAnn,31,5\nSmith, John,45,\nBob,4,6,\nCy,2\nDi,3,4\n"
    assert [row.line for row in unreadable(io.StringIO(content))] == [3]


def test_only_a_sheet_that_was_named_is_inherited():
    new, known = (CASES / "sheet_new.xlsx").read_bytes(), {"age": None}
    assert len(like(read_table(CASES / "sheet_train.xlsx"), new, known=known).frame) == 14
    named = like(read_table(CASES / "sheet_train.xlsx", sheet="January"), new, known=known)
    assert len(named.frame) == 10 and "“January”" in said(named)


def test_hidden_rows_are_read_and_said():
    table = read_table(CASES / "filtered.xlsx")
    assert len(table.frame) == 40 and "filters out 24" in said(table)


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table"])
def test_json_as_pandas_writes_it(orient):
    frame = pd.DataFrame({"size": [1.5, 2.5, 4], "y": list("aba")})
    assert rows(read(frame.to_json(orient=orient)))[2][-2:] == [4, "a"]


def test_json_keys_that_spell_one_name():
    assert rows(read('[{"a.b": 1, "a": {"b": 2}}]')) == [[1, 2]]


def test_html_cells_stay_as_written():
    page = "<html><table><thead><tr><th>zip<th>1.50</thead><tr><td>007<td>1,5<tr><td>012<td>2,25</table>"
    table = read(page, header_row=1)
    assert list(table.frame) == ["zip", "1.50"] and rows(table) == [["007", 1.5], ["012", 2.25]]


def test_a_zip_with_windows_clutter():
    assert rows(read(zipped(**{"t.csv": "a,b\n1,2\n", "Thumbs.db": "x", "desktop.ini": "x"}))) == [[1, 2]]


def written_sheet(cells):
    def write(file):
        with xlsxwriter.Workbook(file) as book:
            book.add_worksheet().write_column(0, 0, cells)

    return saved(write)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: (CASES / "weights.arff").read_bytes(), "weight"),
        (lambda: (CASES / "small.tar.gz").read_bytes(), "tar archive"),
        (lambda: (CASES / "xml2003.xls").read_bytes(), "save it as .xlsx"),
        (lambda: written_by("write_por", pd.DataFrame({"A": [1.0]})), "save it as .sav"),
        (lambda: written_sheet(["x", "=1+1", "=2+2"]), "never calculated"),
        (lambda: workbook(S=[["x", "y"], [1, "=A2+1"]]), "never calculated"),
        (lambda: written_sheet(["x" * 32_000] * 3_000), "limit of 50 times"),
        (lambda: workbook(S={"A1": "a", "A2": 1, "CV100000": 1}), "stray cells"),
        (lambda: json.dumps([{f"k{n % 3000}": 1} for n in range(3_000)]), "limit of 50 times"),
        (lambda: json.dumps([{"k" * 2_000: {"a": 1}}]), "1,000 characters"),
        (lambda: "<table><tr><td colspan=99999 rowspan=99999>1</table>", "limit of 50 times"),
        (lambda: '{"a": [{"x": 1}], "b": [{"y": 2}], "n": 2}', "several tables"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_refusal_names_its_cause(content, cause):
    assert cause in refusal(content())


def test_fixed_width_text_with_a_title_a_rule_a_gap_and_a_count():
    lines = ["town       fee  left", "---------  ---  ----", "Port Elm    52  no", "Ely             yes"]
    lines += [f"Rye         1{n}  no" for n in range(4)]
    table = read("\n".join(["Report of fees", "", *lines, "", "(6 rows affected)"]))
    assert rows(table)[:2] == [["Port Elm", 52, "no"], ["Ely", None, "yes"]] and len(table.frame) == 6


def test_a_row_of_signs_is_no_rule():
    assert len(read("a,b,c,d\n-,-,-,+\n+,+,-,-\n+,-,-,-\n").frame) == 3


def test_long_numbers_in_a_workbook_are_codes():
    assert rows(read(workbook(S=[["card", "y"], [4e17, 1], [5e17, 2]])))[0] == ["400000000000000000", 1]


def test_an_encoding_that_was_guessed_is_not_inherited():
    table = read("town,y\nMünchen,a\nKöln,b\n".encode("cp1252"))
    russian = "town,y\n" + "Хорошо,a\nплохо,b\nЯ не знаю,a\n" * 3
    for stored in (table.settings, ReadingSettings(encoding="ascii")):
        assert values(like(table, russian.encode("cp1251"), stored).frame["town"])[0] == "Хорошо"


@pytest.mark.parametrize("content", ['```json\n[{"a": 1}]\n```', '// exported\n[{"a": 1}]'])
def test_json_after_a_fence_or_a_comment(content):
    assert rows(read(content)) == [[1]]


def test_dates_that_were_learned_as_categories_match_however_their_midnight_is_written():
    known = {"day": ["2020-01-01 00:00:00.000000"]}
    assert rows(like(read("day\n1\n"), "day\n2020-01-01\n", known=known)) == [known["day"]]


def ods_with(*runs):
    """A small table, and under it runs of rows: how many, their empty cells, their filled cells, and the text."""
    added = "".join(
        f'<table:table-row table:number-rows-repeated="{n_rows}">'
        + f'<table:table-cell table:number-columns-repeated="{n_empty}"/>' * bool(n_empty)
        + (
            f'<table:table-cell table:number-columns-repeated="{n_filled}" office:value-type="string">'
            f"<text:p>{text}</text:p></table:table-cell>"
        )
        * bool(n_filled)
        + "</table:table-row>"
        for n_rows, n_empty, n_filled, text in runs
    )
    frame = pd.DataFrame({"a": ["p", "q"], "b": ["r", "s"]})
    small = zipfile.ZipFile(io.BytesIO(saved(lambda file: frame.to_excel(file, index=False, engine="odf"))))

    def write(file):
        with zipfile.ZipFile(file, "w") as archive:
            for name in small.namelist():
                archive.writestr(name, small.read(name).replace(b"</table:table>", f"{added}</table:table>".encode()))

    return saved(write)


@pytest.mark.parametrize(
    ("runs", "advice"),
    [
        ([(99_996, 100, 0, ""), (1, 99, 1, "x")], "stray cells"),
        ([(900_000, 0, 100, "x")], "stray cells"),
        ([(70_000, 0, 1, "x" * 32_000)], "long texts"),
    ],
)
def test_a_costly_ods_workbook_is_refused_before_it_is_opened(runs, advice, monkeypatch):
    monkeypatch.setattr("engine.reading.formats.workbook.CalamineWorkbook", None)
    message = refusal(ods_with(*runs))
    assert "limit of 50 times" in message and advice in message


def test_an_ods_sheet_may_repeat_rows_and_be_padded_to_its_edges():
    table = read(ods_with((2, 0, 2, "x"), (1_048_571, 16_384, 0, "")))
    assert rows(table) == [["p", "r"], ["q", "s"], ["x", "x"], ["x", "x"]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_transport_file_names_no_encoding(encoding):
    content = written_by("write_xport", pd.DataFrame({"drink": ["très####", "tea"], "n": [1.5, 2]}))
    table = read(content.replace("très####".encode(), "très".encode(encoding).ljust(9)))
    assert rows(table) == [["très", 1.5], ["tea", 2]]
    assert ("“très” look wrong" in said(table)) == (encoding == "cp1252")


@pytest.mark.parametrize("declared", [b"A1:CV100000", b"A1"])
def test_a_stray_cell_in_a_large_sheet_is_refused_before_it_is_loaded(declared, monkeypatch):
    monkeypatch.setattr("engine.reading.formats.sheet_details.SMALL_SHEET_BYTES", 500)
    package = Package(workbook(S={"A1": "a", "A2": 1, "CV100000": 1}))
    xml = package._sheet("S").replace(b"A1:CV100000", declared)
    monkeypatch.setattr(package, "_sheet", lambda _: xml)
    with pytest.raises(InputError, match="on the sheet “S”, delete any stray cells"):
        package.check_cost("S")

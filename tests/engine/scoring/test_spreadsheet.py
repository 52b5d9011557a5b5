import csv
import io

import pandas as pd
import pytest

from engine.scoring.spreadsheet import to_csv


def cells(frame):
    return list(csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    "formula", ["=1+1", "+A1", "-2+3", "@home", "\t=1", " =1", "-cmd|' /C calc'!A0", "＝1", "-1-1"]
)
@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_a_formula_stays_text_in_cells_and_headers(formula, dtype):
    assert cells(pd.DataFrame({formula: pd.Series([formula], dtype=dtype)})) == [[f"'{formula}"]] * 2


@pytest.mark.parametrize("text", ["-5", "-1.5e-3", "-1,234.5", "-.5", "+4%", "-$5", "-", "a=b", "<=50K", 'say "hi"'])
def test_negative_numbers_and_other_text_are_as_typed(text):
    assert cells(pd.DataFrame({"x": [text]})) == [["x"], [text]]


def test_numbers_gaps_and_repeated_names():
    frame = pd.DataFrame([[-1, -0.5, None], [2, None, "a"]], columns=["n", "n", -3])
    assert to_csv(frame) == b"n,n,-3\n-1,-0.5,\n2,,a\n"


def test_a_carriage_return_cannot_start_a_row():
    assert cells(pd.DataFrame({"x": ["a\r=1"], "y": 1})) == [["x", "y"], ["a\n=1", "1"]]


def test_only_a_named_index_is_written():
    frame = pd.DataFrame({"n": [1]}, index=["=a"])
    assert cells(frame) == [["n"], ["1"]]
    assert cells(frame.rename_axis("class")) == [["class", "n"], ["'=a", "1"]]


def test_excel_is_told_when_a_file_needs_utf_8():
    assert to_csv(pd.DataFrame({"x": ["Zoë"]})) == "x\nZoë\n".encode("utf-8-sig")

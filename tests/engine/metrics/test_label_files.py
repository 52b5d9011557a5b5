from io import BytesIO

import pytest

from engine import InputError
from engine.metrics.label_files import (
    holds_numbers,
    label_columns,
    label_pairs,
    number_pairs,
    score_column,
    starts_with_labels,
)
from engine.reading import read_table


def table(text, **options):
    return read_table(BytesIO(text.encode()), name="labels.csv", **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("first,second\na,b\nb,b\n", ("first", "second")),
        ("y_pred,y_true\na,b\nb,b\n", ("y_true", "y_pred")),
        ("actual,other\na,b\nb,b\n", ("actual", "other")),
        ("colour,species,prediction,share\nred,cat,cat,0.9\nred,dog,cat,0.6\n", ("species", "prediction")),
        ("size,price,estimate\n1,10,10.5\n2,31,20.5\n3,29,30.5\n", ("price", "estimate")),
        ("true,pred_score,pred_label\na,0.1,a\nb,0.2,a\nb,0.9,b\n", ("true", "pred_label")),
    ],
)
def test_the_label_columns_are_guessed(text, expected):
    assert label_columns(table(text)) == expected


def test_rows_without_both_labels_are_left_out_and_whole_numbers_stay_whole():
    pairs = label_pairs(table("a,p\n1,1\n,2\n2,1\n"), "a", "p")
    assert pairs.rows.index.tolist() == [0, 2]
    assert list(map(str, pairs.answers.classes)) == ["1", "2"]


def test_numbers_match_in_a_column_that_also_holds_a_word():
    answers = label_pairs(table("a,p\n1,1\n2,unsure\n2,2\n"), "a", "p").answers
    assert answers.matrix.accuracy == 2 / 3


def test_one_column_is_not_enough():
    with pytest.raises(InputError, match="needs two"):
        label_columns(table("a\nx\ny\n"))
    with pytest.raises(InputError, match="different columns"):
        label_pairs(table("a,p\nx,y\n"), "a", "a")


@pytest.mark.parametrize(
    "rows", ["True,1\nFalse,0\nTrue,0", "1,TRUE\n0,FALSE\n1,FALSE", "Yes,yes\nNo,no\nYes,no", "1,1.0\nx,x\n1,x"]
)
def test_labels_that_are_spelt_differently_are_matched_with_a_note(rows):
    pairs = label_pairs(table(f"a,p\n{rows}\n"), "a", "p")
    assert (len(pairs.answers.classes), pairs.answers.matrix.accuracy) == (2, 2 / 3)
    assert ": read “" in pairs.notes[0]


def test_columns_with_no_label_in_common_get_a_note():
    assert "No predicted label" in label_pairs(table("a,p\ncat,0\ndog,1\n"), "a", "p").notes[0]


@pytest.mark.parametrize(
    ("first", "expected"), [("cat,cat", True), ("owl,owl", True), ("dog,cat", True), ("truth,guess", False)]
)
def test_a_first_line_of_labels_is_not_taken_for_a_header(first, expected):
    assert starts_with_labels(table(f"{first}\ncat,dog\ndog,dog\n", header_row=0)) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("actual,predicted,age,score\nno,no,30,0.1\nyes,no,40,0.4\n", "score"),
        ("actual,predicted,share_no,share_yes\nno,no,0.9,0.1\nyes,no,0.6,0.4\n", "share_yes"),
        ("y_true,y_pred\n0,0.1\n1,0.4\n1,0.8\n", "y_pred"),
        ("y_true,y_pred,age\n0,0,30\n1,0,40\n1,1,50\n", None),
    ],
)
def test_the_column_of_scores_is_guessed(text, expected):
    read = table(text)
    assert score_column(read, *label_columns(read)) == expected


def test_scores_alone_are_cut_at_the_middle_of_their_scale_and_find_their_class():
    pairs = label_pairs(
        table("actual,points\nbad,900\nbad,450\ngood,100\ngood,600\ngood,\n"), "actual", "points", "points"
    )
    assert pairs.answers.classes[pairs.positive] == "bad" and not pairs.is_unscaled
    assert pairs.shares[:, 0].tolist() == [1, 0.4375, 0, 0.625]
    assert pairs.answers.matrix.counts.to_numpy().tolist() == [[1, 1], [1, 1]]
    assert "runs from 100 to 900" in pairs.notes[-1]


@pytest.mark.parametrize(
    ("rows", "expected"), [("1,1\n2,3\n3,3", False), ("1,1.2\n2,2.9\n3,3.1", True), ("0,0.2\n1,0.9\n1,0.4", False)]
)
def test_amounts_are_told_from_labels_and_scores(rows, expected):
    assert holds_numbers(table(f"a,p\n{rows}\n"), "a", "p") is expected


def test_a_scored_file_of_numbers_keeps_its_ranges():
    read = table("size,price,prediction,low,high\n3,10,11.5,9,13\n1,20,17.5,15,19\n2,,5,4,6\n2,30,29.5,25,35\n")
    assert label_columns(read) == ("price", "prediction")
    rows, found = number_pairs(read, "price", "prediction")
    assert (len(rows), found.mae, found.coverage) == (3, 1.5, 2 / 3)

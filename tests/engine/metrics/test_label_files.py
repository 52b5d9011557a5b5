from io import BytesIO

import pytest

from engine import InputError
from engine.metrics.label_files import label_columns, labelled_rows
from engine.reading import read_table


def table(text):
    return read_table(BytesIO(text.encode()), name="labels.csv")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("first,second\na,b\nb,b\n", ("first", "second")),
        ("y_pred,y_true\na,b\nb,b\n", ("y_true", "y_pred")),
        ("actual,other\na,b\nb,b\n", ("actual", "other")),
        ("colour,species,prediction,share\nred,cat,cat,0.9\nred,dog,cat,0.6\n", ("species", "prediction")),
        ("true,pred_score,pred_label\na,0.1,a\nb,0.2,a\nb,0.9,b\n", ("true", "pred_label")),
    ],
)
def test_the_label_columns_are_guessed(text, expected):
    assert label_columns(table(text)) == expected


def test_rows_without_both_labels_are_left_out_and_whole_numbers_stay_whole():
    rows, answers = labelled_rows(table("a,p\n1,1\n,2\n2,1\n"), "a", "p")
    assert rows.index.tolist() == [0, 2]
    assert list(map(str, answers.classes)) == ["1", "2"]


def test_numbers_match_in_a_column_that_also_holds_a_word():
    _, answers = labelled_rows(table("a,p\n1,1\n2,unsure\n2,2\n"), "a", "p")
    assert answers.matrix.accuracy == 2 / 3


def test_one_column_is_not_enough():
    with pytest.raises(InputError, match="needs two"):
        label_columns(table("a\nx\ny\n"))
    with pytest.raises(InputError, match="different columns"):
        labelled_rows(table("a,p\nx,y\n"), "a", "a")

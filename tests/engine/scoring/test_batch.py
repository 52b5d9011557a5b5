from io import BytesIO, StringIO

import numpy as np
import pandas as pd
import pytest

from engine import ID3Classifier, InputError, load_sample, read_table
from engine.scoring import batch as batches
from engine.scoring.batch import Batch, labelled_rows, matrix_of, read_for
from engine.scoring.task import Task, with_task


@pytest.fixture(scope="module")
def football():
    frame = load_sample("play_football").frame
    return ID3Classifier().fit(frame.iloc[:, :-1], frame.iloc[:, -1])


def batch_of(model, text):
    return Batch(model, read_for(model, StringIO(text), odd_rows="keep"))


def csv_of(batch):
    return b"".join(block for _, block in batch.csv_blocks()).decode()


def test_rows_come_back_as_typed_whatever_the_order_and_case_of_columns(football):
    batch = batch_of(
        football, "id,wind,HUMIDITY,Temperature, Outlook ,debt\n007,Weak,high,Hot,Sunny,-1.50\n=2,Weak,High,Hot,Fog,\n"
    )
    assert csv_of(batch).splitlines() == [
        "id,wind,HUMIDITY,Temperature,Outlook,debt,prediction,share_No,share_Yes",
        "007,Weak,high,Hot,Sunny,-1.50,No,1.0,0.0",
        f"'=2,Weak,High,Hot,Fog,,Yes,{5 / 14},{9 / 14}",
    ]
    assert batch.notes == ["“Outlook”: never seen in training, in 1 row: “Fog”.", "“Humidity”: read “high” as “High”."]


def test_a_missing_column_is_named(football):
    with pytest.raises(InputError, match="no column named “Wind”"):
        batch_of(football, "Outlook,Temperature,Humidity\nSunny,Hot,High\n")


def test_blocks_join_into_the_same_file(football, monkeypatch):
    batch = Batch(football, load_sample("play_football"))
    whole = csv_of(batch)
    monkeypatch.setattr(batches, "BLOCK_CELLS", 40)
    assert [n_done for n_done, _ in batch.csv_blocks()] == [5, 10, 14]
    assert csv_of(batch) == whole


def test_scoring_a_scored_file_overwrites_nothing(football):
    batch = batch_of(football, csv_of(Batch(football, load_sample("play_football"))))
    assert list(batch.rows(0, 1))[-4:] == ["share_Yes", "prediction_2", "share_No_2", "share_Yes_2"]
    assert "“prediction_2”" in batch.notes[0]


def test_columns_are_read_as_the_kinds_that_were_learned():
    X = pd.DataFrame({"code": ["007", "7", "x", "x"], "flag": [True, True, True, False]})
    model = ID3Classifier().fit(X, list("abcd"))
    batch = batch_of(model, "code,flag\n7,TRUE\n007,true\n")
    assert batch.rows(0, 2)["prediction"].tolist() == ["b", "a"]
    assert batch.notes == ["“flag”: read “TRUE” as “True” and “true” as “True”."]


def test_the_training_files_missing_markers_apply():
    model = with_task(ID3Classifier().fit(pd.DataFrame({"x": [1, 2, None]}), list("aab")), Task(missing=("-999",)))
    assert batch_of(model, "x,other\n-999,a\n-998,b\n").rows(0, 2)["prediction"].tolist() == ["b", "a"]


def test_a_model_without_column_names_takes_them_by_position():
    model = ID3Classifier().fit(np.array([[0, 0], [0, 1]]), ["no", "yes"])
    assert batch_of(model, "a,b\n0,1\n1,0\n").rows(0, 2)["prediction"].tolist() == ["yes", "no"]
    with pytest.raises(InputError, match="had no names"):
        batch_of(model, "a,b,c\n0,1,2\n")


def test_true_classes_are_read_as_the_models_own():
    model = ID3Classifier().fit(pd.DataFrame({"x": [1, 2]}), [0, 1])
    rows, notes = labelled_rows(model, read_table(BytesIO(b"x,y\n1,0.0\n2,1\n2,\n1,7\n")), "y")
    assert matrix_of(model, rows).counts.to_numpy().tolist() == [[1, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert notes == [
        "“y”: read “0.0” as “0”.",
        "“y”: never seen in training, in 1 row: “7”.",
        "Left out 1 row without a target.",
    ]


@pytest.mark.parametrize(
    ("content", "target", "message"),
    [
        (b"x,y\n1,no\n2,yes\n", "y", "classes are “0” and “1”"),
        (b"x,y\n1,\n2,\n", "y", "No row"),
        (b"x\n1\n", "x", "from"),
    ],
)
def test_rows_that_cannot_be_scored(content, target, message):
    model = ID3Classifier().fit(pd.DataFrame({"x": [1, 2]}), [0, 1])
    with pytest.raises(InputError, match=message):
        labelled_rows(model, read_table(BytesIO(content)), target)

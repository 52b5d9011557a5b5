import numpy as np
import pandas as pd
import pytest

from engine import ID3Classifier
from engine.scoring import drift_warnings
from tests.engine.generated import without_profiles

TRAINING = pd.DataFrame({"age": [20, 30, 40, 1500], "town": list("aabb"), "rare": [1, None, None, None]})
MODEL = ID3Classifier().fit(TRAINING, [0, 0, 1, 1])


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"age": [1, 20, 1500, 1501], "town": ["x", "y", "a", "b"], "rare": np.nan}, []),
        (
            {"age": [0.2, 0.3, 0.4, 30]},
            ["“age” is 0.2 to 0.4 in 3 of 4 rows, outside its training range of 20 to 1,500."],
        ),
        ({"age": [np.nan, np.nan, np.inf, 30]}, ["“age” is missing in 3 of 4 rows."]),
        ({"town": None}, ["“town” is missing in every row."]),
        ({"town": ["x", "y", "a", None]}, ["“town” has a category that training never saw in 2 of 4 rows."]),
    ],
)
def test_only_a_column_that_is_mostly_unlike_training_gets_a_warning(changes, expected):
    assert drift_warnings(MODEL.model_, TRAINING.assign(**changes)) == expected


def test_many_columns_share_a_warning():
    X = pd.DataFrame(np.eye(9), columns=list("abcdefghi"))
    warnings = drift_warnings(ID3Classifier().fit(X, range(9)).model_, X + 5)
    assert [note.columns for note in warnings] == [("a",), ("b",), ("c",), tuple("defghi")]


def test_a_model_that_knows_no_ranges_still_warns_of_the_rest():
    old = without_profiles(ID3Classifier().fit(TRAINING, [0, 0, 1, 1]))
    assert [note.columns for note in drift_warnings(old.model_, TRAINING.assign(age=0, town="x", rare=1))] == [
        ("town",)
    ]

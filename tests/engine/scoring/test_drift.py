from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from engine import ID3Classifier, InputError, load_model, save_model
from engine.scoring import drift_warnings, find_drift
from tests.engine.generated import without_profiles

TRAINING = pd.DataFrame({"age": [20, 30, 40, 1500], "town": list("aabb"), "rare": [1, None, None, None]})
MODEL = ID3Classifier().fit(TRAINING, [0, 0, 1, 1])


def loans(n_rows, seed):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "noise": random.normal(size=n_rows),
            "grade": random.choice(list("ABCD"), n_rows, p=[0.5, 0.3, 0.15, 0.05]),
            "rate": random.integers(5, 25, n_rows),
            "insured": (random.random(n_rows) < 0.95).astype(int),
            "income": np.where(random.random(n_rows) < 0.1, np.nan, random.lognormal(10, 1, n_rows).round()),
            "shop": random.zipf(1.3, n_rows).astype(str),
        }
    )


@pytest.fixture(scope="module")
def lender():
    X = loans(3000, 0).astype({"shop": "category"})
    return ID3Classifier(max_depth=3).fit(X, (X["rate"] > 15) | (X["grade"] == "D"))


def test_the_shift_is_the_population_stability_index_with_missing_as_a_bin(lender):
    old, new = loans(3000, 0), loans(1000, 1)
    new = new.assign(noise=new["noise"] + 0.7, grade=new["grade"].mask(new["grade"] == "A", "B").where(new["rate"] > 9))

    def index(before, after):
        p, q = (each.astype(str).fillna("").value_counts(normalize=True) for each in (before, after))
        p, q = (each.fillna(0).clip(lower=1e-4) for each in p.align(q))
        return ((q - p) * np.log(q / p)).sum()

    edges = [-np.inf, *old["noise"].quantile(np.arange(1, 10) / 10), np.inf]
    shift = lender.drift(new)["shift"]
    assert shift["grade"] == pytest.approx(index(old["grade"], new["grade"]))
    assert shift["noise"] == pytest.approx(index(pd.cut(old["noise"], edges), pd.cut(new["noise"], edges)), rel=0.1)


def test_changed_columns_are_named_with_both_sides_and_those_that_matter_come_first(lender):
    new = loans(500, 1)
    new = new.assign(noise=3 * new["noise"], rate=new["rate"] + 8, insured=0, grade=new["grade"].mask(new.index < 225))
    save_model(lender, file := BytesIO())
    table = load_model(BytesIO(file.getvalue())).drift(new)
    assert table.equals(lender.drift(new))
    assert table.index[table["changed"]].tolist() == ["rate", "grade", "noise", "insured"]
    assert table.loc["rate", ["training", "new"]].tolist() == [
        f"median: {loans(3000, 0)['rate'].median():g}",
        f"median: {new['rate'].median():g}",
    ]
    grade = find_drift(lender.model_, new).changed[1]
    assert grade.sentence == "“grade” is missing in 45% of rows, against 0% in training."
    assert grade.bins.sum().tolist() == pytest.approx([1, 1]) and grade.bins.loc["(missing)"].tolist() == [0, 0.45]


@pytest.mark.parametrize("n_rows", [1, 3, 10, 30, 100, 3000])
def test_a_fresh_sample_gets_no_warning(lender, n_rows):
    assert not [note for seed in range(1, 21) for note in drift_warnings(lender.model_, loans(n_rows, seed))]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"age": [1, 20, 1500, 1501], "town": ["x", "y", "a", "b"], "rare": np.nan}, []),
        (
            {"age": [0.2, 0.3, 0.4, 30]},
            ["“age” is 0.2 to 0.4 in 3 of 4 rows, outside its training range of 20 to 1500."],
        ),
        ({"age": [np.nan, np.nan, np.inf, 30]}, ["“age” is missing in 75% of rows, against 0% in training."]),
        ({"town": None}, ["“town” is missing in 100% of rows, against 0% in training."]),
        ({"town": ["x", "y", "a", None]}, ["“town” has a category that training never saw in 2 of 4 rows."]),
    ],
)
def test_in_a_few_rows_only_a_column_that_is_mostly_unlike_training_gets_a_warning(changes, expected):
    assert drift_warnings(MODEL.model_, TRAINING.assign(**changes)) == expected


def test_a_column_that_left_its_range_shows_all_of_its_new_range():
    drift = MODEL.drift(TRAINING.assign(age=[0.2, 0.3, 0.4, 30]))
    assert drift.loc["age", ["training", "new"]].tolist() == ["range: 20 to 1500", "range: 0.2 to 30"]


def test_many_columns_share_a_warning():
    X = pd.DataFrame(np.eye(9), columns=list("abcdefghi"))
    warnings = drift_warnings(ID3Classifier().fit(X, range(9)).model_, X + 5)
    assert [len(note.columns) for note in warnings] == [1, 1, 1, 6]


def test_an_older_model_warns_of_what_it_can_and_says_what_it_cannot(lender):
    old = without_profiles(ID3Classifier().fit(TRAINING, [0, 0, 1, 1]))
    drift = find_drift(old.model_, TRAINING.assign(age=0, town="x", rare=1))
    assert [each.name for each in drift.changed] == ["town"] and "only gaps and unseen categories" in drift.limits

    model = lender.model_
    schema = replace(model.schema, profiles=replace(model.schema.profiles, tallies=None))
    older, new = replace(model, ensemble=model.ensemble.with_schema(schema)), loans(300, 1)
    assert not find_drift(older, new).changed
    drift = find_drift(older, new.assign(rate=40, income=3 * new["income"], grade="D"))
    assert [each.name for each in drift.changed] == ["rate", "income"] and "among the categories" in drift.limits
    assert not find_drift(model, loans(99, 1)).limits


def test_no_rows_are_refused(lender):
    with pytest.raises(InputError, match="no rows"):
        lender.drift(loans(0, 0))

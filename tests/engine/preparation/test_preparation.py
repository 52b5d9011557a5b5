from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

from engine import ID3Classifier, InputError, load_sample
from engine.preparation import Recipe, prepare, revised_recipe, suggest_recipe
from engine.preparation.overview import Histogram, class_balance, column_overview
from engine.reading import with_kinds
from tests.engine.reading.reading import read, values

MANY, FEW, YES_NO = np.arange(40) * 1.5, list("pqrs") * 10, ["no", "yes"] * 20


def table_of(**columns):
    return read(pd.DataFrame(columns).to_csv(index=False))


def prepared(table, test_table=None, **changes):
    return prepare(table, replace(suggest_recipe(table, changes.pop("target", None)), **changes), test_table)


def test_the_split_is_stratified_seeded_and_whole():
    table = load_sample("penguins")
    dataset = prepared(table)
    parts = [dataset.training, dataset.validation, dataset.test]
    assert [rows.name for rows in parts] == ["training", "validation", "test"] and dataset.scored is dataset.test
    assert sorted(np.concatenate([rows.y.index for rows in parts])) == list(range(344))
    assert all(rows.X.equals(table.frame.loc[rows.y.index, list(dataset.features)]) for rows in parts)
    assert (
        np.abs(
            class_balance(dataset.parts, dataset.classes).to_numpy() - np.outer([152, 68, 124], [0.65, 0.15, 0.2])
        ).max()
        <= 1
    )
    assert prepared(table).test.y.equals(dataset.test.y)
    assert not prepared(table, seed=1).test.y.index.equals(dataset.test.y.index)
    assert prepared(table, validation_share=0).validation is None


def test_a_small_table_trains_on_every_row():
    dataset = prepared(load_sample("play_football"))
    assert (len(dataset.training.y), dataset.validation, dataset.test) == (14, None, None)
    assert dataset.scored is dataset.training and "too few to split" in dataset.notes[0]


def test_rare_classes_reach_training_and_unlabelled_rows_are_counted():
    table = table_of(x=[5, 7] * 32, y=[0] * 30 + [1] * 29 + [2, 2, 3, None, None])
    dataset = prepared(table, validation_share=0.45, test_share=0.45)
    assert dataset.classes == (0, 1, 2, 3) and set(dataset.training.y) == {0, 1, 2, 3}
    assert dataset.training.y.dtype == "int64"
    assert dataset.notes == [
        "Left out 2 rows without a target.",
        "Class “3” has only one row, which is kept for training.",
    ]


@pytest.mark.parametrize("labels", [["b", "a", "c"], [2.5, 10.5, 1.0], [10, 2, 1]])
def test_classes_are_in_the_order_of_the_model(labels):
    dataset = prepared(table_of(x=[5, 3, 8], y=labels), target="y")
    assert dataset.classes == tuple(ID3Classifier().fit(dataset.training.X, dataset.training.y).classes_)


def test_a_measurement_is_cut_into_bands_that_sort_in_order():
    table = table_of(x=[5, 7] * 60, price=range(10, 1210, 10))
    dataset = prepared(table, target="price", bands=3)
    assert class_balance(dataset.parts, dataset.classes).sum(axis=1).to_dict() == {
        "1: up to 400": 40,
        "2: 400 to 800": 40,
        "3: over 800": 40,
    }
    assert prepared(table, target="price", bands=12).classes[-1] == "12: over 1100"
    assert prepared(table_of(x=range(10), y=[1] + [5] * 9), target="y", bands=4).classes == ("1: up to 1", "2: over 1")


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ({"a": list("xyxy"), "b": list("ppqq")}, "b"),
        ({"Survived": [0, 1, 1, 0], "port": list("SCSQ")}, "Survived"),
        ({"type": list("epep"), "habitat": list("ugmu")}, "type"),
        ({"a": list("xyxy"), "b": list("ppqq"), "constant": list("kkkk")}, "b"),
        ({"area": MANY, "SalePrice": MANY, "heating": FEW, "garden": YES_NO}, "SalePrice"),
        ({"age": MANY, "profit": MANY, "rival_price": MANY, "shelf": FEW, "urban": YES_NO}, "profit"),
        ({"sex": YES_NO, "salary": MANY, "Approved": YES_NO}, "Approved"),
        ({"sex": YES_NO, "salary": MANY, "loan_status": FEW}, "loan_status"),
        ({"price": MANY, "weight": MANY, "grade": FEW}, "grade"),
        ({"hotel": YES_NO, "is_cancelled": YES_NO, "price": MANY, "room_type": FEW}, "is_cancelled"),
        ({"cement": MANY, "days": [7, 28] * 20, "strength": MANY}, "strength"),
        ({"days": MANY, "status": [0, 2] * 20, "sex": YES_NO, "stage": [1, 3] * 20}, "status"),
        ({"segment": FEW, "total": [f"${n}" for n in MANY]}, "total"),
        ({"variety": FEW, "length": MANY, "width": MANY}, "variety"),
        ({"minutes": MANY, "day": FEW, **{f"item_{n}": [0, 1] * 20 for n in range(8)}}, "minutes"),
    ],
)
def test_the_target_guess(columns, target):
    assert suggest_recipe(table_of(**columns)).target == target


def test_a_new_target_keeps_the_choices_made_by_hand():
    table = table_of(
        id=list("abcdefgh"), ref=list("stuvwxyz"), a=[1, 5] * 4, b=[3, 4] * 4, c=[7, 2] * 4, y=list("pq") * 4
    )
    assert suggest_recipe(table).features == ("a", "b", "c")
    recipe = Recipe("y", ("id", "b", "c"), seed=4)
    assert revised_recipe(recipe, table, table, "c") == Recipe("c", ("id", "b", "y"), seed=4)
    banded = Recipe("c", ("b",), bands=2)
    assert revised_recipe(banded, table, with_kinds(table, {"c": "categorical"})) == Recipe("c", ("b",))


def test_a_separate_test_file_is_matched_by_name_and_new_classes_are_named():
    test_table = read(
        "play football,WIND,Humidity,Temperature,Outlook\nYES,weak,High,Hot,Fog\n"
        "Maybe,Weak,High,Hot,Rain\n,Weak,High,Hot,Rain\n"
    )
    dataset = prepared(load_sample("play_football"), test_table)
    assert values(dataset.test.y) == ["Yes", "Maybe"] and values(dataset.test.X["Wind"]) == ["Weak", "Weak"]
    assert dataset.classes == ("No", "Yes", "Maybe") and len(dataset.training.y) == 14
    assert all(words in " ".join(dataset.notes) for words in ("class “Maybe”", "“Fog”", "1 row without a target"))


def test_a_test_file_is_cut_at_the_training_table_s_bands():
    dataset = prepared(
        table_of(x=[5, 7] * 60, y=range(10, 1210, 10)), read("x,y\n5,400\n7,5000\n"), target="y", bands=3
    )
    assert values(dataset.test.y) == ["1: up to 400", "3: over 800"]


@pytest.mark.parametrize(
    ("columns", "changes", "cause"),
    [
        ({"x": [1, 5], "y": ["a", "a"]}, {"target": "y"}, "only one class, “a”"),
        ({"x": [1, 5], "y": ["", ""]}, {"target": "y"}, "empty in every row"),
        ({"y": ["a", "b"]}, {}, "no column to predict"),
        ({"name": list("abcdefgh"), "y": list("pq") * 4}, {}, "“name” .likely identifier"),
        ({"x": 1, "y": [f"k{n}" for n in range(1001)]}, {"target": "y"}, "1,001 classes.*identifier"),
        (
            {"x": 1, "y": np.arange(1001) / 7},
            {"target": "y", "regression": False},
            "measurement: predict it as a number",
        ),
        ({"size": [1, 5], "y": ["a", "b"]}, {"target": "Sise"}, "did you mean “size”"),
        ({"size": [1, 5], "y": ["a", "b"]}, {"features": ("sizes",)}, "did you mean “size”"),
        ({"x": [1, 5], "y": ["a", "b"]}, {"bands": 3}, "Only numbers"),
        ({"x": [1, 5], "y": ["a", "b"]}, {"test_share": 0.9}, "less than 1"),
    ],
)
def test_an_impossible_task_gets_one_sentence(columns, changes, cause):
    with pytest.raises(InputError, match=cause):
        prepared(table_of(**columns), **changes)


def test_the_overview_measures_gain_on_training_rows():
    table = load_sample("penguins")
    dataset = prepared(table, features=("island", "sex"))
    overview = column_overview(table, dataset)
    nats = mutual_info_score(dataset.training.X["island"], dataset.training.y)
    assert overview.loc["island", "gain"] == pytest.approx(nats / np.log(2))
    assert overview.loc["sex", ["kind", "distinct", "missing"]].tolist() == ["categorical", 2, 11]


@pytest.mark.parametrize(
    ("y", "name", "kind"),
    [
        (np.arange(124) % 31, "{}", "number"),
        (np.arange(120) % 30, "{}", "classes"),
        (np.arange(120) % 3, "${}", "number"),
        (np.arange(12) * 3, "{}", "number"),
        (np.arange(12) % 6, "{}", "classes"),
    ],
)
def test_what_starts_as_a_number(y, name, kind):
    assert prepared(table_of(x=np.arange(len(y)) % 5, y=list(map(name.format, y))), target="y").kind == kind


def test_a_histogram_has_round_bins_and_is_not_flattened_by_a_wild_value():
    y = np.random.default_rng(0).normal(500, 100, 400).round(2)
    histogram = Histogram.of(prepared(table_of(x=np.arange(401) % 5, y=[*y, 1e9]), target="y"))
    edges = np.append(histogram.centres - 10, histogram.centres[-1] + 10)
    assert (histogram.width, histogram.n_outside, histogram.quantity.high) == (20, 1, 1e9)
    assert not (histogram.centres % 20).any() and histogram.counts.tolist() == np.histogram(y, edges)[0].tolist()

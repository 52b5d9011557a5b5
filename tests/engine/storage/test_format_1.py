"""Files written by the first release, from the penguins sample. They must load for ever: never write them again."""

import json
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine import load_model, load_sample, save_model
from engine.rendering import description
from tests.engine.generated import predictor_of

MODELS = Path(__file__).parents[2] / "data" / "models"
ROWS = pd.DataFrame(
    [
        ["Torgersen", 39.1, 18.7, 181, 3750, "male", 2007],
        ["Torgersen", None, None, None, None, None, 2007],
        ["Biscoe", 43.3, 13.4, 209, 4400, "female", 2007],
        ["Dream", 46.7, 17.9, 195, 3300, "female", 2007],
        ["Anvers", 49.9, 16.1, 213, 5400, "male", 2009],
    ],
    columns=["island", "bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g", "sex", "year"],
)
EXPECTED = [
    ("tree", (), "Adelie Adelie Gentoo Chinstrap Gentoo", [145 / 150, 1, 1, 58 / 59, 123 / 131]),
    ("edited", (), "Adelie Adelie Gentoo Chinstrap Adelie", [1, 1, 1, 67 / 69, 152 / 344]),
    ("forest", ("majority",), "Adelie Adelie Gentoo Adelie Gentoo", [1, 0.8, 1, 0.6, 0.8]),
    ("forest", (), "Adelie Adelie Gentoo Adelie Gentoo", [1, 0.815898, 1, 0.579619, 0.763721]),  # performance
    ("forest", ("entropy",), "Adelie Adelie Gentoo Adelie Gentoo", [1, 0.807066, 1, 0.536618, 0.729552]),
    ("forest", ("soft",), "Adelie Adelie Gentoo Chinstrap Gentoo", [0.919055, 0.898276, 1, 0.523621, 0.839026]),
]


@pytest.mark.parametrize(("name", "rule", "classes", "top_shares"), EXPECTED)
def test_predictions(name, rule, classes, top_shares):
    model = load_model(MODELS / f"{name}.glasswood")
    assert model.predict(ROWS, *rule).tolist() == classes.split()
    assert model.predict_proba(ROWS, *rule).max(axis=1) == pytest.approx(top_shares, abs=1e-6)
    assert model.model_.target.name == "species"


def test_every_split_is_still_explained_as_it_was_made():
    frame = load_sample("penguins").frame
    tree, edited, forest = (load_model(MODELS / f"{name}.glasswood") for name in ("tree", "edited", "forest"))
    for model in (tree, edited, forest.estimators_[0]):
        for node, feature in model.nodes()["feature"].dropna().items():
            assert model.gain_table(frame, frame["species"], node).query("chosen")["feature"].tolist() == [feature]
    assert edited.gain_table(frame, frame["species"], 1).query("chosen")["threshold"].item() == 4500


def test_the_documented_format_is_enough_to_predict_without_glasswood():
    save_model(load_model(MODELS / "tree.glasswood"), saved := BytesIO())
    with zipfile.ZipFile(saved) as file:
        manifest = json.loads(file.read("model.json"))
        a = {name[:-4]: np.load(BytesIO(file.read(name))).tolist() for name in file.namelist() if name.endswith(".npy")}

    def branch(node, row):
        column = manifest["columns"][a["node_column"][node]]
        cell, categories = row[column["name"]], column.get("categories")
        if column["kind"] == "number":
            return a["node_missing_branch"][node] if pd.isna(cell) else int(cell > a["node_threshold"][node])
        own = slice(sum(a["node_categories"][:node]), sum(a["node_categories"][: node + 1]))
        code = len(categories) if pd.isna(cell) else categories.index(cell) if cell in categories else None
        return dict(zip(a["category_code"][own], a["category_branch"][own], strict=True)).get(code)

    def predict(row, node=0):
        while a["node_children"][node] and (turn := branch(node, row)) is not None:
            node = 1 + sum(a["node_children"][:node]) + turn
        return manifest["target"]["values"][a["node_prediction"][node]]

    assert [predict(row) for row in ROWS.to_dict("records")] == EXPECTED[0][2].split()


def test_it_has_no_smoothing_and_says_so_even_once_saved_again():
    old, file = load_model(MODELS / "forest.glasswood"), BytesIO()
    save_model(old, file)
    for forest in (old, load_model(BytesIO(file.getvalue()))):
        assert forest.predict_proba(ROWS, "smoothed") == pytest.approx(old.predict_proba(ROWS, "soft"))
        assert "no smoothing" in description(predictor_of(forest, "smoothed"))
        assert forest.model_.schema == old.model_.schema and not forest.model_.schema.marks_missing

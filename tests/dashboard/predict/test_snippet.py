from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

import engine
from dashboard.predict.snippet import training_snippet
from dashboard.selected_model import under_choices
from dashboard.state import Data, Upload, Weighting, Workspace
from engine import ID3Classifier, TreeRegressor, load_sample
from engine.estimators.functions import as_estimator
from engine.pitfalls import run_checks
from engine.preparation import Split, suggest_recipe
from engine.reading import with_kinds

AWKWARD = (Path(__file__).parents[2] / "data" / "awkward_text.csv").read_bytes()
RENAMED = load_sample("penguins").frame.rename(columns={"sex": "gender", "species": "kind"}).to_csv().encode()


def switched(data, **kinds):
    return replace(data, table=with_kinds(data.table, kinds))


def penguins(target="species", **changes):
    data = Data.from_sample("penguins")
    return replace(data, recipe=replace(suggest_recipe(data.table, target), **changes))


def overruled_upload():
    frame = load_sample("penguins").frame.assign(grade=np.arange(344) % 3 / 2)
    content = b"a,b\n" + frame.to_csv(sep="|", decimal=",", na_rep="-999", index=False).encode()
    options = {"separator": "|", "decimal": ",", "header_row": 2, "missing": ("-999",)}
    data = Data.from_upload(Upload('it\'s "birds".txt', content, options))
    return switched(replace(data, recipe=suggest_recipe(data.table, "grade")), year="categorical")


def checked_upload():
    frame = load_sample("penguins").frame.fillna({"body_mass_g": 4000})
    frame.loc[::9, "body_mass_g"] = -99999
    data = Data.from_upload(Upload("coded.csv", frame.to_csv(index=False).encode()))
    checked = run_checks(data.table, suggest_recipe(data.table, "species"))
    assert checked.table.frame["body_mass_g"].hasnans
    return replace(data, table=checked.table, recipe=checked.recipe)


CASES = {
    "by group": lambda: penguins("sex", split=Split("group", "body_mass_g")),
    "by time": lambda: penguins("sex", split=Split("time", "flipper_length_mm"), features=("island", "body_mass_g")),
    "twins": lambda: penguins("sex", split=Split("twins"), features=("island", "flipper_length_mm")),
    "a code for missing": checked_upload,
    "too small to split": lambda: Data.from_sample("play_football"),
    "another seed and fewer columns": lambda: penguins(seed=5, features=("year", "island", "bill_depth_mm")),
    "a target with gaps": lambda: penguins("sex", validation_share=0.0),
    "a target of whole numbers": lambda: penguins("year", test_share=0.0),
    "whole numbers with gaps": lambda: penguins("flipper_length_mm", regression=False),
    "a number": lambda: penguins("body_mass_g"),
    "bands": lambda: penguins("bill_length_mm", bands=12),
    "a separate test file": lambda: replace(
        penguins(), test_file=Upload("t.csv", RENAMED, {"match": {"sex": "gender", "species": "kind"}})
    ),
    "a sample with a kind switched": lambda: switched(penguins(), bill_length_mm="categorical", year="categorical"),
    "overruled reading and fractions as classes": overruled_upload,
    "awkward text": lambda: Data.from_upload(Upload("awkward.csv", AWKWARD)),
}


def assert_reproduces(data, model, folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(Path(engine.__file__).parent / "alias")
    for file in (data.source, data.test_file):
        if isinstance(file, Upload):
            Path(file.name).write_bytes(file.content)
    code, names = training_snippet(data, model.model_), {}
    exec(code, names)
    [imported] = [line for line in code.splitlines() if "glasswood" in line]
    assert set(imported.removeprefix("from glasswood import ").split(", ")) <= set(engine.__all__)
    assert names["X"][names.get("training", slice(None))].index.equals(data.dataset.training.X.index)
    if data.test_file:
        assert np.array_equal(names["predictions"], model.predict(data.dataset.test.X))
    assert names["model"].model_.schema.reading == data.table.settings
    assert np.array_equal(names["model"].predict(data.table.frame), model.predict(data.table.frame))
    for method in {"predict_proba", "predict_interval"} & set(dir(model)):
        assert np.array_equal(*(getattr(each, method)(data.table.frame) for each in (names["model"], model)), True)


@pytest.mark.parametrize("case", CASES)
def test_it_grows_the_forest_on_screen(case, tmp_path, monkeypatch):
    workspace = Workspace(CASES[case]())
    workspace.forest_settings = structs.replace(
        workspace.forest_settings, n_estimators=4, random_state=3, shuffled_share=0.25
    )
    workspace.own.voting.set("performance")
    workspace.keep_forest(workspace.forest_work()(lambda *_: None))
    if case == "bands":
        workspace.weighting = Weighting("out-of-bag", 4.0)
    assert_reproduces(
        workspace.data, as_estimator(under_choices(workspace.forest, workspace.own).model), tmp_path, monkeypatch
    )


def test_it_grows_the_tree_on_screen(tmp_path, monkeypatch):
    data = penguins()
    tree = ID3Classifier("gini", prune_confidence=0.1, class_weight="balanced")
    assert_reproduces(data, tree.fit(data.dataset.training.X, data.dataset.training.y), tmp_path, monkeypatch)


def test_it_grows_the_regression_tree_on_screen(tmp_path, monkeypatch):
    data = penguins("body_mass_g")
    tree = TreeRegressor(max_leaf_nodes=7).fit(data.dataset.training.X, data.dataset.training.y)
    assert_reproduces(data, tree, tmp_path, monkeypatch)

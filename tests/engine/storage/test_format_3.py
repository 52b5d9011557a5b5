"""Files in format 3. Never write them again.

Those of classes learned made-up sales with dates, units, a leak and -200 for missing. The others learned orders.
"""

import json

import pytest

from engine import load_model
from engine.splitters import Split
from tests.engine.storage.test_format_1 import MODELS

THEN = json.loads((MODELS / "format-3.json").read_text("utf-8"))
NUMBERS = json.loads((MODELS / "format-3-numbers.json").read_text("utf-8"))


@pytest.mark.parametrize("name", THEN["models"])
def test_a_model_gives_the_options_and_answers_that_it_gave(name, tmp_path):
    (file := tmp_path / "new.csv").write_text(THEN["rows"])
    model, saved = load_model(MODELS / f"{name}.glasswood"), THEN["models"][name]
    assert model.get_params().items() >= saved["options"].items()
    assert model.predict(file).tolist() == saved["classes"]
    assert model.predict_proba(file)[:, 0].tolist() == pytest.approx(saved["shares"], abs=1e-12)


def test_how_it_was_trained_is_kept():
    tree, forest = (load_model(MODELS / f"{name}_3.glasswood").model_ for name in ("tree", "forest"))
    assert (tree.split, tree.learned_all_rows) == (Split("group", "shop"), False)
    assert (forest.split, forest.learned_all_rows) == (Split("time", "sold"), True)
    assert [each.column for each in forest.provenance.findings] == ["temperature", "refund"]
    assert forest.provenance.score == "Accuracy on 32 test rows: 0.7188"


@pytest.mark.parametrize("name", NUMBERS["models"])
def test_a_model_of_a_number_gives_the_estimates_that_it_gave(name, tmp_path):
    (file := tmp_path / "new.csv").write_text(NUMBERS["rows"])
    model, saved = load_model(MODELS / f"{name}.glasswood"), NUMBERS["models"][name]
    assert model.get_params().items() >= saved["options"].items()
    assert model.predict(file).tolist() == pytest.approx(saved["estimates"], abs=1e-9)
    assert model.model_.quantity.text(1200) == saved["written"]
    if "ranges" in saved:
        assert model.predict_interval(file).ravel().tolist() == pytest.approx(saved["ranges"], abs=1e-9)
        assert model.predict(file, voting="performance").tolist() == pytest.approx(saved["performance"], abs=1e-9)

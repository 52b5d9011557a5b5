"""Files of models from scikit-learn, which were fitted on the iris sample. Never write them again."""

import copy
import json

import pandas as pd
import pytest

from engine import InputError, load_model
from tests.engine.storage.test_damaged_files import PARTS, rewritten
from tests.engine.storage.test_format_1 import MODELS

THEN = json.loads((MODELS / "imported.json").read_text("utf-8"))


@pytest.mark.parametrize("name", THEN["outputs"])
def test_a_model_gives_what_scikit_learn_gave(name):
    model, rows = load_model(MODELS / f"{name}.glasswood"), pd.DataFrame(THEN["rows"], dtype=float)
    outputs = getattr(model, "predict_proba", model.predict)(rows)
    assert outputs.ravel().tolist() == pytest.approx(THEN["outputs"][name], abs=1e-12)
    assert model.model_.imported_from == THEN["classes"][name]


@pytest.mark.parametrize(
    ("alter", "sentence"),
    [
        (lambda manifest: manifest["growth"].update(imported_from="<b>Booster"), "unknown scikit-learn model"),
        (lambda manifest: manifest["options"].update(voting="performance"), "no tree weights"),
        (lambda manifest: manifest["columns"][0].update(float32="yes"), "float32"),
    ],
)
def test_its_own_fields_are_checked(alter, sentence):
    manifest, arrays = PARTS["imported_forest"]
    alter(manifest := copy.deepcopy(manifest))
    with pytest.raises(InputError, match=sentence):
        load_model(rewritten(manifest, arrays))

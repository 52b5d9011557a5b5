"""Format 3 is frozen, and these files use every field of it between them. Never write them again.

tree_3 and forest_3 learned made-up sales with dates, units, a leak and -200 for missing, and those named for a number
learned orders. saved_again_3 is a file of format 1. The rest learned the made-up members of some clubs.
"""

import json
import re
from io import BytesIO

import numpy as np
import pytest

from engine import load_model, save_model
from engine.reading import ReadingSettings
from engine.splitters import Split
from engine.storage.model_file.archive import TYPES
from engine.storage.model_file.manifest import Manifest
from tests.engine.storage.test_format_1 import MODELS
from tests.stored_fields import declared, lost, manifest_in, unused

THEN = json.loads((MODELS / "format-3.json").read_text("utf-8"))
NUMBERS = json.loads((MODELS / "format-3-numbers.json").read_text("utf-8"))
MEMBERS = json.loads((MODELS / "format-3-members.json").read_text("utf-8"))
FILES = sorted([*MODELS.glob("*_3.glasswood"), *MODELS.glob("imported_*.glasswood")])


def arrays_in(file):
    with np.load(file) as archive:
        return {name: archive[name].tobytes() for name in TYPES if name in archive}


def test_the_files_use_every_field_and_array():
    manifests = [Manifest.parse(manifest_in(file, "model.json")) for file in FILES]
    readings = [ReadingSettings.from_json(each.reading) for each in manifests]
    assert unused([Manifest, ReadingSettings], manifests + readings) == []
    assert {name for file in FILES for name, content in arrays_in(file).items() if content} == set(TYPES)


def test_the_manual_names_every_field():
    manual = "".join(
        (MODELS.parents[2] / "docs" / f"{name}-file.md").read_text("utf-8") for name in ("model", "project")
    )
    assert {key for _, key in declared(Manifest, ReadingSettings)} <= set(re.findall(r'[`"](\w+)[`"]', manual))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_model_opens_whole_and_so_can_be_saved_again(file):
    save_model(load_model(file), again := BytesIO())
    assert lost(manifest_in(file, "model.json"), manifest_in(again, "model.json")) == []
    assert arrays_in(file).items() <= arrays_in(BytesIO(again.getvalue())).items()


@pytest.mark.parametrize("name", MEMBERS["models"])
def test_a_model_reads_a_file_and_finds_its_drift_as_it_did(name, tmp_path):
    (file := tmp_path / "new.csv").write_text(MEMBERS["rows"], "utf-8")
    model, saved = load_model(MODELS / f"{name}.glasswood"), MEMBERS["models"][name]
    assert model.predict(file).tolist() == pytest.approx(saved["answers"])
    assert getattr(model, "predict_proba", model.predict)(file).ravel() == pytest.approx(saved["outputs"])
    assert model.drift(file)["shift"].sort_index().tolist() == pytest.approx(saved["shifts"], abs=1e-8)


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

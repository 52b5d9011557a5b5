"""Kernels check their bounds under test, so an index that slipped through would raise here."""

import copy
import json
import pickle
import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError, load_model
from engine.models import typical_cells
from engine.rendering.outline import description, outline_text
from engine.scoring import drift_warnings
from engine.storage.model_file import archive
from tests.engine.generated import predictor_of


def parts_of(content):
    opened = archive.Archive(BytesIO(content), False)
    return opened.manifest, {name: opened.whole(name) for name in opened.names}


FILES = {path.stem: path.read_bytes() for path in (Path(__file__).parents[2] / "data" / "models").glob("*.glasswood")}
PARTS = {name: parts_of(content) for name, content in FILES.items()}
names = st.sampled_from(sorted(FILES))
ODD_JSON = [None, True, -1, 0, 1, 3, 2**70, 1.5, 1e308, "", "x", [], [0], [[0]], [None], {}, {"infinity": 1}]


def rewritten(manifest, arrays):
    """With a right checksum, so that the other checks are what is tried."""
    file = BytesIO()
    archive.write_archive(file, manifest, {name: archive.Pieces.of(array) for name, array in arrays.items()})
    return BytesIO(file.getvalue())


def rezipped(name, member, content, method=zipfile.ZIP_DEFLATED):
    file = BytesIO()
    with zipfile.ZipFile(BytesIO(FILES[name])) as old, zipfile.ZipFile(file, "w", method) as new:
        for each in old.namelist():
            new.writestr(each, content if each == member else old.read(each))
    return BytesIO(file.getvalue())


def assert_refused_or_sound(file):
    try:
        model = load_model(file)
    except InputError as error:
        assert "\n" not in str(error)
        return
    rng, tree = np.random.default_rng(0), model.model_.trees[0]
    values = {"number": [0, 45, 200, 5000], "date": ["2022-03-05", "2022-11-20", "2031-01-01"], "category": ["new"]}
    cells = [[None, *values[each.kind], *each.categories] for each in tree.schema.columns]
    X = pd.DataFrame(dict(zip(tree.schema.names, (rng.choice(np.array(each), 60) for each in cells), strict=True)))
    is_forest = model.model_.is_forest
    for rule in model.model_.rules if is_forest else [None]:
        outputs = predictor_of(model, rule).outputs(X)
        assert np.allclose(outputs.sum(axis=1), 1) if hasattr(model, "classes_") else np.isfinite(outputs).all()
    assert all(isinstance(warning, str) for warning in drift_warnings(model.model_, X)) and typical_cells(model.model_)
    single = model.estimators_[-1] if is_forest else model
    assert len(single.predict(X)) == len(X) and len(single.rules()) <= len(single.nodes())
    assert all([single.to_sql(), single.to_dot(), outline_text(single.tree_), description(predictor_of(model))])


@settings(max_examples=250)
@given(names, st.data())
def test_altered_arrays(name, data):
    manifest, arrays = PARTS[name]
    chosen = data.draw(st.sampled_from([each for each in sorted(arrays) if len(arrays[each])]))
    array = arrays[chosen].copy()
    if array.dtype.kind == "f":
        values = [np.nan, np.inf, -np.inf, -1.0, 0.0, 1e308, 5e-324]
    else:
        values = [0, 1, 2, 3, 5, 31, 32, 200, np.iinfo(array.dtype).min, np.iinfo(array.dtype).max]
    index = data.draw(st.integers(0, len(array) - 1))
    match data.draw(st.sampled_from(["set", "set", "set", "swap", "drop", "repeat"])):
        case "set":
            array[index] = data.draw(st.sampled_from(values))
        case "swap":
            array[[0, index]] = array[[index, 0]]
        case "drop":
            array = np.delete(array, index)
        case "repeat":
            array = np.insert(array, index, array[index])
    assert_refused_or_sound(rewritten(manifest, arrays | {chosen: array}))


@settings(max_examples=250)
@given(names, st.randoms(use_true_random=False), st.sampled_from([*ODD_JSON, "remove"]))
def test_altered_json(name, random, value):
    manifest = parent = copy.deepcopy(PARTS[name][0])
    while True:
        key = random.choice(sorted(parent) if isinstance(parent, dict) else range(len(parent)))
        if not isinstance(parent[key], dict | list) or not parent[key] or random.random() < 0.2:
            break
        parent = parent[key]
    parent[key] = value
    if value == "remove":
        del parent[key]
    assert_refused_or_sound(rewritten(manifest, PARTS[name][1]))


@given(names, st.floats(0, 1, exclude_max=True))
def test_a_truncated_file_is_refused(name, share):
    with pytest.raises(InputError):
        load_model(BytesIO(FILES[name][: int(share * len(FILES[name]))]))


@settings(max_examples=150)
@given(names, st.floats(0, 1, exclude_max=True), st.integers(1, 255))
def test_a_changed_byte_is_refused_unless_it_changes_nothing(name, share, flip):
    content = bytearray(FILES[name])
    content[int(share * len(content))] ^= flip
    with suppress(InputError):
        manifest, arrays = parts_of(content)
        assert rewritten(manifest, arrays).getvalue() == rewritten(*PARTS[name]).getvalue()


def npy(array):
    file = BytesIO()
    np.save(file, array)
    return file.getvalue()


NO_WEIGHTS = json.loads(json.dumps(PARTS["tree_3"][0]).replace('"class_weights": null', '"class_weights": []'))
ROWS = PARTS["tree"][1]["node_rows"]
BOAST = npy(ROWS).replace(f"({len(ROWS)},), }}".encode() + b" " * 12, f"({len(ROWS)}{'0' * 12},), }}".encode())


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (BytesIO(b""), "not a Glasswood model"),
        (BytesIO(pickle.dumps([1])), "not a Glasswood model"),
        (BytesIO(FILES["tree"][:-30]), "damaged"),
        (rezipped("tree", "model.json", json.dumps({"format": "glasswood-model", "format_version": 99})), "newer"),
        (rezipped("tree", "model.json", "[" * 100_000), "damaged"),
        (rezipped("tree", "node_rows.npy", npy(ROWS * 2)), "checksum"),
        (rezipped("tree", "node_rows.npy", npy(ROWS.astype(object))), "wrong type"),
        (rezipped("tree", "node_rows.npy", BOAST), "wrong size"),
        (rezipped("tree", None, None, zipfile.ZIP_BZIP2), "not deflated"),
        (rewritten(NO_WEIGHTS, PARTS["tree_3"][1]), "class weights"),
    ],
)
def test_the_cause_is_named(file, message):
    with pytest.raises(InputError, match=message):
        load_model(file)


def test_a_loop_is_refused():
    manifest, arrays = PARTS["tree"]
    with pytest.raises(InputError, match="do not make a tree"):
        load_model(rewritten(manifest, arrays | {"node_children": arrays["node_children"][::-1]}))


def test_a_file_that_unpacks_to_too_much_is_refused_unread(monkeypatch, tmp_path):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1_000_000)
    bomb = tmp_path / "bomb"
    bomb.write_bytes(rezipped("tree", "node_rows.npy", bytes(2_000_000)).getvalue())
    monkeypatch.setattr(archive.ZipFormat, "open", None)
    for source in (bomb, BytesIO(bomb.read_bytes())):
        with pytest.raises(InputError, match="over the limit"):
            load_model(source)

import hashlib
import json
import random
import zipfile
from dataclasses import fields, replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dashboard.state import Data, ForestSettings, TreeSettings, Upload, Weighting, Workspace, saving
from dashboard.state.fields import SAVED_FIELDS
from dashboard.state.page_choices import TypedCounts
from engine import InputError, read_table
from engine.estimators.functions import as_estimator
from engine.models import Edit
from engine.reading import with_kinds
from engine.storage import pack_table, unpack_table, write_model

TABLE = "größe;floor;class\n" + "".join(f"{i % 17},5;{i % 4};{'pq'[i % 17 > 9]}\n" for i in range(80))


@pytest.fixture(scope="module")
def workspace():
    data = Data.from_upload(Upload("mine.csv", TABLE.encode("cp1252"), {"encoding": "cp1252", "missing": ["-999"]}))
    table = with_kinds(data.table, {"floor": "categorical"})
    test_file = Upload("test.csv", TABLE[:200].rpartition("\n")[0].encode())
    workspace = Workspace(replace(data.with_recipe(seed=5), table=table, test_file=test_file))
    workspace.tree_settings = TreeSettings(criterion="gini", prune_confidence=0.1)
    workspace.forest_settings = ForestSettings(n_estimators=3, max_features=None)
    workspace.weighting = Weighting("out-of-bag", 4.0)
    workspace.edit(Edit(0, "floor"))
    workspace.own.cutoff.set(0.3)
    workspace.own.typed_row.set({"größe": 2.5, "content": None, "floor": "3"})
    workspace.matrix.typed_counts.set(TypedCounts(("a", "b"), ((1, 2), (3, 4))))
    write_model(workspace.tree, model := BytesIO())
    workspace.open_model(Upload("tree.glasswood", model.getvalue()))
    return workspace


def opened(content):
    return saving.load(BytesIO(content))


def rewritten(workspace, change, files=lambda content: content, is_signed=True):
    """The project's file with its manifest or its files changed."""
    with zipfile.ZipFile(BytesIO(saving.saved_bytes(workspace))) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(manifest := json.loads(members["project.json"]))
    members["project.json"] = json.dumps(manifest).encode()
    if is_signed:
        members["sha256.txt"] = hashlib.sha256(members["project.json"]).hexdigest().encode()
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, files(content) if name.startswith("files/") else content)
    return file.getvalue()


def test_a_project_comes_back_equal_with_the_same_rows_and_models(workspace):
    again = opened(saving.saved_bytes(workspace))
    assert again.project == workspace.project
    assert again.dataset.test.X.equals(workspace.dataset.test.X)
    assert as_estimator(again.tree).nodes().equals(as_estimator(workspace.tree).nodes())
    assert as_estimator(again.opened_model).nodes().equals(as_estimator(workspace.tree).nodes())


def test_every_saved_field_can_be_written_and_read(workspace):
    defaults = {field: field.default for field in SAVED_FIELDS.values() if field.default is not None}
    project = replace(workspace.project, choices=defaults)
    assert opened(saving.saved_bytes(Workspace(workspace.data, project))).project == project


def test_its_tables_come_back_as_they_were_read_whatever_the_reader_would_now_make_of_them(workspace, monkeypatch):
    content = saving.saved_bytes(workspace)
    for reader in ("read_table", "read_test_table"):
        monkeypatch.setattr(f"dashboard.state.data.{reader}", lambda *_, **__: pytest.fail("it read a file again"))
    again = opened(content).data
    pd.testing.assert_frame_equal(again.table.frame, workspace.data.table.frame)
    pd.testing.assert_frame_equal(again.test_table.frame, workspace.data.test_table.frame)


@pytest.mark.parametrize("name", ["awkward_text.csv", "cases/merged.xlsx", "cases/orange.tab", "cases/subtotals.tsv"])
def test_every_part_of_a_table_is_stored(name):
    table = read_table(Path(__file__).parents[2] / "data" / name)
    again = unpack_table(pack_table(table))
    pd.testing.assert_frame_equal(again.frame, table.frame)
    assert [vars(note) for note in again.notes] == [vars(note) for note in table.notes]
    assert again.cells.texts() == table.cells.texts()
    for old, new in ((table, again), (table.cells, again.cells)):
        for field in {each.name for each in fields(old)} - {"frame", "_cells", "columns"}:
            np.testing.assert_equal(getattr(new, field), getattr(old, field))
    with pytest.raises(InputError, match="damaged"):
        unpack_table(pack_table(table)[:-200])


def test_a_choice_that_is_left_out_or_a_tab_that_has_gone_takes_its_default(workspace):
    def older(manifest):
        del manifest["choices"]["model.cutoff"]
        manifest["choices"]["grow.tab"] = "A tab that has gone"

    again = opened(rewritten(workspace, older))
    assert (again.own.cutoff.value, again.grow.tab.value) == (None, workspace.grow.tab.default)


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        (["format_version"], 3, "newer Glasswood"),
        (["format_version"], "1", "damaged"),
        (["format"], "glasswood-model", "not a Glasswood project"),
        (["notebook"], {}, "newer Glasswood"),
        (["choices", "grow.colour"], 1, "newer Glasswood"),
        (["tree_settings", "colour"], 1, "newer Glasswood"),
        (["origin"], None, "damaged"),
        (["origin", "source"], "nope", "no sample “nope”"),
        (["origin", "recipe", "colour"], 1, "newer Glasswood"),
        (["origin", "source", "content", "sha256"], "../project.json", "damaged"),
        (["origin", "recipe", "target"], "absent", "cannot be opened"),
        (["origin", "recipe", "test_share"], 2, "cannot be opened"),
        (["forest_settings", "n_estimators"], 10**9, "damaged.*n_estimators"),
        (["forest_settings", "n_estimators"], True, "damaged.*n_estimators"),
        (["choices", "model.cutoff"], 1.5, "damaged.*cutoff"),
        (["choices", "model.cutoff"], "0.5", "damaged.*cutoff"),
        (["choices", "shared.hand_edits", "edits", 0, "node"], 999, "no node 999"),
        (["choices", "matrix.typed_counts", "counts"], [[1], [3, 4]], "damaged"),
    ],
)
def test_a_wrong_value_is_refused_with_its_reason(workspace, path, value, complaint):
    def change(part):
        for key in path[:-1]:
            part = part[key]
        part[path[-1]] = value

    with pytest.raises(InputError, match=complaint):
        opened(rewritten(workspace, change))


def test_any_altered_or_missing_byte_is_refused_or_harmless(workspace):
    content, draw = saving.saved_bytes(workspace), random.Random(0)
    for altered in (
        rewritten(workspace, lambda manifest: manifest["weighting"].update(power=5.0), is_signed=False),
        rewritten(workspace, dict, files=lambda content: content + b"\n"),
        *(content[:end] for end in range(0, len(content), 97)),
    ):
        with pytest.raises(InputError):
            saving.load(BytesIO(altered))
    for place in draw.sample(range(len(content)), 200):
        try:
            project = saving.load(
                BytesIO(content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :])
            ).project
        except InputError:
            continue
        assert project == workspace.project


def test_a_file_that_unpacks_past_the_limit_is_refused(workspace, monkeypatch):
    content = saving.saved_bytes(workspace)
    monkeypatch.setattr("engine.storage.project_file.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to over"):
        opened(content)

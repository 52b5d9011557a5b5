from dataclasses import replace
from io import BytesIO

import pytest

from dashboard.state import Data, ForestSettings, TreeSettings, Upload, Weighting, Workspace
from dashboard.state.links import query_of, read_link
from dashboard.state.saving import load, saved_bytes
from engine.estimators.functions import as_estimator
from engine.models import Edit
from engine.preparation import Split, suggest_recipe


def step(workspace):
    return workspace.grow.step.among(range(1, 9))


def test_a_link_carries_the_sample_settings_edits_and_step():
    sample = Data.from_sample("penguins")
    recipe = replace(suggest_recipe(sample.table, "island"), features=("species", "body_mass_g"), seed=4)
    sent = Workspace(replace(sample, recipe=recipe))
    sent.tree_settings = TreeSettings(criterion="gini", max_depth=3, prune_confidence=0.25)
    sent.forest_settings = ForestSettings(n_estimators=7, max_features=None)
    sent.weighting = Weighting("out-of-bag", 4.0)
    sent.edit(Edit(0, "body_mass_g", 4000.5))
    step(sent).set(3)

    opened, faults = read_link(query_of(sent))
    assert not faults
    assert (opened.data.recipe, opened.forest_settings) == (recipe, sent.forest_settings)
    assert (opened.weighting, step(opened).value) == (sent.weighting, 3)
    assert as_estimator(opened.tree).nodes().equals(as_estimator(sent.tree).nodes())
    assert query_of(opened) == query_of(sent)


def test_a_link_carries_typed_edges_and_a_tick_that_waits_for_its_column():
    sample = Data.from_sample("penguins")
    recipe = replace(suggest_recipe(sample.table, "body_mass_g"), edges=(3500, 4250.5), overruled=("body_mass_g",))
    opened, faults = read_link(query_of(Workspace(replace(sample, recipe=recipe))))
    assert not faults and opened.data.recipe == recipe and len(opened.dataset.classes) == 3


def test_a_link_and_a_project_file_carry_the_split():
    sent = Workspace(Data.from_sample("penguins").with_recipe(split=Split("time", "year")))
    opened, faults = read_link(query_of(sent))
    assert not faults and opened.dataset.split == load(BytesIO(saved_bytes(sent))).dataset.split == sent.dataset.split
    assert read_link({"sample": "penguins", "data.split": '{"kind":"group","column":"nest"}'})[1]


def test_an_upload_puts_nothing_in_the_address():
    workspace = Workspace(Data.from_upload(Upload("mine.csv", b"a,class\nx,p\ny,q\n")))
    step(workspace).set(2)
    assert query_of(workspace) == {}


@pytest.mark.parametrize(
    "value", ["", "-1", "1e999", "NaN", "true", "nonsense", "[1]", '{"a":1}', "[[9,9,9]]", "9" * 30]
)
def test_values_that_make_no_sense_are_ignored(value):
    names = (
        "step edits voting forest_tree tree.max_depth tree.criterion tree.min_gain forest.n_estimators weights.power"
    )
    names += " data.target data.features data.seed data.bands data.test_share tree.unknown unknown"
    workspace, [fault] = read_link({"sample": "play_football"} | dict.fromkeys(names.split(), value))
    assert (step(workspace).value, workspace.own.voting.value) == (1, "majority")
    assert "voting=" in fault
    assert workspace.shown_index.value is None
    assert query_of(workspace) == {"sample": "play_football"}


def test_an_unknown_sample_is_named_and_a_foreign_name_is_no_fault():
    workspace, [fault] = read_link({"sample": "nope", "step": "3"})
    assert workspace is None and "“nope”" in fault
    assert read_link({"sample": "iris", "utm_source": "mail"})[1] == []


def test_a_link_carries_the_model_its_class_and_its_cutoff():
    query = {"sample": "tic_tac_toe", "model": "forest", "positive": "yes", "cutoff": "0.25", "guess": "True"}
    workspace, faults = read_link(query)
    assert (workspace.model_kind.value, workspace.grow.is_guessing.value, faults) == ("forest", True, [])
    assert (workspace.own.class_of_interest.value, workspace.own.cutoff.value) == ("yes", 0.25)
    assert query_of(workspace) == query


def test_a_link_can_switch_off_what_its_sample_starts_with():
    workspace, _ = read_link({"sample": "moons", "map": "False"})
    assert workspace.grow.shows_map.starting_at(True).value is False

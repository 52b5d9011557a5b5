from dataclasses import replace

import pytest

from dashboard.state import Data, ForestSettings, TreeSettings, Upload, Weighting, Workspace
from dashboard.state.links import query_of, workspace_from
from engine.preparation import suggest_recipe
from engine.trees.editing import Edit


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

    opened = workspace_from(query_of(sent))
    assert (opened.data.recipe, opened.forest_settings) == (recipe, sent.forest_settings)
    assert (opened.weighting, step(opened).value) == (sent.weighting, 3)
    assert opened.tree.nodes().equals(sent.tree.nodes())
    assert query_of(opened) == query_of(sent)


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
    workspace = workspace_from({"sample": "play_football"} | dict.fromkeys(names.split(), value))
    assert (step(workspace).value, workspace.voting.value) == (1, "majority")
    assert workspace.shown_index.value is None
    assert query_of(workspace) == {"sample": "play_football"}


def test_an_unknown_sample_is_no_link():
    assert workspace_from({"sample": "missing", "step": "3"}) is None

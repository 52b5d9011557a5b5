from dataclasses import replace

import numpy as np
import pytest

from dashboard.state import Data, Upload, Weighting, Workspace
from dashboard.state.memory import Memo, footprint
from dashboard.state.store import IDLE_HOURS, Store
from engine import InputError
from engine.trees.editing import Edit


def on(sample):
    return Workspace(Data.from_sample(sample))


def holding(n_bytes):
    workspace = on("xor")
    workspace.memo("data", "ballast", lambda: np.zeros(n_bytes, np.uint8))
    return workspace


def test_new_data_clears_what_depended_on_the_old_and_nothing_else():
    workspace = on("iris")
    node, view = workspace.explore.node, workspace.matrix.cells
    workspace.edit(Edit(0))
    node.set(9)
    view.set("row")
    workspace.keep_forest(workspace.forest_work()(lambda *_: None))
    workspace.use(Data.from_sample("play_football"))
    assert (node.value, view.value, workspace.edits.value, workspace.forest) == (0, "row", (), None)
    assert len(workspace.tree.nodes()) == 8


def test_a_failed_change_loses_nothing():
    workspace = on("play_football")
    workspace.edit(Edit(0, "Wind"))
    data, tree = workspace.data, workspace.tree
    with pytest.raises(InputError):
        workspace.use(Data.from_upload(Upload("empty.csv", b"")))
    with pytest.raises(InputError):
        workspace.use(data.with_recipe(features=()))
    with pytest.raises(InputError):
        workspace.edit(Edit(99))
    assert workspace.data is data
    assert workspace.tree is tree


def test_edits_change_the_tree_but_not_id3s_own_and_can_be_undone():
    workspace = on("play_football")
    workspace.edit(Edit(0, "Wind"))
    assert [tree.nodes()["feature"][0] for tree in (workspace.id3_tree, workspace.tree)] == ["Outlook", "Wind"]
    workspace.edits.set(workspace.edits.value[:-1])
    assert workspace.tree is workspace.id3_tree


def test_a_choice_lapses_with_its_own_model_only():
    workspace = on("iris")
    node, ballot = workspace.explore.node, workspace.forest_page.voted_row
    node.set(3)
    ballot.set(7)
    workspace.setting("tree_settings", "max_depth").set(1)
    assert (node.value, ballot.value) == (0, 7)
    assert ballot.starting_at(0).among(range(5)).value == 0


def test_reweighting_keeps_the_trees_and_new_settings_do_not():
    workspace = on("iris")
    workspace.keep_forest(workspace.forest_work()(lambda *_: None))
    first = workspace.forest
    workspace.weighting = Weighting("out-of-bag", 2.0)
    assert workspace.forest.estimators_ is first.estimators_
    assert not np.allclose(workspace.forest.tree_weights("performance"), first.tree_weights("performance"))
    workspace.forest_settings = replace(workspace.forest_settings, n_estimators=3)
    assert workspace.forest is None


def test_the_memo_computes_once_and_forgets_the_least_recently_used():
    memo, computed = Memo(max_bytes=2500, fewest=1), []
    for key in "abacab":
        memo.get(key, lambda key=key: computed.append(key) or np.zeros(1000, np.uint8))
    assert computed == list("abcb")
    assert memo.nbytes == 2000


def test_a_footprint_counts_uploaded_bytes_and_shared_arrays_once():
    shared = np.zeros(10**6, np.uint8)
    assert footprint([shared, {"again": shared}, Upload("a.csv", bytes(10**6))]) == pytest.approx(2e6, rel=0.01)


def test_a_workspace_expires_only_when_left_idle():
    hours = [0]
    store = Store(clock=lambda: hours[0] * 3600)
    used, idle = store.add(on("xor")), store.add(on("xor"))
    hours[0] = IDLE_HOURS - 1
    store.find(used)
    hours[0] = IDLE_HOURS + 1
    store.sweep()
    assert store.find(used)
    assert store.find(idle) is None


def test_a_full_store_drops_the_heavy_workspace_idle_for_longest():
    store = Store(max_bytes=25 * 10**6, most=10)
    ids = [store.add(holding(size)) for size in (0, 10**7, 10**7, 10**7)]
    store.sweep()
    assert [store.find(each) is not None for each in ids] == [True, False, True, True]


def test_the_workspace_in_use_stays_even_if_it_alone_is_too_big():
    store = Store(max_bytes=10**6, most=2)
    ids = [store.add(holding(size)) for size in (0, 0, 10**7)]
    store.sweep()
    assert [store.find(each) is not None for each in ids] == [False, True, True]

"""The pictures in which a tree's steps are shown."""

import pytest

from engine import ID3Classifier
from engine.rendering import fold, stepping_view
from tests.engine.trees.grown import chain, identifiers, sample


def test_a_small_tree_is_laid_out_once():
    tree = ID3Classifier().fit(*sample("iris")).tree_
    [view] = {stepping_view(tree, node) for node in range(len(tree))}
    assert list(fold(tree, view).children) == list(range(len(tree)))


@pytest.mark.parametrize("table", [lambda: sample("tic_tac_toe"), lambda: chain(120), lambda: identifiers(200)])
def test_each_step_has_one_small_picture_with_its_node_and_its_children(table):
    tree = ID3Classifier().fit(*table()).tree_
    views = dict.fromkeys(stepping_view(tree, node) for node in range(len(tree)))
    assert [node for view in views for node in view.steps] == list(range(len(tree)))
    for view in views:
        drawn = fold(tree, view).children
        assert len(drawn) <= 120
        assert all(drawn[node] == list(tree.children(node)[:30]) for node in view.steps)

"""The short rule that heads a node."""

from engine import ID3Classifier
from engine.rendering import path_text, path_texts, rule_text
from tests.engine.generated import learnable
from tests.engine.trees.grown import chain


def test_shortening_drops_whole_conditions_and_changes_none():
    tree = ID3Classifier().fit(*learnable()).tree_
    ways = path_texts(tree, range(1, len(tree)), most=2)
    for node, way in ways.items():
        shown, whole = way.removeprefix("… ").split(" and "), rule_text(tree, node).split(" and ")
        assert set(shown) <= set(whole) and len(shown) == min(len(whole), 2)
        assert way.startswith("…") == (len(whole) > 2) and tree.branch_into(node).feature in way
    assert path_text(tree, 0) == "The root"


def test_a_bound_from_far_above_is_kept():
    tree = ID3Classifier().fit(*chain(12)).tree_
    assert path_text(tree, len(tree) - 2) == "9.5 < x ≤ 10.5"

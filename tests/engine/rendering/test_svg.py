"""The picture that needs no Graphviz."""

from itertools import combinations
from xml.etree import ElementTree

import pytest

from engine import ID3Classifier
from engine.rendering import View, fold, to_svg
from tests.engine.generated import learnable
from tests.engine.trees.grown import awkward, chain, identifiers, sample


def drawn(X, y, *options):
    return ElementTree.fromstring(to_svg(ID3Classifier().fit(X, y).tree_, *options))


def words(svg):
    return [text.text for text in svg.findall("{*}text")]


def test_it_says_what_the_tree_does():
    said = words(drawn(*sample("play_football")))
    assert {"Outlook", "14 rows", "No (5), Yes (9)", "Overcast", "Strong", "Normal"} <= set(said)
    assert "14 rows" not in words(drawn(*sample("play_football"), View(), True))


@pytest.mark.parametrize("rows", [learnable(n_rows=800), identifiers(500), chain(300)])
def test_boxes_lie_inside_the_picture_and_never_overlap(rows):
    tree, view = ID3Classifier().fit(*rows).tree_, View(most=80)
    svg = ElementTree.fromstring(to_svg(tree, view))
    boxes = [[float(box.get(side)) for side in ("x", "y", "width", "height")] for box in svg.findall("{*}rect[@class]")]
    assert len(boxes) >= len(fold(tree, view).children) > 20
    assert all(0 < x < float(svg.get("width")) - w and 0 < y < float(svg.get("height")) - h for x, y, w, h in boxes)
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(boxes, 2):
        assert x + w < x2 or x2 + w2 < x or y + h < y2 or y2 + h2 < y


def test_awkward_text_appears_as_typed():
    X, y = awkward()
    for name, values in X.items():
        assert {name, *values} <= set(words(drawn(X[[name]], y)))

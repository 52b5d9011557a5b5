"""Pictures: what they say, and how they fold."""

import re
import shutil
from xml.etree import ElementTree

import graphviz
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import ID3Classifier
from engine.rendering.dot import to_dot
from engine.rendering.folding import MOST_DRAWN, View, depth_with_room, fold
from engine.rendering.palette import class_colours
from engine.rendering.picture import Picture
from tests.engine.generated import learnable
from tests.engine.trees.grown import awkward, chain, identifiers, sample


def grow(X, y):
    return ID3Classifier().fit(X, y).tree_


def labels(dot):
    """Each node's and edge's lines of text, as Graphviz reads them."""
    found = re.findall(r"^\t(\w+(?: -> \w+)?) \[label=<(<TABLE.*</TABLE>)>", dot, re.MULTILINE)
    return {
        name: [line.replace("\\\\", "\\") for line in ElementTree.fromstring(label).itertext()] for name, label in found
    }


def classed(dot, kind):
    return {int(node) for node in re.findall(rf'^\tn(\d+) \[.*> class="[^"]*\b{kind}\b', dot, re.MULTILINE)}


@pytest.fixture(scope="module")
def football():
    return grow(*sample("play_football"))


@pytest.fixture(scope="module")
def bushy():
    return grow(*learnable(n_rows=1500))


def test_nodes_show_their_test_rows_and_class_mix(football):
    dot = to_dot(football)
    said = labels(dot)
    assert said["n0"] == ["Outlook", "14 rows", "No (5), Yes (9)"]
    assert (said["n0 -> n1"], said["n1"]) == (["Overcast"], ["Yes", "4 rows"])
    assert len(said) == 8 + 7
    no, yes = class_colours(2)
    assert re.findall(r'BGCOLOR="(#\w+)" WIDTH="(\d+)"', dot)[:2] == [(no, "23"), (yes, "41")]


def test_a_growing_tree_gives_nothing_away(football):
    dot = to_dot(football, View(current=2, n_opened=2))
    assert (classed(dot, "unopened"), classed(dot, "current")) == ({2, 3}, {2})
    assert "Wind" not in dot and "Humidity" not in dot


def test_a_path_is_lit_and_a_subtree_says_where_it_hangs(football):
    assert classed(to_dot(football, View(path_to=7)), "lit") == {0, 3, 7}
    said = labels(to_dot(football, View(root=3)))
    assert {name for name in said if "->" not in name} == {"above", "n3", "n6", "n7"}
    assert said["above -> n3"] == ["Sunny"]


def test_what_pruning_removes_is_marked(football):
    dot = to_dot(football, View(cut=frozenset([3])))
    assert classed(dot, "removed") == {6, 7}
    assert labels(dot)["n3"][-1] == "pruned to No"


def test_awkward_text_appears_as_typed():
    X, y = awkward()
    for name, values in X.items():
        said = {" ".join(lines[:1]) for lines in labels(to_dot(grow(X[[name]], y))).values()}
        assert {name, *values} <= said


def test_blank_and_unprintable_text_leave_the_labels_well_formed():
    said = labels(to_dot(grow(pd.DataFrame({" ": ["", "a\x00\nb"]}), ["\\N", "]]>"])))
    assert [said[name][0] for name in ("n0", "n0 -> n2", "n1", "n2")] == ["\xa0", "a  b", "\\N", "]]>"]


def test_a_threshold_has_enough_digits_to_route_rows():
    said = labels(to_dot(grow(pd.DataFrame({"x": [0.0000011, 0.0000013]}), ["a", "b"])))
    assert 0.0000011 < float(said["n0 -> n1"][0].removeprefix("≤ ")) < 0.0000013


def test_with_no_view_nothing_is_folded(bushy):
    assert len(bushy) > 2 * MOST_DRAWN
    assert len(labels(to_dot(bushy))) == 2 * len(bushy) - 1


@given(data=st.data())
def test_every_grown_node_is_drawn_or_counted_once(bushy, data):
    node = data.draw(st.integers(0, len(bushy) - 1))
    n_opened, depth = data.draw(st.sampled_from([None, node + 1])), data.draw(st.sampled_from([None, 0, 3]))
    folding = fold(bushy, View(depth=depth, current=node, n_opened=n_opened))
    n_grown = sum(parent < (n_opened or len(bushy)) for parent in bushy.parents)
    assert len(folding.children) + sum(folding.hidden.values()) == n_grown
    assert {*bushy.path(node), *bushy.children(node)} <= folding.children.keys()
    assert len(folding.children) <= MOST_DRAWN


def test_a_depth_limit_folds_all_below_it(bushy):
    assert list(fold(bushy, View(depth=3)).children) == [node for node in range(len(bushy)) if bushy.depths[node] <= 3]
    depth = depth_with_room(bushy, 0, 20)
    assert (bushy.depths <= depth).sum() <= 20 < (bushy.depths <= depth + 1).sum()


def test_thousands_of_branches_fold_around_the_current_one():
    dot = to_dot(grow(*identifiers(5000)), View(current=3000))
    said = labels(dot)
    assert said["n0 -> n3000"] == ["r02999"]
    assert said["more0"] == ["+4,970 more", "in 4,970 branches"]
    assert classed(dot, "leaf") == set(range(2985, 3015))
    assert re.search(r'more0 \[.* class="stub to-3015"', dot)


def test_a_tree_over_a_thousand_levels_deep():
    tree = grow(*chain(1200))
    said = labels(to_dot(tree, View(current=len(tree) - 1)))
    assert f"n{len(tree) - 1}" in said and "above" in said and len(said) <= 2 * MOST_DRAWN
    assert to_dot(tree).count("->") == len(tree) - 1


def test_an_endless_word_is_shortened():
    dot = to_dot(grow(pd.DataFrame({"&" * 20_000: ["a" * 20_000, "b"]}), ["x" * 20_000, "y"]))
    assert max(map(len, dot.splitlines())) < 16_384
    if shutil.which("dot"):
        assert "aaa…aaa" in graphviz.Source(dot).pipe("svg", encoding="utf-8")


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_shading_shows_each_nodes_true_rate(class_weight):
    tree = ID3Classifier(max_depth=1, class_weight=class_weight).fit(*sample("play_football")).tree_
    dot = to_dot(tree, View(shaded_by=0))
    assert [labels(dot)[f"n{node}"][-1] for node in range(4)] == [f"{n}% are No" for n in (36, 0, 40, 60)]
    reds = [int(red, 16) for red in re.findall(r'fillcolor="#(..)', dot)]
    assert reds[1] == 255 > reds[0] > reds[2] > reds[3]


def test_a_leaf_is_named_for_the_class_that_a_cutoff_gives_it():
    stump = ID3Classifier(max_depth=0).fit([[0], [1], [2]], ["often", "often", "seldom"]).tree_
    targets = [stump.target.with_interest(1, cutoff) for cutoff in (None, 0.3, 0.4)]
    titles = [Picture(stump, View(target=target)).boxes[0].title for target in targets]
    assert titles == [["often"], ["seldom"], ["often"]]
    model = ID3Classifier(max_depth=0, cutoff={"seldom": 0.3}).fit([[0], [1], [2]], ["often", "often", "seldom"])
    comment, dot = model.to_dot().split("\n", 1)
    assert comment == "// Cut-off: “seldom” from a share of 30%"
    assert dot != model.set_params(cutoff=None).to_dot()


def test_a_long_label_keeps_a_whole_line_of_its_ending():
    text = " ".join(["abcdefghijklmnopqr"] * 4) + " Protective and 3 more"
    tree = grow(pd.DataFrame({"job": [text, "none"]}), ["x", "y"])
    assert "… and 3 more" in to_dot(tree, View())

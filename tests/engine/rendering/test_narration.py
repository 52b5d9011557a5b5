"""The sentence that tells a step."""

import pandas as pd
import pytest

from engine import ForestClassifier, ID3Classifier
from engine.explaining import Explainer
from engine.models import Edit
from engine.rendering.arithmetic import candidate_lines
from engine.rendering.narration import judge_guess, node_sentence, table_notes
from tests.engine.generated import hand_edited
from tests.engine.trees.grown import explained, sample


def told(explainer, node=0):
    return node_sentence(explainer.tree, explainer.explain(node))


@pytest.mark.parametrize(
    ("name", "options", "node", "words"),
    [
        ("play_football", {}, 0, "Outlook gains 0.2467 bits, the most, so it splits these 14 rows three ways."),
        ("play_football", {}, 1, "All 4 rows here are Yes, so there is nothing left to gain"),
        ("play_football", {"criterion": "gain_ratio"}, 0, "Outlook has a gain ratio of 0.1564, the highest,"),
        ("play_football", {"criterion": "gini"}, 0, "Outlook lowers the Gini impurity by 0.1163"),
        ("play_football", {"max_depth": 1}, 3, "The depth limit of 1 is reached, so this is a leaf. It says No,"),
        ("play_football", {"min_samples_leaf": 4}, 2, "No split of these 5 rows leaves at least 4 in every branch"),
        ("play_football", {"min_gain": 0.3}, 0, "gains less than the 0.3 required"),
        ("play_football", {"max_depth": 1, "prune_confidence": 0.01}, 0, "Pruning expects"),
        ("xor", {}, 0, "A gains 0.0000 bits, in a tie with B. A comes first in the table"),
        ("xor", {}, 1, "B gains 1.0000 bits and has no rival"),
        ("iris", {}, 0, "splits these 150 rows two ways, at 2.45."),
    ],
)
def test_a_step_in_words(name, options, node, words):
    assert words in told(explained(*sample(name), **options), node)


def test_rows_that_cannot_be_told_apart_and_a_tie_between_classes():
    assert told(explained(pd.DataFrame({"x": [1, 1]}), ["b", "a"])) == (
        "No column tells these 2 rows apart, so this is a leaf. It says a, which ties with b and comes first."
    )


@pytest.mark.parametrize(
    ("label", "side", "notes"), [("a", "left", []), ("b", "right", ["Missing values go right (>) for x."])]
)
def test_a_numeric_split_says_where_its_gaps_go(label, side, notes):
    explainer = explained(pd.DataFrame({"x": [1, 2, 3, 4, None], "whole": [1, 2, 1, 2, 1]}), [*"aabb", label])
    assert told(explainer).endswith(f"at 2.5, with missing values going {side}.")
    assert table_notes(explainer.tree, explainer.explain(0)) == notes


def test_a_higher_ratio_that_may_not_win_is_explained():
    X = pd.DataFrame({"rare": list("abbbbbbb"), "fine": list("ppqqrrss")})
    explainer = explained(X, list("yyyynnnn"), criterion="gain_ratio")
    root = explainer.explain(0)
    assert "below the mean" in judge_guess(root, root.candidate("rare"))
    X["fine"], X["rare"] = list("pqrstuvw"), list("aaabbbbb")
    assert "of the columns with at least the mean gain" in told(explained(X, list("yyyynnnn"), criterion="gain_ratio"))


def test_a_guess_is_told_what_it_gave_up():
    root = explained(*sample("play_football")).explain(0)
    assert (
        judge_guess(root, root.candidate("Wind"))
        == "Wind gains 0.0481 bits, so you gave up 0.1986 bits against Outlook."
    )
    assert judge_guess(root, root.candidate("Outlook")).startswith("Right")


def test_a_learners_own_decisions_are_told_as_theirs():
    X, y = sample("play_football")
    explainer = Explainer(hand_edited(ID3Classifier().fit(X, y), X, y, [Edit(0, "Wind"), Edit(2)]).tree_, X, y)
    assert told(explainer) == "Your choice: Wind gains 0.0481 bits and splits these 14 rows two ways."
    assert told(explainer, 2).startswith("You stopped the tree here")


def test_a_charge_is_told_and_worked_out():
    X = pd.DataFrame({"code": pd.Categorical(range(100)), "size": [0, 1] * 48 + [1, 0] * 2})
    y = [0, 1] * 50
    tree = ForestClassifier(1, max_features=None, random_state=0).fit(X, y).model_.tree
    gains = (explainer := Explainer(tree, X, y)).explain(0)
    code, n_drawn = gains.candidate("code"), explainer.n_distinct(0)
    assert (
        gains.chosen.feature == "size"
        and code.gain > gains.chosen.gain
        and "after charges" in node_sentence(tree, gains)
    )
    assert f"code is charged {(n_drawn - 2) / 100:.4f} bits" in table_notes(tree, gains)[-1]
    assert candidate_lines(gains, code)[-1].value == pytest.approx(code.gain - (n_drawn - 2) / 100)
    assert [getattr(code, name) for name in gains.headings][-1] == code.score(gains.criterion)

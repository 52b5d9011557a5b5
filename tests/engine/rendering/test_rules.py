import re

import numpy as np
import pandas as pd
from hypothesis import given

from engine import ID3Classifier, load_sample
from engine.rendering import outline_text
from engine.rendering.rules import rule_text
from tests.engine.generated import predictor_of, tables, tree_options


def rules_of(x, y, **options):
    return ID3Classifier(**options).fit(pd.DataFrame({"x": x}), y).rules()["rule"].tolist()


def test_play_football_has_the_five_published_rules():
    frame = load_sample("play_football").frame
    rules = ID3Classifier().fit(frame.iloc[:, :-1], frame.iloc[:, -1]).rules()
    assert list(rules) == ["node", "rule", "support", "prediction", "share"]
    assert rules.to_numpy().tolist() == [
        [1, "Outlook = Overcast", 4, "Yes", 1.0],
        [4, "Outlook = Rain and Wind = Strong", 2, "No", 1.0],
        [5, "Outlook = Rain and Wind = Weak", 3, "Yes", 1.0],
        [6, "Outlook = Sunny and Humidity = High", 3, "No", 1.0],
        [7, "Outlook = Sunny and Humidity = Normal", 2, "Yes", 1.0],
    ]


def test_conditions_on_one_column_are_merged():
    assert rules_of([1, 2, 3, 4], list("abcd")) == ["x ≤ 1.5", "1.5 < x ≤ 2.5", "2.5 < x ≤ 3.5", "x > 3.5"]
    assert sorted(rules_of(list("pqrs"), list("aabc"), categorical_split="binary")) == ["x = r", "x = s", "x in {p, q}"]


def test_missing_values_are_named_where_training_had_them():
    assert rules_of([1, 2, None], list("abb")) == ["x ≤ 1.5", "(x > 1.5 or missing)"]
    assert rules_of([1, 1, None], list("aab")) == ["x is not missing", "x is missing"]
    assert rules_of(["p", None], list("ab")) == ["x = p", "x is missing"]


def test_a_threshold_has_enough_digits():
    assert rules_of([0.0000011, 0.0000013], list("ab")) == ["x ≤ 1.2e-06", "x > 1.2e-06"]


def test_a_lone_leaf_always_applies():
    rules = ID3Classifier(max_depth=0).fit([[1], [2], [3]], list("abb")).rules()
    assert rules.to_numpy().tolist() == [[0, "always", 3, "b", 2 / 3]]


def satisfies(X, condition):
    """A reading of a rule's words that knows nothing of the tree."""
    if found := re.fullmatch(r"\((.*) or missing\)", condition):
        return satisfies(X, found[1]) | X[re.search(r"c\d", condition)[0]].isna()
    if found := re.fullmatch(r"(c\d) is (not )?missing", condition):
        return X[found[1]].isna() != bool(found[2])
    if found := re.fullmatch(r"(c\d) (?:= |in \{)(.*?)\}?", condition):
        return X[found[1]].fillna("(missing)").isin(found[2].split(", "))
    return X.eval(condition.replace("≤", "<="), engine="python")


@given(tables(most_rows=20), tree_options)
def test_each_rule_picks_out_exactly_its_leafs_training_rows(table, options):
    X, y = table
    model = ID3Classifier(**options).fit(X, y)
    stops = model.apply(X)
    for rule in model.rules().itertuples():
        conditions = [] if rule.rule == "always" else rule.rule.split(" and ")
        picked = np.all([np.ones(len(X), bool), *(satisfies(X, each) for each in conditions)], axis=0)
        assert (picked == (stops == rule.node)).all()
        assert rule.support == picked.sum()
        assert rule.share == np.mean(y[picked] == rule.prediction)
        assert rule.rule == rule_text(model.tree_, rule.node)


def test_rules_and_the_outline_follow_the_cut_off():
    X = pd.DataFrame({"x": [1, 1, 1, 1, 2]})
    model = ID3Classifier(cutoff={"yes": 0.25}).fit(X, ["no", "no", "no", "yes", "no"])
    assert model.rules()[["prediction", "share"]].to_numpy().tolist() == [["yes", 0.25], ["no", 1]]
    assert "x ≤ 1.5: yes (25% of 4 rows)" in outline_text(model.tree_, predictor_of(model).target)


def test_a_leaf_that_is_not_pure_is_not_rounded_to_all_of_its_rows():
    tree = ID3Classifier().fit([[0]] * 300, ["a"] * 299 + ["b"]).tree_
    assert outline_text(tree) == "All rows: a (over 99% of 300 rows)"

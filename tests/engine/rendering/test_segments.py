"""Segments, against pandas' own grouping."""

import numpy as np
import pandas as pd
import pytest

from engine import ID3Classifier, InputError
from engine.rendering import segment_sentence, segment_table, top_segment
from tests.engine.generated import learnable
from tests.engine.trees.grown import sample


def test_rates_and_lift_are_those_of_the_rows_at_each_leaf():
    model, (X, y) = ID3Classifier(max_depth=4).fit(*learnable()), learnable(seed=1, n_rows=120)
    positive = model.classes_[0]
    table = model.segments(X, y, positive=positive)
    is_positive = pd.Series(np.asarray(y) == positive)
    by_leaf = is_positive.groupby(model.apply(X)).agg(["size", "sum", "mean"]).reindex(table.index)
    assert list(table) == ["rule", "n_rows", "n_positive", "rate", "lift"]
    assert table["rule"].to_dict() == model.rules().set_index("node")["rule"].to_dict()
    assert (table[["n_rows", "n_positive"]].to_numpy() == by_leaf[["size", "sum"]].fillna(0).to_numpy()).all()
    np.testing.assert_allclose(table["rate"], by_leaf["mean"])
    np.testing.assert_allclose(table["lift"], by_leaf["mean"] / is_positive.mean())


def test_a_tiny_leaf_does_not_come_first():
    X = pd.DataFrame({"shop": ["tiny"] * 2 + ["large"] * 100 + ["calm"] * 100})
    y = [1] * 72 + [0] * 130
    assert ID3Classifier().fit(X, y).segments(X, y, 1)["rate"].tolist() == [1 - 0.3, 1.0, 0.0]


def test_balanced_classes_leave_the_training_figures_true():
    tree = ID3Classifier(max_depth=1, class_weight="balanced").fit(*sample("play_football")).tree_
    rain = segment_table(tree, 0, None).set_index("rule").loc["Outlook = Rain"]
    assert (rain["prediction"], rain["n_positive"], rain["training_accuracy"]) == ("No", 2, pytest.approx(0.4))
    assert segment_sentence(top_segment(tree, 0, None), "No", None) == (
        "Where Outlook = Sunny, 3 of 5 training rows are “No”: 60%, 1.7 times the overall rate."
    )


def test_an_unknown_class_is_named():
    X, y = sample("play_football")
    with pytest.raises(InputError, match="The class '1' is unknown: choose from 0 and 1"):
        ID3Classifier().fit(X, (y == "Yes") * 1).segments(X, (y == "Yes") * 1, positive="1")
    with pytest.raises(InputError, match="No row has one of the model's classes, which are “No” and “Yes”"):
        ID3Classifier().fit(X, y).segments(X, y == "Yes", positive="Yes")

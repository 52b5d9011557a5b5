"""Regression trees seen through: hand-worked figures on the rents, and a naive variance on any table."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import ForestRegressor, InputError, TreeRegressor, load_sample
from engine.evaluation import RoutedRows
from engine.explaining import Explainer, decision_map, recorded_gains
from engine.models import Predictor, TreeOptions
from engine.preparation import prepare, suggest_recipe, train_tree
from engine.rendering import (
    View,
    make_worksheet,
    node_sentence,
    outline_text,
    size_sentence,
    table_notes,
    to_html,
    to_latex,
    value_segment_sentence,
    value_segments,
)
from engine.rendering.arithmetic import candidate_lines, node_lines
from engine.rendering.picture import Picture
from tests.engine.trees.grown import sample

X, Y = sample("rents")


@pytest.fixture(scope="module")
def model():
    table = load_sample("rents")
    options = TreeOptions.for_numbers(max_leaf_nodes=None, categorical_split="multiway")
    return train_tree(prepare(table, suggest_recipe(table)), options)


def noisy(n_rows, seed=0):
    random = np.random.RandomState(seed)
    table = pd.DataFrame({"x": random.rand(n_rows), "kind": random.choice(list("abc"), n_rows)})
    values = 10 * table["x"] + 3 * (table["kind"] == "b") + random.randn(n_rows) - 5
    return table.assign(x=table["x"].mask(random.rand(n_rows) < 0.15)), values


def naive_reduction(y, branches, weights):
    def variance(rows):
        return np.average((y[rows] - np.average(y[rows], weights=weights[rows])) ** 2, weights=weights[rows])

    parts = [branches == each for each in set(branches)]
    return variance(weights > 0) - sum(weights[part].sum() * variance(part) for part in parts) / weights.sum()


def steps(line):
    """Work out each step of a line from its LaTeX alone."""
    text = re.sub(r"\\dfrac\{(.*?)\}\{(.*?)\}", r"(\1/\2)", line.latex.replace("{,}", ""))
    for latex, python in {r"\times": "*", r"\div": "/", "^{2}": "**2", "[": "(", "]": ")"}.items():
        text = text.replace(latex, python)
    return [eval(step) for step in text.split(" = ")[1:] if "Sigma" not in step]


def test_the_rents_as_worked_by_hand(model):
    """The mean is 60 and the squares add up to 6,600. Each location leaves 900, 600 or 1,080 of them."""
    explainer = Explainer(model.tree, X, Y)
    root = explainer.explain(0)
    table = root.gain_table().set_index("feature")
    assert table.loc["Location", ["variance", "conditional_variance", "variance_reduction"]].tolist() == pytest.approx(
        [550, 215, 335]
    )
    assert table.loc["Area", ["threshold", "variance_reduction"]].tolist() == pytest.approx([50, 2000 / 7])
    assert node_sentence(model.tree, root).startswith(
        "Location lowers the variance by 335 (61%), the most, so it splits"
    )
    mean, variance, *_, conditional, reduction = (line.latex for line in candidate_lines(root, root.chosen))
    assert mean == r"\mathrm{mean} = ( 2 \times 70 + 2 \times 100 ) \div 4 = 340 \div 4 = 85"
    assert variance.endswith(r"= [ 2 \times ( 70 - 85 )^{2} + 2 \times ( 100 - 85 )^{2} ] \div 4 = 900 \div 4 = 225")
    assert conditional.endswith(r"\times 225 + \dfrac{3}{12} \times 200 + \dfrac{5}{12} \times 216 = 215")
    assert reduction.endswith("= 550 - 215 = 335")
    assert node_sentence(model.tree, explainer.explain(4)).startswith("Both rows here are $70,")
    assert "Area > 50: $100 (mean of 2 rows)" in outline_text(model.tree)
    sheet = make_worksheet(explainer, X, "Rents", "Rent")
    assert sheet.rows[0][-1] == "$70" and "If Location = Beach and Area > 50, then $100." in sheet.rules
    assert "335.00" in to_html(sheet) and r"\$100" in to_latex(sheet)


def test_without_rows_the_sums_still_come_out(model):
    root = recorded_gains(model.tree, 0)
    assert [steps(line) for line in node_lines(root)] == [[60, 60], [550, 550]]
    top = value_segments(model.tree, None).iloc[0]
    assert value_segment_sentence(top, model.quantity, None).endswith("the mean of 2 training rows is $100.")


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(4, 30), st.sampled_from(["binary", "multiway"]), st.booleans())
def test_gains_curves_and_arithmetic_match_a_naive_variance(seed, n_rows, split, is_weighted):
    table, y = noisy(n_rows, seed)
    weights = 1.0 + is_weighted * (np.arange(n_rows) % 3)
    tree = TreeRegressor(max_leaf_nodes=None, categorical_split=split).fit(table, y, weights).tree_
    explainer = Explainer(tree, table, y, weights)
    root, y, x = explainer.explain(0), y.to_numpy(), table["x"].to_numpy()
    for each in root.candidates:
        assert each.gain == pytest.approx(naive_reduction(y, root.sample.branches(each), weights))
        for line in [*node_lines(root), *candidate_lines(root, each)]:
            assert steps(line) == pytest.approx([line.value] * len(steps(line)), abs=0.02)
            ElementTree.fromstring(f"<math>{''.join(piece.mathml for piece in line.pieces)}</math>")
        if each.column.numeric:
            curve = explainer.threshold_curve(0, each)
            sides = [(x > cut, ~(x <= cut)) for cut in curve.thresholds]
            assert curve.gains == pytest.approx([max(naive_reduction(y, s, weights) for s in two) for two in sides])


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1, 1e9), (1e40, 0)])
def test_ties_and_figures_go_by_the_targets_own_size(scale, offset):
    table, y = X.assign(Twin=X["Location"]), Y * scale + offset
    tree = TreeRegressor(max_leaf_nodes=4, categorical_split="multiway").fit(table, y).tree_
    root = Explainer(tree, table, y).explain(0)
    assert [each.feature for each in root.best] == ["Location", "Twin"]
    assert float(re.search(r"by (\S+)", node_sentence(tree, root))[1]) == pytest.approx(335 * scale**2, abs=0)
    with pytest.raises(InputError, match="not the rows"):
        Explainer(tree, table, y + scale)


def test_a_forests_tree_counts_its_draws_and_charges_many_categories():
    table, y = noisy(200)
    table["town"] = pd.Categorical(np.arange(200) % 25)
    member = ForestRegressor(2, max_features=None, random_state=0).fit(table, y).estimators_[0]
    explainer = Explainer(member.tree_, table, y)
    drawn, town = np.repeat(y, explainer.repeats), member.gain_table(table, y).set_index("feature").loc["town"]
    n_towns = np.repeat(table["town"], explainer.repeats).nunique()
    assert town["variance"] == pytest.approx(drawn.var(ddof=0))
    assert town["charge"] == pytest.approx((n_towns - 2) * 2 * np.log(2) * drawn.var(ddof=0) / 200)
    assert f"town is charged {town['charge']:.3f}" in " ".join(table_notes(member.tree_, explainer.explain(0)))
    assert "mean" in member.to_dot() and "a number" in member._repr_mimebundle_()["text/html"]


def test_nodes_rules_segments_and_depths_agree_with_the_rows():
    (table, y), (others, actual) = noisy(150), noisy(80, 1)
    fitted = TreeRegressor().fit(table, y)
    by_leaf, rules = y.groupby(fitted.apply(table)), fitted.rules().set_index("node").sort_index()
    assert rules["prediction"].tolist() == pytest.approx(by_leaf.mean().tolist())
    assert rules["std"].tolist() == pytest.approx(by_leaf.std(ddof=0).tolist())
    assert fitted.nodes().loc[0, ["variance", "prediction"]].tolist() == pytest.approx([y.var(ddof=0), y.mean()])
    assert not re.search(r"\d{8}", " ".join(rules["rule"])) and "RMSE" in size_sentence(fitted.model_)

    segments, stops = fitted.segments(others, actual), fitted.apply(others)
    for node, segment in segments.query("n_rows > 0").iterrows():
        assert segment[["low", "median", "high"]].tolist() == pytest.approx(
            np.percentile(actual[stops == node], [10, 50, 90])
        )
    is_large = segments["n_rows"] >= 10
    assert is_large.is_monotonic_decreasing and segments["median"][is_large].is_monotonic_decreasing

    cut = [TreeRegressor(max_leaf_nodes=None, max_depth=depth).fit(table, y) for depth in range(4)]
    errors = [np.mean((each.predict(others) - actual) ** 2) ** 0.5 for each in cut]
    assert RoutedRows(cut[-1].tree_, others, actual).scores_by_depth == pytest.approx(errors)


def test_leaves_deepen_with_their_mean_and_the_map_follows_the_steps(model):
    leaves = {box.title[0]: box.fill for box in Picture(model.tree, View()).boxes if "leaf" in box.kinds}
    assert sorted(leaves, key=leaves.get, reverse=True) == ["$30", "$40", "$60", "$70", "$100"]
    grown = [decision_map(Predictor.of(model), X, Y, ["Area", "Location"], node=0, n_opened=n) for n in (0, 1, None)]
    assert [np.unique(each.predicted).round().tolist() for each in grown] == [[60], [40, 52, 85], [30, 40, 60, 70, 100]]

import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import brentq
from scipy.stats import binom

from engine import ID3Classifier
from engine.trees.pruning import expected_errors
from tests.engine.generated import tables


def test_pessimistic_error_rates_are_quinlans():
    # Quinlan, "C4.5: Programs for Machine Learning", 1993, chapter 4.
    n_rows = np.array([6.0, 9.0, 1.0])
    np.testing.assert_allclose(expected_errors(n_rows, np.zeros(3), 0.25) / n_rows, [0.206, 0.143, 0.750], atol=5e-4)


def test_quinlans_subtree_is_replaced_by_a_leaf():
    X, y = [["n"]] * 6 + [["y"]] * 9 + [["u"]], ["democrat"] * 15 + ["republican"]
    assert len(ID3Classifier().fit(X, y).nodes()) == 4
    assert ID3Classifier(prune_confidence=0.25).fit(X, y).nodes()["stop_reason"].tolist() == ["pruned"]


def naive_prune(tree, node, turns=()):
    """The pruned subtree's expected mistakes, and the way to each of its nodes."""
    counts = tree.class_weights(node)
    n_rows, errors = counts.sum(), counts.sum() - counts.max()
    as_leaf = n_rows * brentq(lambda rate: binom.cdf(errors, n_rows, rate) - 0.25, 0, 1)
    below = [naive_prune(tree, child, (*turns, turn)) for turn, child in enumerate(tree.children(node))]
    as_subtree = sum(mistakes for mistakes, _ in below)
    if not below or as_leaf <= as_subtree + 0.1:
        return as_leaf, {turns}
    return as_subtree, {turns}.union(*(kept for _, kept in below))


@given(tables(most_rows=60))
def test_pruning_matches_a_recursive_version(table):
    X, y = table
    full, model = ID3Classifier().fit(X, y).tree_, ID3Classifier(prune_confidence=0.25).fit(X, y)
    pruned = model.tree_
    assert {pruned.branch_path(node) for node in range(len(pruned))} == naive_prune(full, 0)[1]
    for node in range(len(pruned)):
        assert pruned.class_weights(node) == pytest.approx(full.class_weights(full.follow(pruned.branch_path(node))))
    assert (np.bincount(model.apply(X), minlength=len(pruned)) == pruned.flat.n_rows * pruned.leaves).all()

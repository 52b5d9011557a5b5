import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics

from engine import InputError
from engine.metrics import ConfusionMatrix
from engine.metrics.confusion import Answers
from engine.metrics.summaries import averages, difference, most_confused, normalised, ranked_confusions

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

BREEDS = ["Greyhound", "Mastiff", "Samoyed"]
DOGS = ConfusionMatrix.from_counts([[250, 25, 18], [21, 320, 24], [22, 12, 180]], BREEDS)
CLASSES = [1, 3, 20, 21, 100]
label_pairs = st.lists(st.tuples(st.sampled_from(CLASSES), st.sampled_from(CLASSES)), min_size=1, max_size=40).map(
    lambda pairs: np.array(pairs).T
)


def test_dog_breeds_give_the_published_figures():
    classes = DOGS.per_class()
    assert DOGS.accuracy == 750 / 872
    assert list(classes) == ["tp", "tn", "fp", "fn", "precision", "recall", "specificity", "f1", "support"]
    assert classes.iloc[:, :4].to_numpy().tolist() == [[250, 536, 43, 43], [320, 470, 37, 45], [180, 616, 42, 34]]
    published = [[0.8532, 0.8532, 0.9257], [0.8964, 0.8767, 0.9270], [0.8108, 0.8411, 0.9362]]
    assert_allclose(classes.iloc[:, 4:7], published, atol=5e-5)


@given(label_pairs)
def test_counts_and_rates_agree_with_scikit_learn(pair):
    matrix = ConfusionMatrix.from_labels(*pair, CLASSES)
    classes = matrix.per_class()
    assert_array_equal(matrix.counts, metrics.confusion_matrix(*pair, labels=CLASSES))
    regions = metrics.multilabel_confusion_matrix(*pair, labels=CLASSES).reshape(-1, 4)
    assert_array_equal(classes[["tn", "fp", "fn", "tp"]], regions)
    expected = metrics.precision_recall_fscore_support(*pair, labels=CLASSES, average=None, zero_division=np.nan)
    assert_allclose(classes[["precision", "recall", "f1", "support"]].T, expected)
    for by, name in (("row", "true"), ("column", "pred"), ("total", "all")):
        shares = metrics.confusion_matrix(*pair, labels=CLASSES, normalize=name)
        assert_allclose(normalised(matrix, by).fillna(0), shares)


@given(label_pairs)
def test_averages_and_overall_metrics_agree_with_scikit_learn(pair):
    matrix = ConfusionMatrix.from_labels(*pair, CLASSES)
    for average, ours in averages(matrix).iterrows():
        theirs = metrics.precision_recall_fscore_support(*pair, labels=CLASSES, average=average, zero_division=np.nan)
        # Where only classes without rows are predicted, scikit-learn drops the weights; here the mean is undefined.
        assert_allclose(ours[["precision", "recall", "f1"]].fillna(0), theirs[:3])
    expected = {
        "accuracy": metrics.accuracy_score(*pair),
        "balanced_accuracy": metrics.balanced_accuracy_score(*pair),
        "macro_f1": metrics.f1_score(*pair, average="macro"),
        "weighted_f1": metrics.f1_score(*pair, average="weighted"),
        "kappa": metrics.cohen_kappa_score(*pair),
        "mcc": metrics.matthews_corrcoef(*pair) if min(len(set(labels)) for labels in pair) > 1 else np.nan,
    }
    pd.testing.assert_series_equal(matrix.overall(), pd.Series(expected))


@given(label_pairs)
def test_some_of_the_answers_have_a_matrix_of_their_own_with_every_class(pair):
    rows = np.arange(0, len(pair[0]), 2)
    expected = metrics.confusion_matrix(pair[0][rows], pair[1][rows], labels=CLASSES)
    assert_array_equal(Answers(*pair, CLASSES).matrix_of(rows).counts, expected)


def test_a_class_with_no_rows_keeps_its_place_and_is_undefined():
    actual = pd.Categorical(["yes", "yes"], categories=["no", "yes"])
    matrix = ConfusionMatrix.from_labels(actual, ["yes", "yes"])
    assert matrix.counts.to_numpy().tolist() == [[0, 0], [0, 2]]
    assert matrix.per_class().loc["no", ["precision", "recall", "f1"]].isna().all()
    assert normalised(matrix, "row").loc["no"].isna().all()
    assert matrix.overall()["macro_f1"] == 1
    assert matrix.overall()[["kappa", "mcc"]].isna().all()


def test_a_matrix_of_zeros_has_no_defined_metric():
    assert ConfusionMatrix.from_counts(np.zeros((2, 2)), "ab").overall().isna().all()


def test_labels_are_matched_by_position_and_keep_their_type():
    matrix = ConfusionMatrix.from_labels(pd.Series([20, 3, 1], index=[2, 1, 0]), np.array([[20.0], [3.0], [3.0]]))
    assert matrix.counts.index.tolist() == [1, 3, 20]
    assert matrix.counts.index.dtype == "int64"
    assert matrix.counts.to_numpy().tolist() == [[0, 1, 0], [0, 1, 0], [0, 0, 1]]


def test_huge_counts_do_not_overflow():
    scaled = ConfusionMatrix.from_counts(DOGS.counts * 10**9, BREEDS)
    assert_allclose(scaled.overall(), DOGS.overall())


def test_changing_the_returned_counts_leaves_the_matrix_alone():
    counts = DOGS.counts
    counts.iloc[0, 0] = 0
    assert DOGS.counts.iloc[0, 0] == 250


def test_confusions_are_ranked_without_the_diagonal():
    ranked = ranked_confusions(DOGS)
    assert ranked["rows"].tolist() == [25, 24, 22, 21, 18, 12]
    assert ranked.iloc[0].tolist() == ["Greyhound", "Mastiff", 25, 25 / 293]
    assert most_confused(DOGS, 2).tolist() == [0, 1]


def test_two_models_are_compared_cell_by_cell():
    first, second = Answers(list("aabbb"), list("abaab")), Answers(list("aabbb"), list("aabba"))
    assert difference(first.matrix, second.matrix).to_numpy().tolist() == [[1, -1], [-1, 1]]
    with pytest.raises(InputError, match="same classes"):
        difference(first.matrix, DOGS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["a", "b"], ["a"]), "2 actual labels but 1 predicted"),
        ((["a", None], ["a", "b"]), "actual label is missing in 1 row"),
        ((["a", "c"], ["a", "b"], ["a", "b"]), "labels include .c."),
        (([1, 2], ["1", "2"]), "numbers and the other is text"),
        (([], []), "at least one class"),
        (("ab", "ab"), "one column"),
        ((np.eye(2), np.eye(2)), "one column"),
        ((range(1001), range(1001)), "limit is 1,000 classes"),
    ],
)
def test_bad_labels_are_refused_with_their_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        ConfusionMatrix.from_labels(*arguments)


@pytest.mark.parametrize(
    ("counts", "classes", "cause"),
    [
        ([[1, 2]], "ab", "2 by 2"),
        ([[1, 2], [3]], "ab", "same number in every row"),
        ([[1, -2], [3, 4]], "ab", "whole number"),
        ([[1, 0.5], [3, 4]], "ab", "whole number"),
        ([[1, None], [3, 4]], "ab", "whole number"),
        ([[1, 2], [3, 4]], "aa", ".a. repeats"),
        ([[1, 2], [3, 4]], ["a", None], "needs a name"),
    ],
)
def test_bad_counts_are_refused_with_their_cause(counts, classes, cause):
    with pytest.raises(InputError, match=cause):
        ConfusionMatrix.from_counts(counts, classes)

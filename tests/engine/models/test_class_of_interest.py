import numpy as np
import pytest

from engine import ForestClassifier, ID3Classifier


@pytest.mark.parametrize("class_weight", [None, "balanced", {"a": 9}])
def test_the_class_of_interest_is_the_rarest_whatever_the_weights_and_the_draws(class_weight):
    X, y = np.arange(100)[:, None], np.repeat(list("abc"), [29, 35, 36])
    forests = [ForestClassifier(40, class_weight=class_weight, random_state=seed) for seed in range(5)]
    assert [model.fit(X, y).model_.positive for model in (ID3Classifier(class_weight=class_weight), *forests)] == [
        0
    ] * 6


def test_of_equally_rare_classes_it_is_the_last():
    assert ID3Classifier(class_weight="balanced").fit(np.arange(7)[:, None], list("aabbccc")).model_.positive == 1


@pytest.mark.parametrize(("sizes", "index"), [([40, 1, 15], 2), ([40, 1], 1)])
def test_a_class_of_one_row_is_of_interest_only_as_one_of_two(sizes, index):
    y = np.repeat(range(len(sizes)), sizes)
    for model in (ID3Classifier(), ForestClassifier(40, random_state=0)):
        assert model.fit(np.arange(len(y))[:, None], y).model_.positive == index


@pytest.mark.parametrize(("no", "yes"), [(0, 1), (0.0, 1.0), (False, True), ("No", "Yes"), ("no", "YES"), ("0", "1")])
def test_between_no_and_yes_it_is_the_yes_even_if_that_is_commoner(no, yes):
    model = ID3Classifier().fit(np.arange(5)[:, None], [no, yes, yes, yes, yes]).model_
    assert model.target.label(model.positive) == yes
    assert model.with_target(model.target.with_interest(1 - model.positive)).positive == 1 - model.positive

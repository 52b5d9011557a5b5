from functools import partial

import numpy as np
import pytest
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_class_weight_classifiers, parametrize_with_checks

from engine import ForestClassifier, ForestRegressor, ID3Classifier, TreeRegressor
from engine.errors import InputError
from tests.engine.generated import learnable

DO_NOT_APPLY = {
    ID3Classifier: {
        "check_class_weight_classifiers": "no weight sways a pure leaf; the check limits only scikit-learn's own trees"
    },
    ForestClassifier: {
        "check_sample_weight_equivalence_on_dense_data": "weighted rows and repeated rows give different bootstraps"
    },
    TreeRegressor: {},
}
DO_NOT_APPLY[ForestRegressor] = DO_NOT_APPLY[ForestClassifier]


@parametrize_with_checks(
    [ID3Classifier(), ForestClassifier(n_estimators=10, n_jobs=1), TreeRegressor(), ForestRegressor(10, n_jobs=1)],
    expected_failed_checks=lambda model: DO_NOT_APPLY[type(model)],
    xfail_strict=True,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_class_weights_sway_a_tree_that_stops_before_its_leaves_are_pure():
    check_class_weight_classifiers("ID3Classifier", ID3Classifier(min_gain=0.01))


@pytest.mark.parametrize("model", [ID3Classifier(), ForestClassifier(n_estimators=10, random_state=0)])
def test_a_grid_search_over_a_pipeline_takes_text_and_gaps(model):
    option = f"{type(model).__name__.lower()}__max_depth"
    search = GridSearchCV(make_pipeline(model), {option: [0, 4]}, cv=3, scoring="roc_auc_ovr").fit(*learnable())
    assert search.best_params_ == {option: 4}


@pytest.mark.parametrize("kind", [ID3Classifier, partial(ForestClassifier, 5, random_state=0)])
def test_meta_estimators_that_encode_the_labels_get_the_shares_and_never_a_misplaced_cutoff(kind):
    X, y = learnable(n_rows=90)
    plain, model = kind(max_depth=3), kind(max_depth=3, cutoff={"mid": 0.1})
    shares = [cross_val_predict(each, X, y, cv=3, method="predict_proba") for each in (model, plain)]
    assert np.array_equal(*shares)
    for meta in (partial(VotingClassifier, voting="soft"), partial(StackingClassifier, cv=3)):
        assert np.array_equal(*(meta([("only", each)]).fit(X, y).predict_proba(X) for each in (model, plain)))
    with pytest.raises(InputError, match=r"class 'mid' is unknown.*VotingClassifier"):
        VotingClassifier([("only", model)]).fit(X, y).predict(X)
    with pytest.raises(InputError, match="class 'Mid' is unknown"):
        model.set_params(cutoff={"Mid": 0.1}).fit(X, y)

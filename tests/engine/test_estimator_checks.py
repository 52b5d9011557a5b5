import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_class_weight_classifiers, parametrize_with_checks

from engine import ForestClassifier, ID3Classifier
from tests.engine.generated import learnable

DO_NOT_APPLY = {
    ID3Classifier: {
        "check_class_weight_classifiers": "no weight sways a pure leaf; the check limits only scikit-learn's own trees"
    },
    ForestClassifier: {
        "check_sample_weight_equivalence_on_dense_data": "weighted rows and repeated rows give different bootstraps"
    },
}


@parametrize_with_checks(
    [ID3Classifier(), ForestClassifier(n_estimators=10, n_jobs=1)],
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

import pytest

from engine import ForestClassifier, compare_voting, load_sample
from engine.evaluation.forest_size import MOST_SIZES, RunningScore, score_by_size
from engine.models import ForestOptions, Predictor, fit_forest
from tests.engine.generated import predictor_of


@pytest.fixture(scope="module")
def halves():
    frame = load_sample("tic_tac_toe").frame
    return [(half.iloc[:, :-1], half.iloc[:, -1]) for half in (frame[::2], frame[1::2])]


def test_each_point_is_the_accuracy_of_a_forest_of_that_size(halves):
    training, test = halves

    def grown(size):
        return ForestClassifier(size, max_depth=4, random_state=0).fit(*training)

    curve = score_by_size(predictor_of(grown(9)), *test)
    assert list(curve.index) == list(range(1, 10))
    for size in (1, 2, 6, 9):
        own = compare_voting(grown(size), *test).scores["accuracy"]
        same = own.index if size == 9 else own.index.drop("smoothed")  # a smaller forest chooses its own smoothing
        assert curve.loc[size, same].tolist() == own[same].tolist()


def test_first_trees_of_no_weight_vote_equally(halves):
    training, test = halves
    forest = ForestClassifier(3, random_state=0).fit(*training)
    forest.model_.forest.tree_scores.information[0] = 0
    first = score_by_size(predictor_of(forest), *test).loc[1]
    assert first["entropy"] == first["majority"] == forest.estimators_[0].score(*test)


def test_a_large_forest_has_a_bounded_curve_that_ends_with_all_its_trees(halves):
    training, test = halves
    reports = []
    forest = ForestClassifier(150, max_depth=1, random_state=0).fit(*training)
    curve = score_by_size(predictor_of(forest), *test, progress=lambda *report: reports.append(report))
    assert len(curve) <= MOST_SIZES
    assert curve.index[-1] == 150
    assert reports[-1] == (479, 479)


def test_the_running_accuracy_is_majority_votings_after_each_tree(halves):
    training, test = halves
    running = RunningScore(*test)
    forest = fit_forest(*training, ForestOptions(n_estimators=9, max_depth=4, random_state=0), on_tree=running.add)
    assert running.scores == score_by_size(Predictor.of(forest), *test)["majority"].tolist()

import pytest
from sklearn.dummy import DummyClassifier

from engine import ForestClassifier, ID3Classifier, compare_voting, load_sample
from engine.evaluation.forest_size import MOST_SIZES, accuracy_by_size, yardsticks


@pytest.fixture(scope="module")
def halves():
    frame = load_sample("tic_tac_toe").frame
    return [(half.iloc[:, :-1], half.iloc[:, -1]) for half in (frame[::2], frame[1::2])]


def test_each_point_is_the_accuracy_of_a_forest_of_that_size(halves):
    training, test = halves

    def grown(size):
        return ForestClassifier(size, max_depth=4, random_state=0).fit(*training)

    curve = accuracy_by_size(grown(9), *test)
    assert list(curve.index) == list(range(1, 10))
    for size in (1, 2, 6, 9):
        assert curve.loc[size].tolist() == compare_voting(grown(size), *test).scores["accuracy"].tolist()


def test_first_trees_with_no_say_vote_equally(halves):
    training, test = halves
    forest = ForestClassifier(3, random_state=0).fit(*training)
    forest.marks_.information[0] = 0
    first = accuracy_by_size(forest, *test).loc[1]
    assert first["entropy"] == first["majority"] == forest.estimators_[0].score(*test)


def test_a_large_forest_has_a_bounded_curve_that_ends_with_all_its_trees(halves):
    training, test = halves
    reports = []
    forest = ForestClassifier(150, max_depth=1, random_state=0).fit(*training)
    curve = accuracy_by_size(forest, *test, progress=lambda *report: reports.append(report))
    assert len(curve) <= MOST_SIZES
    assert curve.index[-1] == 150
    assert reports[-1] == (479, 479)


def test_yardsticks_match_scikit_learn(halves):
    training, test = halves
    tree = ID3Classifier().fit(*training)
    expected = [tree.score(*test), DummyClassifier(strategy="most_frequent").fit(*training).score(*test)]
    assert yardsticks(tree, training[1], *test).tolist() == pytest.approx(expected)

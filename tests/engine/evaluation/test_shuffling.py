import pytest

from engine import ForestClassifier, compare_voting, load_sample
from engine.evaluation.shuffling import ForestPair, grow_pair, score_by_share
from engine.models import reweighted


@pytest.fixture(scope="module")
def thirds():
    frame = load_sample("tic_tac_toe").frame
    return [(frame.iloc[start::3, :-1], frame.iloc[start::3, -1]) for start in range(3)]


@pytest.mark.parametrize(("on_validation", "power", "own_share"), [(False, 1, 0.0), (True, 4, 0.3)])
def test_each_point_scores_as_the_forest_with_that_share_does(thirds, on_validation, power, own_share):
    training, validation, test = thirds
    weighing = validation if on_validation else (None, None)

    def grown(share):
        forest = ForestClassifier(13, min_samples_leaf=2, weight_power=power, shuffled_share=share, random_state=5)
        return forest.fit(*training, *weighing)

    reports = []
    pair = grow_pair(grown(own_share).model_, *training, progress=lambda *report: reports.append(report))
    n_grown = 26 if own_share else 13
    assert reports == [(done + 1, n_grown) for done in range(n_grown)]
    curve = score_by_share(
        ForestPair(*(reweighted(each, validation if on_validation else None, power) for each in pair)), *test
    )
    for share in (0.0, 0.3, 0.5, 0.8, 1.0):
        own = compare_voting(grown(share), *test).scores["accuracy"]
        same = own.index.drop("smoothed") if share else own.index  # the experiment keeps the clean smoothing
        assert curve.loc[share, same].tolist() == own[same].tolist()
    assert curve.loc[0.8, "entropy"] > curve.loc[0.8, "majority"]

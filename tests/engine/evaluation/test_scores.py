import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from engine import ForestClassifier, ID3Classifier
from engine.evaluation import fair_score, offered_cutoff, score_of
from engine.metrics import ranking_scores
from engine.preparation import Role, Rows
from engine.rendering import score_sentences
from tests.engine.generated import predictor_of


def loans(role, seed, n_rows=2000, strength=1.0):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(n_rows, 3)), columns=list("abc"))
    return Rows(role, X, pd.Series(np.where(random.logistic(size=n_rows) + strength * X["a"] > 3.3, "bad", "good")))


def test_the_ranking_scores_are_scikit_learns_and_a_tie_at_the_tenth_counts_in_part():
    random = np.random.default_rng(0)
    shares = random.random(200)
    is_member = random.random(200) < shares
    assert ranking_scores(is_member, shares).figures() == pytest.approx(
        {
            "auc": metrics.roc_auc_score(is_member, shares),
            "average_precision": metrics.average_precision_score(is_member, shares),
            "top_tenth_lift": is_member[np.argsort(-shares)[:20]].mean() / is_member.mean(),
            "brier": metrics.brier_score_loss(is_member, shares),
        }
    )
    flat = ranking_scores(is_member, np.full(200, 0.5))
    assert (flat.top_tenth_lift, flat.p_value) == pytest.approx((1, 1))
    assert np.isnan(ranking_scores(np.zeros(200, bool), shares).top_tenth_lift)


def test_a_model_that_only_ranks_leads_with_that_and_is_offered_a_cutoff():
    parts = [loans(role, seed) for seed, role in enumerate([Role.TRAINING, Role.VALIDATION, Role.TEST])]
    forest = ForestClassifier(20, "smoothed", random_state=0).fit(parts[0].X, parts[0].y)
    score, shares = fair_score(predictor_of(forest), parts), forest.predict_proba(parts[2].X)[:, 0]
    is_bad = (parts[2].y == "bad").to_numpy()
    first, second = score_sentences(score)
    assert f"the top tenth holds {is_bad[np.argsort(-shares)[:200]].sum()} of the {is_bad.sum()} “bad” rows" in first
    assert second.startswith("Accuracy hides that") and "2,000 test rows" in second
    assert np.mean(shares >= offered_cutoff(score, predictor_of(forest), parts)) == pytest.approx(0.1, abs=0.025)
    noise = score_of(predictor_of(forest), loans(Role.TEST, 3, strength=0))
    assert not noise.only_ranks and score_sentences(noise)[0].startswith("The model is right on")


@pytest.mark.parametrize(
    ("model", "rows"), [(ID3Classifier(), "cross-validated"), (ForestClassifier(25, random_state=0), "out-of-bag")]
)
def test_noise_scores_as_chance_where_no_row_was_held_out(model, rows):
    random = np.random.default_rng(0)
    X, y = pd.DataFrame(random.normal(size=(39, 4))), pd.Series(random.choice(["a", "b"], 39))
    assert model.fit(X, y).score(X, y) > 0.95
    score = fair_score(predictor_of(model), [Rows(Role.TRAINING, X, y)])
    assert score.rows == f"39 {rows} rows" and score.accuracy < 0.7 and not score.is_clearly_accurate


def test_cross_validation_survives_folds_that_lack_a_class():
    X, y = pd.DataFrame({"x": [1, 2]}), pd.Series(["a", "b"])
    assert fair_score(predictor_of(ID3Classifier().fit(X, y)), [Rows(Role.TRAINING, X, y)]).accuracy == 0

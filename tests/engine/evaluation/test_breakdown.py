import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from engine import ForestClassifier, InputError, TreeRegressor
from engine.evaluation import Outcomes, breakdown
from engine.evaluation.groups import group_rows
from engine.metrics import Residuals, rates_differ_p
from engine.rendering import breakdown_texts, gap_sentence
from engine.targets import Quantity

DOLLARS = Quantity(0, 1, 0, decimals=0, prefix="$")


def flagged(random, by, false_alarms):
    actual = random.random(len(by)) < 0.4
    predicted = random.random(len(by)) < np.where(actual, 0.7, false_alarms)
    return actual, predicted, Outcomes.of_answers(actual, predicted, 1, True)


def test_each_groups_rates_are_scikit_learns_and_a_planted_gap_is_named():
    random = np.random.default_rng(0)
    by = pd.Series(random.choice(["north", "south", "east"], 4000, p=[0.5, 0.3, 0.2]), name="region")
    actual, predicted, outcomes = flagged(random, by, by.map({"north": 0.2, "south": 0.35, "east": 0.1}))
    found = breakdown(outcomes, by)
    assert found.table["n_rows"].to_dict() == by.value_counts().to_dict()
    for group, row in found.table.iterrows():
        pair = actual[by == group], predicted[by == group]
        tn, fp, _, _ = metrics.confusion_matrix(*pair).ravel()
        expected = [metrics.accuracy_score(*pair), metrics.recall_score(*pair), metrics.precision_score(*pair)]
        assert row[["accuracy", "recall", "precision", "false_positive_rate"]].tolist() == [*expected, fp / (fp + tn)]
        interval = stats.binomtest(fp, fp + tn).proportion_ci(method="wilson")
        assert row[["false_positive_rate_low", "false_positive_rate_high"]].tolist() == pytest.approx(interval)
    assert (found.gap.measure, found.gap.higher, found.gap.lower) in [
        ("false_positive_rate", 1, 2),
        ("precision", 2, 1),
    ]
    assert "region is" in gap_sentence(found) and "north" not in gap_sentence(found)


def test_a_numbers_groups_have_their_error_and_coverage():
    random = np.random.default_rng(0)
    size = pd.Series(random.integers(1, 401, 1200), name="size")
    actual = random.normal(0, np.where(size > 300, 300, 100))
    residuals = Residuals.of(actual, np.zeros(1200), low=np.full(1200, -200), high=np.full(1200, 200))
    found = breakdown(Outcomes.of_residuals(residuals, DOLLARS), size)
    top = residuals.take(found.groups.rows_in(3)).intervals().drop("r2")
    assert found.table.iloc[3, 1:].tolist() == pytest.approx(top.to_numpy().ravel())
    assert gap_sentence(found).startswith(
        f"The largest gap beyond chance is in the typical error: ${top.iloc[0, 0]:.0f}"
    )
    assert breakdown_texts(found).iloc[3]["MAE"] == "${:.0f} (${:.0f} to ${:.0f})".format(*top.loc["mae"])


def test_groups_that_are_alike_seldom_show_a_gap():
    random, n_found = np.random.default_rng(0), 0
    for _ in range(30):
        by = random.choice(list("abc"), 400, p=[0.7, 0.2, 0.1])
        skewed = Outcomes.of_residuals(Residuals.of(random.lognormal(size=400), np.ones(400)), DOLLARS)
        n_found += sum(breakdown(each, by).gap is not None for each in (flagged(random, by, 0.2)[2], skewed))
    assert n_found <= 4


def test_too_few_rows_and_too_few_values_are_said():
    outcomes = Outcomes.of_answers(np.array([0, 0, 1]), np.zeros(3), 1, "b")
    found = breakdown(outcomes, ["x", "x", "y"])
    assert "enough rows to compare" in gap_sentence(found)
    assert breakdown_texts(found).loc["x", "Recall"] == "undefined"
    with pytest.raises(InputError, match="3 rows, but 2 values"):
        breakdown(outcomes, ["x", "y"])


def test_fishers_test_is_scipys():
    first, second = np.r_[np.ones(8), np.zeros(2)], np.r_[np.ones(3), np.zeros(9)]
    expected = 2 * stats.fisher_exact([[8, 2], [3, 9]], alternative="greater").pvalue
    assert [rates_differ_p(first, second), rates_differ_p(second, first)] == pytest.approx([expected] * 2)


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (["b", None, "a", "b"], ["b", "a", "(missing)"]),
        ([3, 1, 3, 2.5], ["1", "2.5", "3"]),
        ([True, False, True], ["True", "False"]),
        ([np.nan, np.nan], ["(missing)"]),
        ([*range(1, 101), None], ["1 to 25", "26 to 50", "51 to 75", "76 to 100", "(missing)"]),
        ([*range(-5, 6), *[0] * 60], ["-5 to -1", "0", "1 to 5"]),
        (pd.date_range("2024-01-01", periods=12), [f"2024-01-{n:02} to 2024-01-{n + 2:02}" for n in (1, 4, 7, 10)]),
        ([*"aabcdefghijklmn"], [*"abcdefghijk", "(3 others)"]),
    ],
)
def test_any_column_falls_into_a_few_groups(values, names):
    groups = group_rows(values)
    assert groups.names == names and set(groups.codes) == set(range(len(names)))


def test_an_estimator_groups_by_a_column_in_use_or_not():
    random = np.random.default_rng(0)
    X = pd.DataFrame({"x": random.normal(size=400), "site": random.choice(["a", "b"], 400)})
    amount = X["x"] + random.normal(size=400) * X["site"].map({"a": 0.1, "b": 2})
    tree = TreeRegressor(max_depth=2).fit(X[["x"]], amount)
    table = tree.breakdown(X, amount, by="site")
    assert table["mae"].to_dict() == pytest.approx((tree.predict(X) - amount).abs().groupby(X["site"]).mean().to_dict())
    assert "where site is b" in table.attrs["verdict"]

    y = np.where(amount > 0, "high", "low")
    forest = ForestClassifier(5, max_depth=2, cutoff={"high": 0.3}, random_state=0).fit(X[["x"]], y)
    table, in_b = forest.breakdown(X[["x"]], y, by=X["site"].tolist(), positive="low"), X["site"] == "b"
    assert table.loc["b", "recall"] == metrics.recall_score(y[in_b], forest.predict(X[in_b]), pos_label="low")
    with pytest.raises(InputError, match="did you mean “site”"):
        forest.breakdown(X, y, by="sight")

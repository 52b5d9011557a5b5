import json
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from engine import ForestRegressor, ID3Classifier, TreeRegressor, load_model, read_table, save_model
from tests.dashboard.cli.test_cli import run


def houses(seed, n_rows=400):
    """Prices are five times as noisy by the sea. A size of -1 was not measured."""
    random = np.random.default_rng(seed)
    size, area = random.integers(50, 200, n_rows), random.choice(["inland", "hills", "sea"], n_rows)
    price = (1000 * size + random.normal(size=n_rows) * np.where(area == "sea", 25_000, 5_000)).round()
    return pd.DataFrame({"size": np.where(size > 190, -1, size), "area": area, "price": price})


NEW = houses(1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, old = tmp_path_factory.mktemp("evaluate"), houses(0)
    NEW.to_csv(folder / "new.csv", index=False)
    X, y = old[["size", "area"]], old["price"]
    save_model(ForestRegressor(10, random_state=0).fit(X, y), folder / "forest")
    save_model(ForestRegressor(10, random_state=0).fit(X, y, time=np.arange(len(y))), folder / "by-time")
    table = read_table(BytesIO(old.to_csv(index=False).encode()), name="old.csv", missing=["-1"])
    save_model(TreeRegressor(max_depth=1).fit(table.frame[["size"]], y).reads_like(table), folder / "stump")
    for depth in (1, 4):
        save_model(ID3Classifier(max_depth=depth).fit(old[["size", "price"]], old["area"]), folder / f"areas-{depth}")
    return folder


@pytest.fixture(autouse=True)
def in_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def figures_of(options):
    return json.loads(run(f"evaluate {options} --json").stdout, parse_constant=pytest.fail)


def test_a_number_gets_scikit_learns_figures_beside_the_means():
    forest, actual = load_model("forest"), NEW["price"]
    found, predicted = figures_of("forest new.csv --target price --coverage 0.8"), forest.predict(NEW)
    low, high = forest.predict_interval(NEW, coverage=0.8).T
    expected = {
        "mae": metrics.mean_absolute_error(actual, predicted),
        "rmse": metrics.root_mean_squared_error(actual, predicted),
        "r2": metrics.r2_score(actual, predicted),
        "bias": np.mean(predicted - actual),
        "coverage": actual.between(low, high).mean(),
        "promised_coverage": 0.8,
        "baseline_mae": np.abs(actual - houses(0)["price"].mean()).mean(),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    said = run("evaluate forest new.csv --target price").stdout
    assert f"Typically off by {found['mae']:,.0f}; always answering the mean is off by" in said
    assert not any(word in said.lower() for word in ("class", "accuracy", "share", "cut-off", "not promised"))


def test_by_time_coverage_is_measured_and_not_promised():
    found = figures_of("by-time new.csv --target price")
    assert found["promised_coverage"] is None and 0.5 < found["coverage"] <= 1
    assert "measured, not promised" in run("evaluate by-time new.csv --target price").stdout


def test_groups_and_weak_spots_point_to_the_noisy_rows():
    found = figures_of("forest new.csv --target price --by AREA --weak-spots")
    misses = (NEW["price"] - load_model("forest").predict(NEW)).abs().groupby(NEW["area"]).mean()
    assert {group["group"]: group["mae"] for group in found["by"]["groups"]} == pytest.approx(misses.to_dict())
    assert "where area is sea" in found["by"]["verdict"]
    assert "sea" in found["weak_spots"][0]["rule"]


def test_a_second_model_reads_the_rows_in_its_own_way_and_gets_a_paired_test():
    found, alone = (
        figures_of("forest new.csv --target price --versus stump")["versus"],
        figures_of("stump new.csv --target price"),
    )
    first, second = ((NEW["price"] - load_model(name).predict("new.csv")).abs() for name in ("forest", "stump"))
    assert found["mae"] == alone["mae"] == pytest.approx(second.mean())
    assert found["p_value"] == pytest.approx(stats.ttest_rel(first, second).pvalue, abs=0)
    assert "worse by more than chance" in found["verdict"] and "learned from any of these" in found["caution"]


def test_two_classifiers_get_mcnemars_test():
    found = figures_of("areas-1 new.csv --target area --versus areas-4")["versus"]
    first, second = (load_model(name).predict(NEW) == NEW["area"] for name in ("areas-1", "areas-4"))
    fixed, broken = (second & ~first).sum(), (first & ~second).sum()
    assert (found["better"], found["worse"]) == (fixed, broken)
    assert found["p_value"] == pytest.approx(stats.binomtest(fixed, fixed + broken).pvalue)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("forest new.csv --target price --versus areas-1", "One predicts classes and the other a number"),
        ("forest new.csv --target price --by aera", "did you mean “area”"),
        ("forest new.csv --target price --cutoff 0.3", "not for a model that predicts a number"),
        ("forest new.csv --target price --coverage 90", "such as 0.9"),
        ("areas-1 new.csv --target area --coverage 0.9", "not for a model that predicts classes"),
    ],
)
def test_a_refusal_is_one_line(options, words):
    assert words in run(f"evaluate {options}", status=1).stderr

import io
from dataclasses import replace
from io import StringIO

import numpy as np
import pandas as pd
import pytest

from engine import InputError, check_table, read_table
from engine.pitfalls import Overruled, run_checks, sample, undo_label
from engine.preparation import Split, prepare, suggest_recipe


def ordinary(n_rows=600, seed=0):
    """Five columns, of which three each tell a little."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.normal(size=(n_rows, 5)).round(3), columns=list("abcde"))
    return X, pd.Series(np.where(X["a"] + X["b"] + X["c"] + random.normal(0, 1.5, n_rows) > 0, "yes", "no"), name="y")


def visits(n_subjects=120, n_visits=5):
    """Each subject's class and first two columns stay the same from visit to visit."""
    X, y = ordinary(n_subjects)
    rows = np.random.default_rng(1).permutation(np.repeat(np.arange(n_subjects), n_visits))
    X, y = X.iloc[rows].reset_index(names="patient"), y.iloc[rows].reset_index(drop=True)
    return X.assign(**ordinary(len(X), seed=2)[0][["c", "d", "e"]]), y


def found(*arguments, **keywords):
    findings = check_table(*arguments, **keywords)
    return [(kind, None if pd.isna(name) else name) for kind, name in zip(findings.kind, findings.column, strict=True)]


def table_of(X, y):
    table = read_table(StringIO(X.assign(y=y).to_csv(index=False)))
    return table, suggest_recipe(table, "y")


@pytest.mark.parametrize("seed", range(3))
def test_an_ordinary_table_and_pure_noise_give_nothing(seed):
    X, y = ordinary(seed=seed)
    X["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(len(X)) // 3, "D")
    assert found(X, y) == found(X, np.random.default_rng(seed).permutation(y)) == []
    assert list(check_table(X, y)) == ["kind", "column", "figure", "text"]


def test_a_column_that_leaks_by_being_empty_is_left_out_until_the_user_says_otherwise():
    X, y = ordinary()
    X["boat"] = X["e"].abs().where(y == "yes")
    assert found(X, y) == [("leak", "boat")] and found(X[:99], y[:99]) == []
    table, recipe = table_of(X, y)
    checked = run_checks(table, recipe)
    [leak] = checked.findings
    assert checked.recipe.features == tuple("abcde") and undo_label(leak) == "Use “boat” anyway"
    assert leak.text.startswith("“boat” gives the answer away: alone it gets 100.0% right, and the others ")
    kept = run_checks(table, recipe, Overruled().undoing(leak))
    assert kept.recipe == recipe and "as you chose" in kept.findings[0].text and not undo_label(kept.findings[0])


def test_a_task_that_many_columns_solve_has_no_leak():
    X, y = ordinary()
    assert "leak" not in dict(found(X.add(8 * (y == "yes"), axis=0), y))


def test_the_checks_run_again_without_a_leak():
    X, y = ordinary()
    X = X.assign(copy=y, duration=X["d"] + 2.2 * (y == "yes"))
    assert found(X, y) == [("leak", "copy"), ("rests_on", "duration")]
    assert check_table(X, y).text[1].endswith("Is it known in advance?")


def test_repeated_subjects_are_kept_together_unless_a_split_was_chosen():
    X, y = visits()
    assert found(X, y)[0] == ("groups", "patient")
    assert "groups" not in dict(found(X, y, groups=X["patient"]))
    table, recipe = table_of(X, y)
    recipe = replace(recipe, features=tuple("abcde"))  # the column need not be in use
    checked = run_checks(table, recipe)
    assert checked.recipe.split == Split("group", "patient")
    assert run_checks(table, recipe, Overruled().undoing(checked.findings[0])).recipe == recipe


@pytest.mark.parametrize("kind", ["time", "group"])
def test_a_chosen_split_wins_but_is_told_of_if_it_parts_subjects(kind):
    X, y = visits()
    table, recipe = table_of(X.assign(ward=X["patient"] // 10, day=np.arange(len(X)) // 50), y)
    recipe = replace(recipe, features=tuple("abcde"), split=Split(kind, "day"))
    checked = run_checks(table, recipe)
    [told] = [each for each in checked.findings if each.kind == "groups"]
    assert checked.recipe == recipe and not told.is_applied and "you chose parts them" in told.text
    by_ward = run_checks(table, replace(recipe, split=Split(kind, "ward")))
    assert "groups" not in [each.kind for each in by_ward.findings]


def test_subjects_and_twins_are_found_in_a_table_far_larger_than_the_sample(monkeypatch):
    monkeypatch.setattr(sample, "MOST_ROWS", 600)
    X, y = visits(4000, 4)
    assert found(X, y)[0] == ("groups", "patient")
    X, y = ordinary(6000)
    rows = np.r_[:6000, :3000, :3000]
    assert found(X.iloc[rows], y.iloc[rows])[0] == ("twins", None)


def test_copies_are_kept_together_but_rows_of_a_coarse_table_are_not():
    X, y = ordinary(100)
    rows = np.tile(np.arange(100), 5)
    assert run_checks(*table_of(X.iloc[rows].reset_index(drop=True), y.to_numpy()[rows])).recipe.split == Split("twins")
    X, y = ordinary()
    assert "twins" not in dict(found(X[list("abc")] > 0, y))


def test_a_rule_that_changes_late_calls_for_a_split_by_time():
    X, y = ordinary(1000)
    X["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(1000) // 4, "D")
    y = pd.Series((X["a"] > 0) ^ (X.index >= 800))
    assert ("time", "day") in found(X, y) and "time" not in dict(found(X, y, time=X["day"]))


def test_a_code_for_missing_is_read_so_unless_it_is_a_true_value_elsewhere():
    X, y = ordinary()
    X.loc[::5, "d"] = -200
    table, recipe = table_of(X, y)
    checked = run_checks(table, recipe)
    assert checked.table.frame["d"].isna().sum() == 120 and checked.table.settings.missing == ("?", "-200")
    assert undo_label(checked.findings[0]) == "Read -200 as a number"
    assert run_checks(table, recipe, Overruled().undoing(checked.findings[0])).table is table
    table, recipe = table_of(X.assign(balance=np.arange(600) * 2 % 601 - 300), y)
    checked = run_checks(table, recipe)
    assert checked.table is table and "since it is one in “balance”" in checked.findings[0].text


@pytest.mark.parametrize("n_visits", [1, 2])
def test_a_code_is_missing_in_the_target_though_a_customer_has_that_number(n_visits):
    rows = [f"{900 + n // n_visits},{n % 7},{999 if n % 10 == 0 else 20 + n % 41}" for n in range(240)]
    table = read_table(io.StringIO("\n".join(["customer_id,size,age", *rows])))
    checked = run_checks(table, suggest_recipe(table, "age"))
    assert checked.table.frame["age"].isna().tolist() == [n % 10 == 0 for n in range(240)]
    assert checked.table.frame["customer_id"].equals(table.frame["customer_id"])


@pytest.mark.parametrize("values", [[0, 500, 510, 520], [-1, 1, 90, 800], [1, 2, 3, 4000], [9, 19, 49, 99], [0, 999]])
def test_a_true_value_is_no_code(values):
    X, y = ordinary(120)
    assert "missing_code" not in dict(found(X.assign(d=np.resize(values, 120)), y))


def test_it_takes_an_array_and_refuses_what_fit_does():
    X, y = ordinary()
    assert [kind for kind, _ in found(np.c_[X, y == "yes"], y)] == ["leak"]
    with pytest.raises(InputError, match="600 rows but y has 599"):
        check_table(X, y[1:])


@pytest.mark.parametrize("bands", [None, 3])
def test_a_code_in_a_numeric_target_is_no_value(bands):
    X, _ = ordinary()
    table, recipe = table_of(X.drop(columns="e"), X["e"].mask(X.index % 5 == 0, -200))
    assert run_checks(table, replace(recipe, bands=bands)).table.frame["y"].isna().sum() == 120


def test_a_split_that_cannot_be_made_is_only_told_of():
    X, _ = visits(40, 10)
    table, recipe = table_of(X, X["patient"].map("p{}".format))
    checked = run_checks(table, replace(recipe, features=tuple("abcde")))
    [told] = [each for each in checked.findings if each.kind == "groups"]
    assert checked.recipe.split == Split() and "cannot be split that way" in told.text


def test_leaving_a_date_out_does_not_trade_twins_for_a_split_by_it():
    X, y = ordinary(400)
    X["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(400), "D")
    rows = np.r_[:400, :400, :400]
    table, recipe = table_of(X.iloc[rows].reset_index(drop=True), ((y == "yes") ^ (X.index >= 320)).to_numpy()[rows])
    assert run_checks(table, recipe).recipe.split == Split("time", "day")
    assert run_checks(table, replace(recipe, features=tuple("abcde"))).recipe.split == Split("twins")


def amounts(X, seed=3):
    return (X["a"] + X["b"] + X["c"] + np.random.default_rng(seed).normal(0, 1.5, len(X))).round(3)


def test_an_ordinary_number_and_pure_noise_give_nothing():
    X, _ = ordinary()
    X["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(len(X)) // 3, "D")
    assert found(X, amounts(X)) == found(X, np.random.default_rng(0).permutation(amounts(X))) == []


def test_a_numbers_leak_is_found_despite_a_long_tail_and_a_wild_value_but_a_strong_column_is_only_asked_about():
    X, _ = ordinary()
    price = np.exp(amounts(X) / 3).mask(X.index == 7, 1e6)
    assert found(X.assign(tax=0.2 * price), price) == [("leak", "tax")]
    [leak] = run_checks(*table_of(X.assign(tax=0.2 * price), price.map("${:.2f}".format))).findings
    assert "alone it gets an error of $0.0" in leak.text
    assert found(X, 3 * X["d"] + X["e"]) == [("rests_on", "d")]


def test_a_numbers_subjects_and_its_trend_change_the_split():
    X, _ = visits()
    own_level = np.random.default_rng(0).normal(0, 3, 120)[X["patient"]]
    assert found(X, amounts(X) + own_level)[0] == ("groups", "patient")
    X, _ = ordinary()
    X["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(600), "D")
    assert ("time", "day") in found(X, amounts(X) + (np.arange(600) / 150) ** 2)


def test_groups_that_only_stand_for_days_give_way_to_a_split_by_time():
    X, _ = ordinary()
    days = np.arange(600) // 10
    X["batch_id"], y = days * 37 % 60, amounts(X) + np.random.default_rng(0).normal(0, 2, 60)[days] + 8 * (days >= 50)
    assert found(X, y)[0] == ("groups", "batch_id")
    assert found(X.assign(day=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")), y)[0] == ("time", "day")


def test_the_column_of_groups_is_learned_from_only_if_it_is_kept():
    table, recipe = table_of(*visits())
    assert "patient" in recipe.features
    assert prepare(table, run_checks(table, recipe).recipe).features == tuple("abcde")
    assert "patient" in prepare(table, run_checks(table, recipe, Overruled(columns=("patient",))).recipe).features


def test_a_date_that_means_nothing_does_not_change_the_split_of_a_number_with_little_noise():
    n_alarms = 0
    for seed in range(6):
        X = ordinary(seed=seed)[0][["a", "b", "c"]].assign(day=pd.date_range("2020-01-01", periods=600))
        n_alarms += "time" in dict(found(X, X["a"] + X["b"] + np.random.default_rng(seed + 9).normal(0, 0.2, 600)))
    assert not n_alarms

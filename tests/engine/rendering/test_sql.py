import re
import sqlite3
from contextlib import closing
from io import BytesIO
from pathlib import Path
from unittest.mock import patch

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import ID3Classifier, InputError, read_table
from engine.reading import ReadingSettings
from engine.rendering import sql
from tests.engine.generated import reading_like, tables, tree_options

DUCKDB = duckdb.connect(config={"threads": 1})


def in_sqlite(expression, X):
    names = ", ".join('"' + name.replace('"', '""') + '"' for name in X)
    cells = X.astype(object).where(X.notna(), None).to_numpy().tolist()
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE t ({names})")
        database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * X.shape[1])})", cells)
        return [row[0] for row in database.execute(f"SELECT {expression} FROM t ORDER BY rowid")]


def in_duckdb(expression, X):
    plain = X.astype(object).where(X.notna(), None)
    DUCKDB.register("t", pa.table({name: column.tolist() for name, column in plain.items()}))
    return [row[0] for row in DUCKDB.execute(f"SELECT {expression} FROM t").fetchall()]


def assert_agrees(model, X):
    assert in_sqlite(model.to_sql(), X) == in_duckdb(model.to_sql(), X) == model.predict(X).tolist()


def with_strangers(X):
    """The rows, and then their cells in new combinations, with gaps and unseen categories."""
    rng = np.random.default_rng(0)
    mixed = pd.DataFrame({name: column.sample(150, replace=True, random_state=rng).array for name, column in X.items()})
    for name in mixed.select_dtypes("str"):
        mixed[name] = mixed[name].mask(rng.random(len(mixed)) < 0.1, "unseen")
    return pd.concat([X, mixed.mask(rng.random(mixed.shape) < 0.1)], ignore_index=True)


@given(tables(), tree_options, st.sampled_from([1, 2, sql.MOST_NESTED]))
def test_each_database_agrees_with_predict_whether_nested_or_flat(table, options, most_nested):
    X, y = table
    with patch.object(sql, "MOST_NESTED", most_nested):
        assert_agrees(ID3Classifier(**options).fit(X, y), with_strangers(X))


@pytest.mark.parametrize("split", ["multiway", "binary"])
def test_awkward_text_stays_text(split):
    frame = read_table(Path(__file__).parents[2] / "data" / "awkward_text.csv").frame
    for target in frame:
        for column in frame.columns.drop(target):
            assert_agrees(ID3Classifier(categorical_split=split).fit(frame[[column]], frame[target]), frame[[column]])


def test_booleans_numbers_as_categories_and_control_characters():
    X = pd.DataFrame({"flag": [True, False] * 3, "size": pd.Categorical([1, 2.5, np.inf] * 2), "t": list("a\1\n") * 2})
    for columns in (["flag", "size"], ["t", "flag"]):
        for y in ([True, False, False, False, True, True], [1, 2, 3, 4, 5, 6]):
            assert_agrees(ID3Classifier().fit(X[columns], y), X[columns])


def test_sqlite_finds_a_category_with_a_null_character():
    X = pd.DataFrame({"t": ["a", "a\0b"]})
    assert in_sqlite(ID3Classifier().fit(X, [1, 2]).to_sql(), X) == [1, 2]


def test_close_thresholds():
    close = [0.0000011, 0.0000013, 1.0, np.nextafter(1.0, 2), 2.0**53, 2.0**53 + 2, -1e-30, 0.0]
    X = pd.DataFrame({"x": close})
    assert_agrees(ID3Classifier().fit(X, range(len(X))), X)


def test_duckdb_reads_every_threshold_as_the_model_holds_it():
    numbers = np.random.default_rng(0).random(300) * 10.0 ** np.arange(-15, 15).repeat(10)
    X = pd.DataFrame({"x": np.r_[numbers, np.nextafter(numbers, np.inf)]})
    assert_agrees(ID3Classifier().fit(X, np.arange(len(X)) // len(numbers)), X)


def test_sqlite_reads_every_threshold_as_the_model_holds_it():
    numbers = (np.random.default_rng(0).random(20_000) * 100).round(7).tolist()
    with closing(sqlite3.connect(":memory:")) as database:
        assert [database.execute(f"SELECT {sql._literal(each)}").fetchone()[0] for each in numbers] == numbers


def test_a_tree_over_a_thousand_levels_deep_nests_ten_and_stays_short():
    X = pd.DataFrame({"x": np.arange(1_200.0)})
    model = ID3Classifier().fit(X, np.arange(len(X)) % 2)
    assert model.nodes()["depth"].max() > 1_000
    assert model.to_sql().count("CASE") == 10
    assert len(model.to_sql()) < 100 * len(X)
    assert_agrees(model, X)


def test_a_lone_leaf_is_still_a_case_expression():
    X = pd.DataFrame({"x": [1, 2, 3]})
    model = ID3Classifier(max_depth=0).fit(X, list("abb"))
    assert model.to_sql().startswith("CASE")
    assert_agrees(model, X)


@pytest.mark.parametrize("name", ["age", "order", "a`b", 'say "hi"', "two\nlines", "*", "/"])
@pytest.mark.parametrize("cells", [[1, 2], ["a", "b"]])
def test_a_misnamed_column_is_an_error_that_names_it(name, cells):
    X = pd.DataFrame({name: cells})
    model = ID3Classifier().fit(X, ["no", "yes"])
    assert_agrees(model, X)
    with pytest.raises(sqlite3.OperationalError, match=f"no such column: {re.escape(name)}"):
        in_sqlite(model.to_sql(), X.set_axis(["other"], axis=1))
    with pytest.raises(duckdb.BinderException):
        in_duckdb(model.to_sql(), X.set_axis(["other"], axis=1))


@pytest.mark.parametrize("name", ["*/ WHEN 1 = 1 THEN 'x' /*", "a/*", "-- b"])
def test_a_name_cannot_open_or_close_a_comment(name):
    X = pd.DataFrame({name: [1, 2]})
    assert_agrees(ID3Classifier().fit(X, ["no", "yes"]), X)


@given(tables(), st.sampled_from([1, 2, sql.MOST_NESTED]), st.sampled_from([0, 0.3, 1]))
@settings(max_examples=15)
def test_the_cut_off_and_the_words_for_missing_hold(table, most_nested, share):
    X, y = table
    plain = ID3Classifier(max_depth=3).fit(X, y)
    plain.set_params(cutoff={plain.classes_.tolist()[0]: share})
    model = reading_like(plain, ReadingSettings(("-999", "it's", "-1000")))
    X = with_strangers(X)
    markers = dict.fromkeys(X.select_dtypes("float"), -999) | dict.fromkeys(X.select_dtypes("str"), "it's")
    with patch.object(sql, "MOST_NESTED", most_nested):
        assert_agrees(model, X.fillna(markers))
    assert model.predict(X.fillna(markers)).tolist() == plain.predict(X).tolist()
    assert model.n_leaves_ == 1 or f"from a share of {share:.0%}" in model.to_sql()


@pytest.mark.parametrize(
    ("cells", "stored"),
    [
        (["9", "100", "NA"], [9, 100, "NA"]),
        (["9", "100", "NA"], ["9", "100", ""]),
        (["true", "false", ""], [True, False, None]),
        (["TRUE", "FALSE", "?"], ["TRUE", "FALSE", "?"]),
        (["01", "02", ""], [1, 2, None]),
    ],
)
def test_a_column_is_read_in_whatever_type_the_database_gave_it(cells, stored):
    lines = [f"{cell},{label}" for cell, label in zip(cells, "aba" if cells[0] == "9" else "abc", strict=True)] * 3
    table = read_table(BytesIO("\n".join(["x,y", *lines]).encode()))
    tree = ID3Classifier().fit(table.frame[["x"]], table.frame["y"]).reads_like(table)
    X, expected = pd.DataFrame({"x": stored}, dtype=object), table.frame["y"][:3].tolist()
    if cells[0] != "01":  # SQLite compares a number with text only in a column of a declared type
        assert in_sqlite(tree.to_sql(), X) == expected
    assert in_duckdb(tree.to_sql(), X.astype(str) if "NA" in stored else X) == expected


def test_names_that_differ_only_in_case_are_refused():
    tree = ID3Classifier().fit(pd.DataFrame({"T": [0, 0], "t": [0, 1]}), [0, 1])
    with pytest.raises(InputError, match="cannot tell “T” and “t” apart"):
        tree.to_sql()

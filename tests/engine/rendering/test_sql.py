import re
import sqlite3
from contextlib import closing
from io import BytesIO, StringIO
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeRegressor

from engine import ID3Classifier, InputError, TreeRegressor, from_sklearn, read_table
from engine.reading import ReadingSettings
from engine.rendering.sql import case, literals
from tests.engine.databases import ERRORS, in_duckdb, in_sqlite
from tests.engine.generated import learnable, reading_like, tables, tree_options, with_strangers

DATA = Path(__file__).parents[2] / "data"


def sql_of(model, dialect="standard"):
    return model.to_sql(dialect=dialect)


def assert_agrees(database, model, X, types=None, expected=None, standard_may_fail=False):
    """The database's own dialect is right. So is standard SQL, except that MariaDB always refuses it."""
    expected = model.predict(X).tolist() if expected is None else expected
    assert database.run(sql_of(model, database.dialect), X, types) == expected
    try:
        assert database.run(sql_of(model), X, types) == expected and database.dialect != "mariadb"
    except ERRORS as error:
        assert "ask for the mysql dialect" in str(error) if database.dialect == "mariadb" else standard_may_fail, error


def tree_of_file(text, **options):
    """The full tree that predicts a file's last column, reading rows as that file was read."""
    table = read_table(StringIO(text), **options)
    return ID3Classifier().fit(table.frame.iloc[:, :-1], table.frame.iloc[:, -1]).reads_like(table)


@given(table=tables(), options=tree_options, most_nested=st.sampled_from([1, 2, case.MOST_NESTED]))
@settings(max_examples=12)
def test_each_database_agrees_with_predict_whether_nested_or_flat(database, table, options, most_nested):
    X, y = table
    with patch.object(case, "MOST_NESTED", most_nested):
        assert_agrees(database, ID3Classifier(**options).fit(X, y), with_strangers(X))


@pytest.mark.parametrize("scale", ["whole", "tiny to huge"])
def test_a_regression_tree_gives_the_same_doubles(database, scale):
    X, random = learnable(n_rows=60)[0], np.random.default_rng(0)
    y = random.integers(-5, 5, 60) if scale == "whole" else random.normal(size=60) * 10.0 ** np.arange(-30, 30)
    model, X = TreeRegressor(max_leaf_nodes=None, categorical_split="multiway").fit(X, y), with_strangers(X)
    expected = model.predict(X).tolist()
    estimates = database.run(sql_of(model, database.dialect), X)
    assert estimates == expected and set(map(type, estimates)) == {float}
    if database.dialect != "mariadb":
        assert list(map(float, database.run(sql_of(model), X))) == expected


@pytest.mark.parametrize("split", ["multiway", "binary"])
def test_awkward_text_stays_text(database, split):
    frame = read_table(DATA / "awkward_text.csv").frame
    for target in frame:
        for column in frame.columns.drop(target):
            X = frame[[column]]
            assert_agrees(database, ID3Classifier(categorical_split=split).fit(X, frame[target]), X)


@pytest.mark.parametrize(
    "categories",
    [
        ["AA", "aa", "Aa", "a", "á", "A"],
        ["a", "a ", " a", "a\xa0", "b\t", "", " "],
        ["Gold", "gold", "Izmir", "İzmir", "ızmir", "Straße", "Strasse", "😀", "😁"],
        ["\\", "\\\\", "\\n", "\n", "\r\n", "a\r\nb", "a\nb", "\\'", "%", "_", "\1", "\x1a"],
        ["1", "01", "1.0", "1e0", "true", "x"],
    ],
)
def test_no_collation_joins_categories_and_no_escape_changes_one(database, categories):
    X = pd.DataFrame({"t": pd.Categorical([*categories, None])})
    model = ID3Classifier().fit(X, [*categories, "none"])
    assert_agrees(database, model, X, expected=[*categories, "none"])


def test_the_spellings_that_the_reader_merged_are_one_category(database):
    spelled = {
        "gold": ["Gold", "Gold", "gold", "GOLD ", " Gold", "gOLD"],
        "cologne": ["Köln", "Köln", "KÖLN", "köln ", "Ko\u0308ln"],
        "pub": ["Joe's", "Joe's", "Joe’s", "JOE'S"],
        "upper": ["AA", " AA"],
        "lower": ["aa", "aa "],
        "none": ["?", " ", " ? "],
    }
    rows = pd.DataFrame([(text, label) for label, texts in spelled.items() for text in texts], columns=["t", "y"])
    model = tree_of_file(rows.to_csv(index=False))
    assert model.n_leaves_ == len(spelled)
    assert_agrees(database, model, rows[["t"]], expected=rows["y"].tolist())
    assert_agrees(database, model, pd.DataFrame({"t": ["Aa", "Koln", "golden", "goLd"]}))


def test_booleans_and_numbers_as_categories(database):
    X = pd.DataFrame({"flag": [True, False] * 3, "size": pd.Categorical([1, 2.5, 3] * 2)})
    for y in ([True, False, False, False, True, True], [1, 2, 3, 4, 5, 6]):
        assert_agrees(database, ID3Classifier().fit(X, y), X)
    if database.dialect in ("sqlite", "duckdb"):
        X = pd.DataFrame({"size": pd.Categorical([1, np.inf])})
        assert_agrees(database, ID3Classifier().fit(X, [1, 2]), X)


def test_a_category_with_a_null_character(database):
    X = pd.DataFrame({"t": ["a", "a\0b", "a\0c"]})
    model = ID3Classifier().fit(X, [1, 2, 3])
    if database.dialect == "postgresql":
        with pytest.raises(ERRORS, match="null character"):
            database.run(sql_of(model, "postgresql"), X[:1].assign(t="b"))
    else:
        assert_agrees(database, model, X, standard_may_fail=database.dialect != "sqlite")


def test_close_thresholds(database):
    close = [0.0000011, 0.0000013, 1.0, np.nextafter(1.0, 2), 2.0**53, 2.0**53 + 2, -1e-30, 0.0, 1e300, 1e301]
    X = pd.DataFrame({"x": close})
    assert_agrees(database, ID3Classifier().fit(X, range(len(X))), X)


def test_every_threshold_is_read_as_the_model_holds_it(database):
    numbers = np.random.default_rng(0).random(150) * 10.0 ** np.arange(-15, 15).repeat(5)
    X = pd.DataFrame({"x": np.r_[numbers, np.nextafter(numbers, np.inf)]})
    assert_agrees(database, ID3Classifier().fit(X, np.arange(len(X)) // len(numbers)), X)


def test_sqlite_reads_every_threshold_as_the_model_holds_it():
    numbers = (np.random.default_rng(0).random(20_000) * 100).round(7).tolist()
    with closing(sqlite3.connect(":memory:")) as database:
        assert [database.execute(f"SELECT {literals.number(each)}").fetchone()[0] for each in numbers] == numbers


@pytest.mark.parametrize("kind", ["FLOAT4", "DECIMAL(9, 3)"])
def test_a_narrow_number_on_a_threshold_is_the_decimal_that_it_prints_as(database, kind):
    model = ID3Classifier().fit(pd.DataFrame({"x": [0.1, 0.3]}), ["low", "high"])
    X = pd.DataFrame({"x": [0.2, 0.201]})
    assert_agrees(database, model, X, {"x": kind}, ["low", "high"], standard_may_fail=kind == "FLOAT4")


def test_a_tree_from_scikit_learn_on_either_side_of_its_thresholds(database):
    numbers = np.random.default_rng(0).normal(size=(40, 1)) * 10.0 ** np.arange(-4, 6).repeat(4)[:, None]
    theirs = DecisionTreeRegressor().fit(numbers, np.arange(40))
    model = from_sklearn(theirs)
    on = model.tree_.thresholds[~model.tree_.leaves]
    X = pd.DataFrame({"x0": np.r_[on, np.nextafter(on, np.inf), np.nan]})
    assert_agrees(database, model, X, expected=theirs.predict(X.to_numpy()).tolist())


def test_a_tree_over_a_thousand_levels_deep_nests_nine_and_stays_short(database):
    X = pd.DataFrame({"x": np.arange(1_050.0)})
    model = ID3Classifier().fit(X, np.arange(len(X)) % 2)
    assert model.nodes()["depth"].max() > 1_000
    assert sql_of(model).count("CASE\n") == 9
    assert len(sql_of(model)) < 100 * len(X)
    assert_agrees(database, model, X[::7])


def test_a_lone_leaf_is_still_a_case_expression(database):
    X = pd.DataFrame({"x": [1, 2, 3]})
    model = ID3Classifier(max_depth=0).fit(X, list("abb"))
    assert sql_of(model).startswith("CASE")
    assert_agrees(database, model, X)


@pytest.mark.parametrize("name", ["age", "order", "a`b", 'say "hi"', "two\nlines", "*", "/", "a\\", "{0}'"])
@pytest.mark.parametrize("cells", [[1, 2], ["a", "b"]])
def test_a_misnamed_column_is_an_error(database, name, cells):
    X = pd.DataFrame({name: cells})
    model = ID3Classifier().fit(X, ["no", "yes"])
    assert_agrees(database, model, X)
    for dialect in ("standard", database.dialect):
        with pytest.raises(
            ERRORS, match=f"no such column: {re.escape(name)}" if database.dialect == "sqlite" else None
        ):
            database.run(sql_of(model, dialect), X.set_axis(["other"], axis=1))


@pytest.mark.parametrize("name", ["*/ WHEN 1 = 1 THEN 'x' /*", "a/*", "-- b"])
def test_a_name_cannot_open_or_close_a_comment(database, name):
    X = pd.DataFrame({name: [1, 2]})
    assert_agrees(database, ID3Classifier(cutoff={name: 0.5}).fit(X, ["no", name]), X)


@given(table=tables(), most_nested=st.sampled_from([1, 2, case.MOST_NESTED]), share=st.sampled_from([0, 0.3, 1]))
@settings(max_examples=6)
def test_the_cut_off_and_the_words_for_missing_hold(database, table, most_nested, share):
    X, y = table
    plain = ID3Classifier(max_depth=3).fit(X, y)
    plain.set_params(cutoff={plain.classes_.tolist()[0]: share})
    model = reading_like(plain, ReadingSettings(("-999", "it's", "-1000")))
    X = with_strangers(X)
    markers = dict.fromkeys(X.select_dtypes("float"), -999.0) | dict.fromkeys(X.select_dtypes("str"), "it's")
    with patch.object(case, "MOST_NESTED", most_nested):
        assert_agrees(database, model, X.fillna(markers), expected=plain.predict(X).tolist())
    assert model.predict(X.fillna(markers)).tolist() == plain.predict(X).tolist()
    assert model.n_leaves_ == 1 or f"from a share of {share:.0%}" in sql_of(model)


@pytest.mark.parametrize(
    ("cells", "stored"),
    [
        (["9", "100", "NA"], ["9", "100", "NA"]),
        (["9", "100", "NA"], ["9", "100", ""]),
        (["9", "100", "NA"], [9, 100, None]),
        (["true", "false", ""], [True, False, None]),
        (["Yes", "No", ""], [True, False, None]),
        (["TRUE", "FALSE", "?"], ["TRUE", "FALSE", "?"]),
        (["01", "02", ""], [1, 2, None]),
        (["01", "02", ""], [1.0, 2.0, None]),
    ],
)
def test_a_column_is_read_in_whatever_type_the_database_gave_it(database, cells, stored):
    model = tree_of_file("x,y\n" + "".join(f"{cell},{label}\n" for cell, label in zip(cells, "abc", strict=True)) * 3)
    assert_agrees(database, model, pd.DataFrame({"x": stored}, dtype=object), expected=list("abc"))


def test_sqlite_reads_a_column_of_numbers_and_words():
    table = read_table(BytesIO(b"x,y\n" + b"9,a\n100,b\nNA,c\n" * 3))
    model = ID3Classifier().fit(table.frame[["x"]], table.frame["y"]).reads_like(table)
    for dialect in ("standard", "sqlite"):
        assert in_sqlite(sql_of(model, dialect), pd.DataFrame({"x": [9, 100, "NA"]})) == list("abc")


def test_a_file_imported_as_text_is_read_by_a_dialect_and_refused_by_standard_sql(database):
    model, X = tree_of_file("x,y\n" + "9,a\n100,b\n,c\n" * 3), pd.DataFrame({"x": ["9", "1e2", ""]})
    assert database.run(sql_of(model, database.dialect), X, {"x": "TEXT"}) == list("abc")
    with pytest.raises(ERRORS):
        database.run(sql_of(model), X[:1], {"x": "TEXT"})


@pytest.mark.parametrize("gap", ["", "NA"])
@pytest.mark.parametrize("cell", ["$1,200", "1,200", "45%", "many", "Infinity"])
def test_a_cell_that_would_be_misread_as_a_number_is_an_error(database, gap, cell):
    model = tree_of_file("x,y\n" + f"9,a\n100,b\n{gap},c\n" * 3)
    for dialect in ("standard", database.dialect):
        with pytest.raises(ERRORS):
            database.run(sql_of(model, dialect), pd.DataFrame({"x": ["9", cell]}))


def test_nan_is_missing_in_a_dialect_and_refused_by_standard_sql():
    model, X = ID3Classifier().fit(pd.DataFrame({"x": [1, 2, None]}), list("aba")), pd.DataFrame({"x": ["NaN"]})
    assert in_duckdb(sql_of(model, "duckdb"), X, {"x": "DOUBLE"}) == ["a"]
    with pytest.raises(ERRORS, match="A cell of “x” is not a finite number"):
        in_duckdb(sql_of(model), X, {"x": "DOUBLE"})


@pytest.mark.parametrize("unit", ["D", "h", "s"])
@pytest.mark.parametrize("split", ["multiway", "binary"])
def test_dates_and_their_parts(database, unit, split):
    random = np.random.default_rng(0)
    sold = pd.Series(pd.Timestamp("1969-06-01") + pd.to_timedelta(random.integers(0, 700 * 86_400, 240), "s"))
    y = (sold.dt.day_of_week % 6 == 0) ^ (sold > "1970-08-15") ^ (sold.dt.hour > 17) ^ (sold.dt.month < 3)
    X = pd.DataFrame({"sold": sold.mask(random.random(len(sold)) < 0.05)})
    model = ID3Classifier(categorical_split=split).fit(X[:160].assign(sold=X["sold"].dt.floor(unit)), y[:160] * 1)
    assert {"sold", "month of sold", "weekday of sold", "day of sold"} <= set(model.nodes()["feature"])
    lacks_weekdays = database.dialect == "postgresql"
    zoned = X["sold"].dt.strftime("%Y-%m-%dT%H:%M:%S.999+09:00").fillna("")
    for cells, means in ((X["sold"], X), (zoned, X), (X["sold"].dt.date, X.assign(sold=X["sold"].dt.floor("D")))):
        assert_agrees(database, model, cells.to_frame(), None, model.predict(means).tolist(), lacks_weekdays)


@pytest.mark.parametrize("cell", ["03/04/2020", "2020-3-4", 1583280000, "0000-00-00"])
def test_a_cell_that_would_be_misread_as_a_date_is_an_error(database, cell):
    X = pd.DataFrame({"sold": pd.date_range("2020", periods=4, freq="YS")})
    model = ID3Classifier().fit(X, list("aabb"))
    assert_agrees(database, model, X)
    for dialect in ("standard", database.dialect):
        with pytest.raises(ERRORS):
            database.run(sql_of(model, dialect), pd.DataFrame({"sold": [cell]}))


def test_names_that_differ_only_in_case_and_unknown_dialects_are_refused():
    tree = ID3Classifier().fit(pd.DataFrame({"T": [0, 0], "t": [0, 1]}), [0, 1])
    with pytest.raises(InputError, match="cannot tell “T” and “t” apart"):
        sql_of(tree)
    with pytest.raises(InputError, match="dialect must be one of 'standard', 'sqlite'"):
        sql_of(tree, "oracle")

"""A row gets the same prediction however it arrives. The oracle is a tree fitted on what the files stand for."""

import shlex
from functools import cache
from io import BytesIO, StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from dashboard.cli import main
from dashboard.predict.snippet import training_snippet
from dashboard.state import Data, Upload
from engine import ID3Classifier, load_model
from engine.models import read_for, typed_row
from engine.preparation import Recipe
from engine.scoring import Batch
from tests.engine.databases import in_duckdb, in_sqlite
from tests.engine.generated import predictor_of
from tests.engine.onnx_runner import in_onnx

CASES = Path(__file__).parents[2] / "data" / "cases"
MODELS = Path(__file__).parents[2] / "data" / "models"
FULL_TREE = "--model tree --max-leaves all --all-rows"
FEATURES = ["income", "rate", "town"]


def run(line):
    outcome = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.stderr
    return outcome


def predicted(line):
    return pd.read_csv(StringIO(run(line).stdout))["prediction"].tolist()


@pytest.fixture(scope="module", autouse=True)
def _in_a_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("routes"))
        patch.syspath_prepend(Path(engine.__file__).parent / "alias")
        yield


def true_rows(random, n_rows):
    rows = pd.DataFrame(
        {
            "income": random.integers(1_000, 99_000, n_rows).astype(float),
            "rate": random.integers(1_000, 9_000, n_rows) / 1000,
            "town": random.choice(["Köln", "Bonn", "Ulm"], n_rows),
        }
    )
    rows = rows.mask(random.random(rows.shape) < 0.2)
    score = (rows["income"].fillna(1e6) > 50_000) * 1 + (rows["rate"].fillna(9) > 5) + rows["town"].isna()
    return rows.assign(answer=np.where(score + random.random(n_rows) > 1.7, "ja", "nein"))


def as_people_type(words):
    """Every fourth word is in another case, or has spaces around it."""
    styles = [str.lower, " {} ".format, str.upper]
    return pd.Series(
        [word if pd.isna(word) or row % 4 else styles[row % 3](word) for row, word in enumerate(words)], dtype="str"
    )


def written(rows, separator, decimal, encoding, number_marker):
    """Every number has three digits after one mark, so that nothing in the file tells what the mark means."""
    swap = str.maketrans(",.", ".,") if decimal == "," else {}
    cells = rows.assign(
        income=rows["income"].map(lambda n: f"{n:,.0f}".translate(swap), "ignore").astype(object).fillna(number_marker),
        rate=rows["rate"].map(lambda n: f"{n:.3f}".translate(swap), "ignore").astype(object).fillna(number_marker),
        town=as_people_type(rows["town"]).fillna("k.A."),
    )
    return cells.to_csv(sep=separator, index=False).encode(encoding)


@settings(max_examples=12)
@given(
    seed=st.integers(0, 2**16),
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "cp1252", "utf-16"]),
    cutoff=st.sampled_from([None, 0.2, 0.9]),
    n_new=st.sampled_from([1, 2, 25]),
    column_order=st.permutations([*FEATURES, "answer"]),
)
def test_every_route_gives_the_same_prediction(seed, separator, decimal, encoding, cutoff, n_new, column_order):
    random, style = np.random.default_rng(seed), (separator, decimal, encoding)
    old, new = true_rows(random, 80), true_rows(random, n_new)
    options = {"max_depth": 3, "cutoff": cutoff and {"ja": cutoff}}
    oracle = ID3Classifier(**options).fit(old[FEATURES], old["answer"])
    expected = oracle.predict(new).tolist()
    Path("old.csv").write_bytes(written(old, *style, "-999"))
    Path("new.csv").write_bytes(written(new[column_order], *style, f"-999{decimal}0"))

    flags = f"--decimal {decimal} --encoding {encoding} --missing -999 --missing k.A. --model tree --max-depth 3"
    flags += " --validation-share 0 --test-share 0"
    run(f"train old.csv --target answer --out m {flags}" + (f" --positive ja --cutoff {cutoff}" if cutoff else ""))
    model = load_model("m")
    reading = {"decimal": decimal, "encoding": encoding, "missing": ("-999", "k.A.")}
    old_file, new_file = (Path(name).read_bytes() for name in ("old.csv", "new.csv"))
    upload = Upload("old.csv", old_file, reading)
    data = Data(upload, upload.read(), Recipe("answer", FEATURES, validation_share=0), Upload("new.csv", new_file))
    batch = Batch.of(predictor_of(model), read_for(model.model_, BytesIO(new_file), odd_rows="keep"))
    marked = new[FEATURES].fillna({"income": -999, "rate": -999, "town": "k.A."})
    snippet = {}
    exec(training_snippet(data, model.model_), snippet)

    routes = {
        "a test file": model.predict(data.dataset.test.X),
        "a file to score": model.classes_[batch.predictor.target.answer(batch.figures())],
        "a typed row": [model.predict(typed_row(model.model_, row).frame)[0] for row in marked.to_dict("records")],
        "the command line": predicted("predict m new.csv"),
        "the snippet": snippet["model"].predict("new.csv"),
        "a DataFrame": model.predict(marked),
        "a DataFrame as typed": model.predict(marked.assign(town=as_people_type(new["town"]).fillna(" k.A."))),
        "SQLite": in_sqlite(model.to_sql(), marked),
        "DuckDB": in_duckdb(model.to_sql(), marked),
        "ONNX": in_onnx(model.to_onnx(), marked)["prediction"],
        "the snippet's SQL": in_sqlite(snippet["model"].to_sql(), marked),
    }
    assert {name: list(answers) for name, answers in routes.items()} == dict.fromkeys(routes, expected)
    assert model.predict("old.csv").tolist() == oracle.predict(old).tolist()


def dated_rows(random, n_rows):
    """`true_rows`, with a date, and a price that depends on every column."""
    rows, sold = true_rows(random, n_rows), pd.Timestamp("2023") + pd.to_timedelta(random.integers(0, 500, n_rows), "D")
    price = 30 * (sold.day_of_week > 4) + 20 * (sold > "2023-09-01") + 15 * (rows["answer"] == "ja")
    price += rows["town"].map({"Köln": 90, "Bonn": 60, "Ulm": 30}).fillna(0) + random.random(n_rows)
    return rows.assign(
        sold=sold.where(random.random(n_rows) > 0.1), price=price, answer=np.where(price > 80, "ja", "nein")
    )


@cache
def trained(target, model):
    """A saved model, new rows with gaps and an unseen town, and what `predict` writes for them."""
    random, folder = np.random.default_rng(0), Path.cwd()
    other, cutoff = ("price", "--positive ja --cutoff 0.3") if target == "answer" else ("answer", "")
    dated_rows(random, 90).drop(columns=other).to_csv("dated.csv", index=False)
    new = dated_rows(random, 40).drop(columns=["answer", "price"])
    new = new.assign(town=new["town"].mask(new.index % 7 == 0, "Trier"))
    new.to_csv("later.csv", index=False)
    size = "--trees 8" if model == "forest" else "--max-leaves all"
    path = folder / f"{target}-{model}"
    run(
        f"train dated.csv --target {target} --model {model} {size} --categorical-split multiway {cutoff} --out '{path}'"
    )
    trees = load_model(path).model_.trees
    assert any(tree.n_children.max() > 2 for tree in trees) and any(3 in tree.columns_tested for tree in trees)
    return path, new, pd.read_csv(StringIO(run(f"predict '{path}' later.csv").stdout))


def assert_same(answers, expected):
    assert list(answers) == (pytest.approx(list(expected), abs=1e-9) if expected.dtype == float else list(expected))


@pytest.mark.parametrize("model", ["tree", "forest"])
@pytest.mark.parametrize("target", ["answer", "price"])
def test_onnx_gives_what_predict_writes(target, model):
    path, new, written = trained(target, model)
    run(f"show '{path}' --as onnx --out model.onnx")
    outputs = in_onnx("model.onnx", new)
    for name in ["prediction", *(["low", "high"] if (target, model) == ("price", "forest") else [])]:
        assert_same(outputs[name], written[name])


@pytest.mark.parametrize("target", ["answer", "price"])
def test_each_database_gives_what_predict_writes(database, target):
    path, new, written = trained(target, "tree")
    sql = run(f"show '{path}' --as sql --dialect {database.dialect}").stdout
    assert_same(database.run(sql, new), written["prediction"])


def test_points_as_thousands_are_read_as_in_training_and_a_plain_file_speaks_for_itself():
    file = CASES / "points_as_thousands.csv"
    rows = pd.read_csv(file, sep=";", thousands=".")
    run(f"train '{file}' --target Kredit --decimal , --out m {FULL_TREE}")
    assert predicted(f"predict m '{file}'") == rows["Kredit"].tolist()
    assert "Warning" not in run(f"predict m '{file}'").stderr
    rows.assign(Einkommen=rows["Einkommen"] + 0.25).to_csv("plain.csv", index=False)
    assert predicted("predict m plain.csv") == rows["Kredit"].tolist()

    for command in ("predict", "evaluate"):
        warning = run(f"{command} m '{file}' --decimal .").stderr.splitlines()[-1]
        assert warning.startswith("Warning: “Einkommen” is ") and "every row, outside its training range" in warning


def test_a_cell_shown_as_45_per_cent_is_45_in_a_text_file_and_in_a_workbook():
    run(f"train '{CASES}/per_cent.csv' --target Bought --out m {FULL_TREE}")
    assert predicted(f"predict m '{CASES}/per_cent.xlsx'") == pd.read_csv(CASES / "per_cent.csv")["Bought"].tolist()


def test_a_model_in_format_1_leaves_the_decimal_mark_to_each_file():
    model = load_model(MODELS / "tree.glasswood")
    header = "island;bill_length_mm;bill_depth_mm;flipper_length_mm;body_mass_g;sex;year\n"
    for mark in ".,":
        table = read_for(model.model_, StringIO(f"{header}Dream;46{mark}700;17{mark}900;195;3300;female;2007\n"))
        assert Batch.of(predictor_of(model), table).X["bill_length_mm"].tolist() == [46.7]


def test_a_path_and_pandas_reading_of_it_agree_on_merged_spellings():
    tiers = np.random.default_rng(0).choice(["Gold", "Gold", "gold", "Silver", "Silver ", "Bronze"], 300)
    pd.DataFrame({"tier": tiers, "stays": np.char.lower(tiers) == "gold"}).to_csv("tiers.csv", index=False)
    table = engine.read_table("tiers.csv")
    model = ID3Classifier().fit(table.frame[["tier"]], table.frame["stays"]).reads_like(table)
    assert (
        model.predict("tiers.csv").tolist()
        == model.predict(pd.read_csv("tiers.csv")).tolist()
        == table.frame["stays"].tolist()
    )

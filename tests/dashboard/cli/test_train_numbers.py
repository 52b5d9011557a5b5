"""`train`, `check` and `show` with a numeric target."""

import re
from pathlib import Path

import numpy as np
import pytest

from dashboard.selected_model import under_choices
from dashboard.state import Data, Upload, Workspace
from engine import load_model, load_sample, read_table
from engine.preparation import Recipe, prepare

from .test_cli import run

ORDERS = load_sample("orders").frame[:150].drop(columns=["customer_id", "ordered"])
TRAIN = "train t.csv --target order_value --out m"


@pytest.fixture(autouse=True)
def _orders_in_dollars(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ORDERS.assign(order_value=ORDERS["order_value"].map("${:,.2f}".format)).to_csv("t.csv", index=False)


def test_a_number_gives_the_forest_of_an_upload_and_no_word_of_classes():
    outcome = run(f"{TRAIN} --trees 12 --validation-share 0.15 --test-share 0.2")
    workspace = Workspace(Data.from_upload(Upload("t.csv", Path("t.csv").read_bytes())).checked())
    workspace.forest_controls.n_estimators.set(12)
    forest, test = under_choices(workspace.forest_work()(None), workspace.own), workspace.dataset.test
    assert (load_model("m").predict(test.X) == forest.predict(test.X)).all()
    assert f"30 test rows: MAE ${np.abs(forest.predict(test.X) - test.y).mean():.0f}," in outcome.stdout
    assert not re.search(r"class|accuracy|share|cut-off", outcome.output + run("show m").output, re.IGNORECASE)


def test_flags_choose_between_a_number_bands_and_classes():
    assert "(3 classes)" in run(f"{TRAIN} --model tree --bands 3").stdout
    few = "train t.csv --target items --out m --model tree --max-depth 2"
    assert "--regression predicts it as a number" in run(few).stderr
    assert "“items” (a number)" in run(f"{few} --regression").stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--regression --bands 3", "not both"),
        ("--cutoff 0.3", "is a number"),
        ("--criterion gini", "does not suit"),
        ("--class-weight balanced", "no classes to balance"),
        ("--voting majority", "equal"),
        ("--model tree --prune-confidence 0.25", "limit the leaves"),
        ("--target segment --regression", "holds text"),
    ],
)
def test_a_flag_that_does_not_suit_the_target_gets_one_sentence(flags, cause):
    [line] = run(f"{TRAIN} {flags}", status=1).stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize("model", ["tree", "forest --trees 5"])
@pytest.mark.parametrize(
    ("cells", "status", "said"),
    [
        (["7.5"] * 9, 1, "is always 7.5"),
        ([""] * 9, 1, "empty in every row"),
        (["1.5", "2", "9"], 0, "Trained on 3 rows"),
        (["1", "", "inf", "-inf", "4", "2", "8"], 0, "Left out 3 rows without a target"),
        (['"$1,200"', "$900", '"$2,500"', "$40"], 0, "MAE $"),
        (["1e200", "2", "9", "4"], 0, "Left out 1 row"),
    ],
)
def test_an_awkward_number_gives_a_model_or_one_sentence(model, cells, status, said):
    Path("a.csv").write_text("x,y\n" + "".join(f"{n * n % 7},{cell}\n" for n, cell in enumerate(cells)))
    outcome = run(f"train a.csv --target y --regression --out m --model {model}", status)
    assert said in outcome.output and not re.search(r"\bnan\b", outcome.output)
    assert not status or len(outcome.stderr.splitlines()) == 1


@pytest.mark.parametrize(("step", "bare"), [(1, "{}"), (1, "{}e-2"), (10, "{}e-2")], ids=["45", "0.45", "4.5"])
def test_per_cents_without_their_sign_are_read_on_trainings_scale(step, bare):
    def write(name, form, first):
        rows = [f"{form.format(n * step)},{form.format(90 if n > 30 else 10)}\n" for n in range(first, 60)]
        Path(name).write_text("".join(["rate,margin\n", *rows]))
        return read_table(name)

    table, _, new = write("old.csv", "{}%", 0), write("signed.csv", "{}%", 5), write("bare.csv", bare, 5)
    run("train old.csv --target margin --regression --model tree --out m")
    assert load_model("m").predict("bare.csv").round(9).tolist() == [0.1] * 26 + [0.9] * 29
    signed, unsigned = (run(f"evaluate m {name}.csv --json") for name in ("signed", "bare"))
    assert unsigned.stdout == signed.stdout and "4,500%" not in unsigned.stderr
    test = prepare(table, Recipe("margin", ("rate",), regression=True), new).test
    assert (test.X["rate"].max(), test.y.max()) == (59 * step / 100, 0.9)

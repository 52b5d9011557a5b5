from dataclasses import replace
from io import BytesIO, StringIO

import numpy as np
import pandas as pd
import pytest

from engine import read_table
from engine.explaining import explain_row
from engine.explaining.contributions import find_reasons
from engine.models import ForestOptions, Predictor, read_for
from engine.preparation import Split, prepare, suggest_recipe, train_forest
from engine.scoring import Batch
from engine.storage import read_model, write_model

RANDOM = np.random.default_rng(0)
STAFF = pd.DataFrame(RANDOM.normal(size=(300, 3)).round(3), columns=list("abc")).assign(
    staff_id=[f"S{number}" for number in range(300)], team=np.arange(300) // 5, left=RANDOM.choice(["No", "Yes"], 300)
)


def trained(frame=STAFF, n_trees=30, **recipe):
    table = read_table(StringIO(frame.to_csv(index=False)))
    dataset = prepare(table, replace(suggest_recipe(table, "left"), features=tuple("abc"), **recipe))
    options = ForestOptions(n_estimators=n_trees, voting="performance", random_state=0)
    return Predictor.of(train_forest(dataset, options)), table, dataset


def scored(predictor, frame):
    return Batch.of(predictor, read_for(predictor.model, StringIO(frame.to_csv(index=False))))


def test_everyone_who_is_still_no_is_scored_as_if_new_by_either_route():
    predictor, table, dataset = trained()
    batch = Batch.of_others(predictor, table, dataset, "Yes")
    assert batch.X.index.equals(STAFF.index[STAFF["left"] == "No"])
    expected = pd.DataFrame(predictor.outputs(table.frame))
    expected.loc[dataset.training.X.index] = predictor.out_of_bag_outputs(dataset.training.X)
    assert batch.figures() == pytest.approx(expected.loc[batch.X.index].to_numpy())
    assert batch.figures()[:, 1].mean() > 0.4 > predictor.outputs(batch.X)[:, 1].mean()  # the class is noise
    n_learned = (dataset.training.y == "No").sum()
    assert batch.learned_note.startswith(f"The forest learned from {n_learned} of these {batch.n_rows} rows.")

    stayers = STAFF[STAFF["left"] == "No"].iloc[::-1, ::-1]
    for file in (stayers, stayers.drop(columns="staff_id"), stayers.assign(staff_id="N" + stayers["staff_id"])):
        assert scored(predictor, file).figures() == pytest.approx(batch.figures()[::-1])
    assert scored(predictor, stayers.assign(a=stayers["a"] + 1)).voters is None
    assert Batch.of_rows(predictor, table, dataset.test).learned_note == ""


def test_the_reasons_are_those_of_the_trees_that_gave_the_share():
    predictor, table, dataset = trained(n_trees=6)  # so that some rows are in every bag
    batch = Batch.of_table(predictor, table, dataset)
    reasons = find_reasons(predictor, batch.X, 3, 1, voters=batch.voters)
    assert not np.isnan(batch.figures()).any()
    for row in range(0, 300, 15):
        trees = batch.trees_at(row)
        why = explain_row(batch.predictor if trees is None else batch.predictor.of_trees(trees), batch.X.iloc[[row]], 1)
        assert why.total == pytest.approx(batch.figures()[row, 1])
        assert reasons.values[row, : len(why.values)] == pytest.approx(why.values)


def test_where_many_rows_are_alike_the_identifier_says_which_were_learned():
    coarse = STAFF.assign(**(STAFF[list("abc")] > 0).astype(int))
    predictor, table, dataset = trained(coarse)
    assert scored(predictor, coarse).figures() == pytest.approx(Batch.of_table(predictor, table, dataset).figures())
    assert scored(predictor, coarse.assign(staff_id="N" + coarse["staff_id"])).voters is None


def test_a_new_row_of_a_learned_group_is_scored_by_the_trees_that_left_the_group_out():
    predictor, _, dataset = trained(split=Split("group", "team"))
    batch = scored(predictor, STAFF.assign(a=STAFF["a"] + 0.01))
    learned = np.flatnonzero(batch.voters.positions >= 0)
    assert learned.tolist() == dataset.training.X.index.tolist() and "same “team”" in batch.learned_note
    bags = predictor.model.forest.out_of_bag.bags.left_out_at(np.arange(len(learned)))
    assert (batch.voters[learned].mask(predictor.weights) == bags).all()


def test_a_saved_model_says_that_it_cannot_know():
    predictor, file = trained(n_trees=3)[0], BytesIO()
    write_model(predictor.model, file)
    batch = scored(Predictor.of(read_model(BytesIO(file.getvalue()))), STAFF)
    assert batch.voters is None and batch.learned_note.startswith("A saved model cannot tell")

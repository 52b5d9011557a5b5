"""A capacity or costs are kept, and the cut-off follows the model, the rule and the rows."""

import re

import numpy as np
import pytest

from dashboard.selected_model import selected_model
from dashboard.state import ModelKind
from dashboard.state.links import query_of, read_link
from dashboard.state.settings import ForestSettings
from engine import load_sample
from engine.metrics import Capacity, Costs, fill
from engine.rendering import tie_note
from engine.voting import VOTING_RULES


@pytest.fixture
def churn(app):
    app.use_sample("churn").workspace.forest_settings = ForestSettings(n_estimators=20)
    return app


def places_accounted_for(at):
    """The rows flagged, and any places that are said to be left empty by a tie."""
    spare = re.search(r"so any (\d+) of them", " ".join(each.value for each in at.caption))
    return int(re.match(r"\d+", at.subheader[0].value)[0]) + (int(spare[1]) if spare else 0)


def test_a_capacity_holds_under_every_rule_for_the_tree_and_in_a_scored_file(churn):
    workspace = churn.workspace
    workspace.own.cutoff.set(Capacity(100))
    cutoffs = set()
    for rule in VOTING_RULES:
        workspace.own.voting.set(rule)
        assert places_accounted_for(churn.open("predict")) == 100
        cutoffs.add(selected_model(workspace).target.cutoff)
    assert len(cutoffs) > 1

    workspace.own.voting.set("smoothed")
    new = load_sample("churn").frame.tail(300).iloc[:, :-1].to_csv(index=False).encode()
    churn.open("predict").file_uploader[-1].upload("new.csv", new).run()
    assert churn.settle().subheader[0].value.startswith("100 of 300 rows")
    workspace.model_kind.set(ModelKind.TREE)
    assert places_accounted_for(churn.open("predict")) == 100


def test_costs_give_each_rule_its_own_cheapest_cutoff(churn):
    churn.workspace.own.cutoff.set(Costs(5, 1))
    churn.open("matrix")
    selected, rows = selected_model(churn.workspace), churn.workspace.dataset.validation
    for rule in ("majority", "smoothed"):
        forest = selected.under_rule(rule).predictor
        is_yes, shares = (rows.y == "Yes").to_numpy(), forest.outputs(rows.X)[:, 1].round(12)
        costs = [5 * sum(is_yes & (shares < at)) + sum(~is_yes & (shares >= at)) for at in np.unique(shares)]
        assert Costs(5, 1).of_rows(is_yes, shares >= forest.target.cutoff).sum() == min(costs)


@pytest.mark.parametrize("policy", [Capacity(100), Capacity(5, 50), Costs(4, 1), 0.3])
def test_a_link_keeps_the_policy(churn, policy):
    churn.workspace.own.cutoff.set(policy)
    workspace, faults = read_link(query_of(churn.workspace))
    assert (workspace.own.cutoff.value, faults) == (policy, [])


def test_a_tie_across_the_last_place_is_said():
    shares = np.array([0.9, 0.9, 0.6, 0.6, 0.6, 0.1])
    assert tie_note(fill(shares, 4)) == "The next 3 rows tie at 60.0%, so any 2 of them would make up the 4."
    assert tie_note(fill(shares, 1)) == "No cut-off flags as few as 1: the first 2 rows tie at 90.0%."
    assert tie_note(fill(shares, 5)) == tie_note(fill(shares, 50)) == ""

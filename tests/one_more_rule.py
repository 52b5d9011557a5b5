"""Run by test_one_more_rule.py in a new process: add a voting rule to the registry alone, and use it everywhere."""

import sys
from importlib import import_module

from click.testing import CliRunner

from engine.voting import VOTING_RULES, VotingRule

VOTING_RULES["squared"] = VotingRule(
    "squared", "Accuracy, squared.", "#123456", "dot", "x", score=lambda scores: scores.accuracy**2, values="shares"
)


def run(line):
    outcome = CliRunner().invoke(import_module("dashboard.cli").main, line.split(), catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output
    return outcome.output


assert "squared" in run("train --help")
assert not {"numba", "pandas", "sklearn"} & set(sys.modules), "--help has become slow"

engine = import_module("engine")
flowers = engine.load_sample("iris").frame
flowers.to_csv("iris.csv", index=False)
run("train iris.csv --target species --trees 5 --max-depth 2 --voting squared --out forest")
flowers[1:].to_csv("others.csv", index=False)
assert run("evaluate forest others.csv").lower().count("squared") > 1

forest = engine.load_model("forest")
weights = forest.tree_weights("performance") ** 2
X = flowers.drop(columns="species")
expected = sum(weight * tree.predict_proba(X) for weight, tree in zip(weights, forest.estimators_, strict=True))
assert abs(forest.predict_proba(X) - expected / weights.sum()).max() < 1e-12

linked, complaints = import_module("dashboard.state.links").read_link({"sample": "iris", "voting": "squared"})
assert (linked.own.voting.value, complaints) == ("squared", [])

app = import_module("tests.dashboard.conftest").App()
app.use_sample("iris")
app.workspace.own.voting.set("squared")
app.workspace.model_kind.set("forest")
app.workspace.forest_controls.n_estimators.set(5)
app.workspace.forest_page.tab.set("Ballots")
assert "<b>squared voting</b>" in app.open("forest").get("bidi_component")[-1].proto.json
app.workspace.forest_page.tab.set("Scores")
assert "**Squared** :green-badge[in use]" in app.open("forest").table[0].value.index
for panel in ("Weights", "Number of trees"):
    app.workspace.forest_page.tab.set(panel)
    assert "#123456" in app.open("forest").get("plotly_chart")[-1].proto.spec
app.open("matrix")

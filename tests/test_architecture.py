"""Imports run one way, and the rules of docs/architecture.md hold."""

import ast
import re
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.util import resolve_name
from inspect import ismodule
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import engine
from engine import ForestClassifier, ID3Classifier, compare_voting, tally
from engine.encoding import Schema
from engine.models import row_ballots, typed_ballots
from engine.scoring import Batch, predict_row
from engine.targets import Classes
from engine.trees import Ensemble
from tests.engine.generated import learnable, predictor_of, tables, tree_options

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
# Each imports only from those before it. The page lists the rest, in order.
BASICS = ["errors", "arrays", "wording", "arguments", "threads", "display", "criteria", "voting", "dialects"]
LAYERS = BASICS + re.findall(r"^\| `(\w+)` \|", PAGE.split("## Four rules")[0], re.MULTILINE)
KERNEL_USERS = (
    "engine/kernels",
    "engine/encoding",
    "engine/splitters",
    "engine/targets",
    "engine/trees",
    "engine/warmup",
)
USER_INTERFACE = {"streamlit", "starlette", "plotly", "click", "dashboard"}
PEERS = ("sklearn.tree", "sklearn.ensemble")
X, y = learnable(n_rows=60)


@cache
def nodes(path):
    return list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))


def imports(path):
    """Every import, wherever in the file it stands."""
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def sources(*packages):
    files = {path for package in packages for path in (ROOT / package).rglob("*.py")}
    return sorted(path for path in files - {ROOT / "engine" / "__init__.py"} if path.parent.name != "glasswood")


def test_engine_layers_import_only_from_earlier_ones():
    for path in sources("engine"):
        layer = LAYERS.index(path.relative_to(ROOT).parts[1].removesuffix(".py"))
        used = {name.split(".")[1] for name in imports(path) if name.startswith("engine.")}
        assert used <= set(LAYERS[: layer + 1]), path


def test_no_engine_modules_import_each_other():
    modules = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in sources("engine")
    }
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in imports(path)} & modules.keys()
        for module, path in modules.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(modules)


def test_engine_imports_no_user_interface_and_no_peer():
    for path in sources("engine"):
        assert not [name for name in imports(path) if name.split(".")[0] in USER_INTERFACE or name.startswith(PEERS)]


def test_the_dashboard_imports_no_library_of_statistics_and_no_estimator():
    for path in sources("dashboard"):
        assert not {name.split(".")[0] for name in imports(path)} & {"scipy", "sklearn", "numba"}, path
        assert not [name for name in imports(path) if name.endswith("Classifier")], path


def test_the_dashboard_imports_only_what_a_layer_exports():
    for path in sources("dashboard"):
        for name in imports(path):
            if name.startswith("engine."):
                module, _, member = name.rpartition(".")
                assert module.count(".") <= 1, (path, name)
                assert not ismodule(getattr(import_module(module), member)) or module == "engine", (path, name)


def test_rendering_fits_no_model():
    for path in sources("engine/rendering"):
        assert not [name for name in imports(path) if re.search(r"\.(fit|train)_\w+$|\.grow", name)], path


def test_the_public_names_are_the_documented_ones():
    headings = re.findall(r"^## (.*)", (ROOT / "docs" / "api.md").read_text(encoding="utf-8"), re.MULTILINE)
    documented = {name for heading in headings for name in re.split(", | and ", heading)}
    assert {getattr(engine, name).__name__ for name in engine.__all__} == documented
    with pytest.raises(AttributeError):
        _ = engine.grow


# Rule 1. test_one_more_criterion.py and test_one_more_rule.py add one of each.


def test_every_vote_is_added_up_in_one_place(monkeypatch):
    """With that place rigged to give everything to the last class, no route gives another answer."""
    add_up = Ensemble.totals

    def rigged(self, *arguments, **options):
        totals = add_up(self, *arguments, **options)
        totals[..., -1], totals[..., :-1] = totals.sum(axis=-1), 0
        return totals

    monkeypatch.setattr(Ensemble, "totals", rigged)
    forest, votes = ForestClassifier(20, random_state=0).fit(X, y), pd.Series(["high", "high", "mid"])
    assert set(forest.predict(X)) == {"mid"} and (forest.effect(X, "c0")["mid"] == 1).all()
    assert {forest.oob_score_, *compare_voting(forest, X, y).scores["accuracy"]} == {np.mean(y == "mid")}
    assert tally(votes).idxmax() == tally(votes, [1, 1, 1]).idxmax() == "mid"
    for ballots in (
        row_ballots(predictor_of(forest), X[:1]),
        typed_ballots(votes, pd.Series([1, 1, 1]), ["high", "mid"]),
    ):
        assert (ballots.shares["mid"] == 1).all()


def test_every_tie_is_settled_in_one_place(monkeypatch):
    """With that place rigged to see a tie everywhere, every route gives the first class and says that it was tied."""
    monkeypatch.setattr(Classes, "leaders", lambda self, totals: np.ones(totals.shape, dtype=bool))
    forest, tree = ForestClassifier(20, random_state=0).fit(X, y), ID3Classifier(cutoff={"mid": 0.5}).fit(X, y)
    assert {*forest.predict(X), *tree.predict(X), *tree.rules()["prediction"]} == {"high"}
    assert {forest.oob_score_, *compare_voting(forest, X, y).scores["accuracy"]} == {np.mean(y == "high")}
    assert tally(["high", "mid", "mid"]).idxmax() == "high"
    for predictor in map(predictor_of, (forest, tree)):
        assert predict_row(predictor, X[:1]).is_tied and not Batch(predictor, None, X, []).ranking(0).answers.any()
    assert row_ballots(predictor_of(forest), X[:1]).is_tied("soft")


@given(tables(), tree_options)
def test_the_vote_that_a_node_stores_is_the_targets_answer(table, options):
    tree = ID3Classifier(class_weight="balanced", **options).fit(*table).tree_
    assert np.array_equal(tree.predictions, tree.target.answer(tree.counts()))


def test_one_module_calls_a_difference_significant():
    for path in sources("engine", "dashboard"):
        compared = [ast.unparse(node) for node in nodes(path) if isinstance(node, ast.Compare)]
        if path != ROOT / "engine" / "evaluation" / "significance.py":
            assert not [each for each in compared if re.search("p_value|mcnemar_p|holm", each)], path


# Rule 2. The tests of the ensemble and of contributions try each table of node values.


def test_only_the_trees_read_raw_arrays_and_call_kernels():
    for path in sources("engine", "dashboard"):
        if not path.relative_to(ROOT).as_posix().startswith(KERNEL_USERS):
            assert not [name for name in imports(path) if name.startswith(("engine.kernels", "numba"))], path
            assert "flat" not in {node.attr for node in nodes(path) if isinstance(node, ast.Attribute)}, path


# Rule 3 is tested in test_caches.py. Rule 4 is also tried from end to end, in test_routes.py.


def test_every_row_reaches_a_tree_through_its_schema(monkeypatch, tmp_path):
    """With the schema rigged to read every row as the first, every route gives every row the first's answer."""
    forest, tree, read = ForestClassifier(3, random_state=0).fit(X, y), ID3Classifier().fit(X, y), Schema.read
    X.to_csv(tmp_path / "rows.csv", index=False)
    first = X.iloc[[0] * len(X)]
    routes = [forest.predict_proba, forest.ballots, forest.estimators_[0].predict, tree.predict, tree.apply]
    routes += [lambda rows: forest.explain(rows).values]
    expected = [route(first) for route in routes]
    monkeypatch.setattr(Schema, "read", lambda self, frame, only=None: read(self, first, only))
    for rows in (X, X.to_numpy(), tmp_path / "rows.csv"):
        assert all(np.array_equal(route(rows), answers) for route, answers in zip(routes, expected, strict=True))

"""Imports run one way, and the public surface is the documented one."""

import ast
from functools import cache
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest

import engine

ROOT = Path(__file__).parents[1]
# Each imports only from those before it.
LAYERS = [
    *("errors", "arrays", "wording", "checks", "threads", "criteria", "voting", "reading", "kernels", "encoding"),
    *("trees", "metrics", "forests", "warmup"),
    *("explaining", "preparation", "evaluation", "scoring", "rendering", "storage", "practice"),
]
# The estimators are the library's front door: a method may import the later layer that does its work.
ESTIMATORS = ("classifier.py", "estimator.py")
# So may the method by which a result shows itself in a notebook.
DISPLAY = "engine.rendering.notebook."
KERNEL_USERS = ("engine/kernels", "engine/encoding", "engine/trees", "engine/warmup")
USER_INTERFACE = {"streamlit", "starlette", "plotly", "click", "dashboard"}
PEERS = ("sklearn.tree", "sklearn.ensemble")


@cache
def parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def imports(path, top_only=False):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in parsed(path).body if top_only else ast.walk(parsed(path)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def sources(package):
    files = set((ROOT / package).rglob("*.py")) - {ROOT / package / "__init__.py"}
    return sorted(path for path in files if path.parent.name != "glasswood")


def test_engine_layers_import_only_from_earlier_ones():
    for path in sources("engine"):
        layer = LAYERS.index(path.relative_to(ROOT).parts[1].removesuffix(".py"))
        names = {name for name in imports(path, path.name in ESTIMATORS) if not name.startswith(DISPLAY)}
        used = {name.split(".")[1] for name in names if name.startswith("engine.")}
        assert used <= set(LAYERS[: layer + 1]), path


def test_engine_imports_no_user_interface_and_no_peer():
    for path in sources("engine"):
        assert not [name for name in imports(path) if name.split(".")[0] in USER_INTERFACE or name.startswith(PEERS)]


def test_the_dashboard_imports_no_library_of_statistics():
    for path in sources("dashboard"):
        assert not {name.split(".")[0] for name in imports(path)} & {"scipy", "sklearn", "numba"}, path


def test_the_dashboard_imports_only_what_a_layer_exports():
    for path in sources("dashboard"):
        for name in imports(path):
            if name.startswith("engine."):
                module, _, member = name.rpartition(".")
                assert module.count(".") <= 1, (path, name)
                assert member in getattr(import_module(module), "__all__", [member]), (path, name)


def test_only_the_trees_read_raw_arrays_and_call_kernels():
    for path in sources("engine") + sources("dashboard"):
        if not path.relative_to(ROOT).as_posix().startswith(KERNEL_USERS):
            assert not [name for name in imports(path) if name.startswith(("engine.kernels", "numba"))], path
            assert "flat" not in {node.attr for node in ast.walk(parsed(path)) if isinstance(node, ast.Attribute)}, path


def test_only_the_registry_spells_out_a_criterion():
    for path in sources("engine") + sources("dashboard"):
        texts = {node.value for node in ast.walk(parsed(path)) if isinstance(node, ast.Constant)}
        assert path.name == "criteria.py" or "gini" not in texts, path


def test_the_public_names_are_the_promised_ones():
    promised = {"read_table", "load_sample", "entropy", "information_gain", "ID3Classifier", "ForestClassifier"}
    promised |= {"tally", "compare_voting", "ConfusionMatrix", "save_model", "load_model", "InputError", "split_rows"}
    assert {getattr(engine, name).__name__ for name in engine.__all__} == promised
    with pytest.raises(AttributeError):
        _ = engine.grow

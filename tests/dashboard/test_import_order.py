"""The dashboard's imports run one way, as docs/architecture.md lists them."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[2]
# A part imports only from itself and from earlier lines. Those that share a line do not import each other.
ORDER = [
    "text navigation host_check state",
    "figures failures startup saved_files",
    "components background",
    "menus labelled_file",
    "checks notices",
    "frame",
    "selected_model",
    "batches",
    "selected_row",
    "model_in_use",
    "panels trees practice",
    "data grow explore forest matrix explain predict",
    "views app launch",
    "cli",
]
LEVELS = {part: level for level, line in enumerate(ORDER) for part in line.split()}
FILES = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in (ROOT / "dashboard").rglob("*.py")}
TREES = {module: ast.parse(path.read_text(encoding="utf-8")) for module, path in FILES.items()}


def imported_by(module):
    """The dashboard's modules that one imports anywhere, even inside a function."""
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = module.rpartition(".")[0]
            base = resolve_name("." * node.level + (node.module or ""), package) if hasattr(node, "level") else None
            for alias in node.names:
                names = [f"{base}.{alias.name}", base] if base else [alias.name]
                yield from [each for name in names for each in (name, f"{name}.__init__") if each in FILES][:1]


def test_no_import_runs_upwards_or_from_one_page_to_another():
    for module in FILES.keys() - {"dashboard.__init__"}:
        part = module.split(".")[1]
        for other in {each.split(".")[1] for each in imported_by(module)} - {part}:
            assert LEVELS[other] < LEVELS[part], f"{module} imports {other}"


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: set(imported_by(module)) for module in FILES}
    assert set(TopologicalSorter(graph).static_order()) == FILES.keys()


def test_the_state_draws_nothing():
    for module, tree in TREES.items():
        if module.startswith("dashboard.state."):
            attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
            used = {node.attr for node in attributes if getattr(node.value, "id", None) == "st"}
            assert used <= {"session_state", "query_params", "context", "get_option"}, module

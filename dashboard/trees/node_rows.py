"""The rows that reach a node. Only so many are listed, however large the table."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from engine.evaluation import RoutedRows
from engine.explaining import evenly_spaced
from engine.preparation import Rows
from engine.rendering import answer_text, rule_text
from engine.targets import Quantity, Target
from engine.trees import Tree
from engine.wording import MISSING, category_text, counted

from .. import text
from ..components.tables import excerpt_table, in_full
from ..state import Workspace
from .explainers import evaluation_of, explainer_of, held_out

MOST_ROWS = 200
MOST_IN_VIEW = 14
LONGEST_RULE = 1_000


# By the kind of target: how a node's held-out rows came out, in words that its answer follows; and a target's cell.
OUTCOMES: dict[str, Callable[[RoutedRows, int], str]] = {
    "classes": lambda routed, node: f"{routed.right[node]:,} of them",
    "number": lambda routed, node: f"typically {routed.tree.quantity.answer_text(routed.residuals_at(node).mae)} from",
}
ACTUALS: dict[str, Callable[[Any, Any], str]] = {
    "classes": lambda _, cell: category_text(cell),
    "number": Quantity.label_text,
}


def actual_text(target: Target, cell: Any) -> str:
    return MISSING if pd.isna(cell) else ACTUALS[target.kind](target, cell)


def rule_and_rows(workspace: Workspace, tree: Tree, node: int, target: Target | None) -> None:
    rule, label = text.shortened(rule_text(tree, node), LONGEST_RULE), answer_text(tree, node, target)
    condition = f"**If** {text.markdown(rule)}, **then**" if node else "**With no test at all,**"
    st.markdown(f"{condition} the tree {'says' if tree.is_leaf(node) else 'would say'} {text.markdown(label)}.")
    others = held_out(workspace)
    columns = st.columns(2 if others else 1)
    with columns[0]:
        training_rows(workspace, tree, node)
    if others:
        evaluation = evaluation_of(workspace, tree, others, target)
        n_rows = int(evaluation.reached[node])
        heading = counted(n_rows, f"{others.name} row")
        if n_rows:
            heading += f", {OUTCOMES[tree.target.kind](evaluation, node)} {label}"
        table = _listing(workspace, others, np.sort(evenly_spaced(evaluation.index.rows_at(node), MOST_ROWS)))
        with columns[1]:
            _show(workspace, table, _caption(heading, len(table), n_rows), len(table) < n_rows)


def training_rows(workspace: Workspace, tree: Tree, node: int) -> None:
    table, caption = training_listing(workspace, tree, node, MOST_ROWS)
    _show(workspace, table, caption, len(table) < explainer_of(workspace, tree).n_distinct(node))


def training_listing(workspace: Workspace, tree: Tree, node: int, most: int) -> tuple[pd.DataFrame, str]:
    """Return a spread of a node's training rows, and a caption in plain text."""
    explainer = explainer_of(workspace, tree)
    indices, n_distinct = explainer.rows_at(node, most), explainer.n_distinct(node)
    table, heading = _listing(workspace, workspace.dataset.training, indices), counted(n_distinct, "training row")
    if tree.growth.shuffled:
        _prepend(table, "Shuffled label", tree.target.decode(explainer.labels[indices]))
    if tree.growth.seed is not None:
        heading += f", drawn {counted(tree.n_rows[node], 'time')} in all"
        _prepend(table, "Times drawn", explainer.repeats[indices])
    return table, _caption(heading, len(table), n_distinct)


def _listing(workspace: Workspace, rows: Rows, indices: np.ndarray) -> pd.DataFrame:
    """Categories become plain values, or all of an identifier's would be sent along with a few rows."""
    columns = {workspace.dataset.target: rows.y.iloc[indices], **dict(rows.X.iloc[indices].items())}
    if rows.identifiers is not None:
        columns = {str(rows.identifiers.name): rows.identifiers.iloc[indices], **columns}
    return pd.DataFrame({name: np.asarray(values) for name, values in columns.items()}, index=rows.numbers[indices])


def _prepend(table: pd.DataFrame, name: str, values: np.ndarray) -> None:
    table.insert(0, f"({name})" if name in table else name, values)


def _caption(heading: str, n_listed: int, n_rows: int) -> str:
    return f"{heading}; {n_listed} are listed." if n_listed < n_rows else f"{heading}."


def _show(workspace: Workspace, table: pd.DataFrame, caption: str, is_excerpt: bool) -> None:
    st.caption(text.markdown(caption))
    if len(table):
        config = in_full(table, workspace.data.table.units) | {"_index": st.column_config.NumberColumn("Row")}
        options: dict = {"column_config": config, "placeholder": MISSING, "most_rows": MOST_IN_VIEW, "alt": caption}
        excerpt_table(table, f"node rows {caption}", is_excerpt, **options)

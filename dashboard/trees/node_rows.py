"""The rows that reach a node. Only so many are listed, however large the table."""

import numpy as np
import pandas as pd
import streamlit as st

from engine.encoding import MISSING
from engine.explaining import spread
from engine.preparation import Rows
from engine.rendering import rule_text
from engine.trees import Tree, category_text
from engine.wording import counted

from .. import text
from ..components.tables import ROW_HEIGHT, fitted_height, in_full
from ..state import Workspace
from .evidence import explainer_of, held_out, trial_of

MOST_ROWS = 200
MOST_IN_VIEW = 14
LONGEST_RULE = 1_000


def rule_and_rows(ws: Workspace, tree: Tree, node: int) -> None:
    rule, label = text.shortened(rule_text(tree, node), LONGEST_RULE), category_text(tree.prediction(node))
    condition = f"**If** {text.markdown(rule)}, **then**" if node else "**With no test at all,**"
    st.markdown(f"{condition} the tree {'says' if tree.is_leaf(node) else 'would say'} {text.markdown(label)}.")
    others = held_out(ws)
    columns = st.columns(2 if others else 1)
    with columns[0]:
        training_rows(ws, tree, node)
    if others:
        trial = trial_of(ws, tree, others)
        with columns[1]:
            n_rows = int(trial.reached[node])
            heading = counted(n_rows, f"{others.name} row") + f", {trial.right[node]:,} of them {label}" * bool(n_rows)
            places = np.sort(spread(trial.index.rows_at(node), MOST_ROWS))
            _show(_listing(ws, others, places), n_rows, heading, MOST_IN_VIEW)


def training_rows(ws: Workspace, tree: Tree, node: int, most_in_view: int = MOST_IN_VIEW) -> None:
    explainer = explainer_of(ws, tree)
    places, n_distinct = explainer.rows_at(node, MOST_ROWS), explainer.n_distinct(node)
    table, heading = _listing(ws, ws.dataset.training, places), counted(n_distinct, "training row")
    if tree.growth.shuffled:
        _prepend(table, "Shuffled label", tree.classes[explainer.labels[places]])
    if tree.growth.seed is not None:
        heading += f", drawn {counted(tree.n_rows[node], 'time')} in all"
        _prepend(table, "Times drawn", explainer.repeats[places])
    _show(table, n_distinct, heading, most_in_view)


def _listing(ws: Workspace, rows: Rows, places: np.ndarray) -> pd.DataFrame:
    """Categories become plain values, or all of an identifier's would be sent along with a few rows."""
    cells = rows.X.iloc[places]
    columns = {ws.dataset.target: rows.y.iloc[places], **dict(cells.items())}
    return pd.DataFrame({name: np.asarray(values) for name, values in columns.items()}, index=cells.index + 1)


def _prepend(table: pd.DataFrame, name: str, values: np.ndarray) -> None:
    table.insert(0, f"({name})" if name in table else name, values)


def _show(table: pd.DataFrame, n_rows: int, heading: str, most_in_view: int) -> None:
    st.caption(text.markdown(heading) + f"; {len(table)} are listed" * (len(table) < n_rows) + ".")
    if n_rows:
        height = fitted_height(len(table), most_in_view)
        config = in_full(table) | {"_index": st.column_config.NumberColumn("Row")}
        st.dataframe(
            table, column_config=config, placeholder=MISSING, row_height=ROW_HEIGHT, height=height, alt=heading
        )

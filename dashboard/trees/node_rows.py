"""The rows that reach a node. Only so many are listed, however large the table."""

import numpy as np
import pandas as pd
import streamlit as st

from engine.preparation import Rows
from engine.tables.wording import counted
from engine.trees.branches import category_text
from engine.trees.rules import rule_text
from engine.trees.thresholds import spread
from engine.trees.tree import Tree

from .. import text
from ..workspace import Workspace
from .evidence import explainer_of, held_out, trial_of

MOST_ROWS = 200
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
            _table(ws, others, np.sort(spread(trial.index.rows_at(node), MOST_ROWS)), n_rows, heading)


def training_rows(ws: Workspace, tree: Tree, node: int) -> None:
    explainer = explainer_of(ws, tree)
    places, n_distinct = explainer.rows_at(node, MOST_ROWS), explainer.n_distinct(node)
    heading, extra = counted(n_distinct, "training row"), {}
    if tree.growth.seed is not None:
        heading += f", drawn {counted(tree.flat.n_rows[node], 'time')} in all"
        extra["Times drawn"] = explainer.repeats[places]
    if tree.growth.shuffled:
        extra["Shuffled label"] = tree.classes[explainer.labels[places]]
    _table(ws, ws.dataset.training, places, n_distinct, heading, extra)


def _table(ws: Workspace, rows: Rows, places: np.ndarray, n_rows: int, heading: str, extra: dict | None = None) -> None:
    st.caption(text.markdown(heading) + f"; {len(places)} are listed" * (len(places) < n_rows) + ".")
    if not n_rows:
        return
    table = rows.X.iloc[places]
    table = table.assign(**{name: np.asarray(table[name]) for name in table.select_dtypes("category")})
    table.insert(0, ws.dataset.target, np.asarray(rows.y.iloc[places]))
    for name, values in (extra or {}).items():
        table.insert(0, name + " " * (name in table), values)
    st.dataframe(
        table.set_axis(pd.Index(table.index + 1)), column_config={"_index": "Row"}, placeholder="(missing)", alt=heading
    )

"""Trees side by side, by size and accuracy."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from engine.evaluation import compare_trees
from engine.trees import Tree
from engine.wording import listed, quoted

from .. import text
from ..state import Workspace
from .analysis import baseline_on, evaluations_of, held_out

PERCENT = "%.1f%%"


def in_per_cent(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with its shares in per cent. Streamlit's own format would cut digits off, not round."""
    return table.assign(**{name: 100 * table[name] for name in table.select_dtypes("float")})


def size_table(workspace: Workspace, trees: Mapping[str, Tree]) -> None:
    table = compare_trees({name: evaluations_of(workspace, tree) for name, tree in trees.items()})
    columns = {
        name: st.column_config.NumberColumn(name.capitalize(), format="%,d")
        if table[name].dtype.kind == "i"
        else st.column_config.NumberColumn(f"{name.capitalize()} accuracy", format=PERCENT)
        for name in table
    }
    st.dataframe(in_per_cent(table), column_config=columns, width="content", alt="Each tree's size and accuracy")
    rows = held_out(workspace) or workspace.dataset.training
    baseline = baseline_on(workspace, rows)
    note = f"Always answering {quoted(baseline.commonest)} scores {baseline.accuracy:.1%} on the {rows.name} rows."
    if weak := [name for name in trees if not baseline.is_beaten_by(table[rows.name][name])]:
        note += f" No better than that: {listed(weak)}."
    if rows is workspace.dataset.training:
        note += " No rows were held out, so this cannot show how the trees would do on new ones."
    st.caption(text.markdown(note))

"""Trees side by side, by size and accuracy."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from engine.evaluation import compare_trees
from engine.trees import Tree

from ..state import Workspace
from .evidence import held_out, trials_of

PERCENT = "%.1f%%"


def in_per_cent(table: pd.DataFrame) -> pd.DataFrame:
    """Every column of shares. Streamlit's own format for them would cut digits off instead of rounding."""
    return table.assign(**{name: 100 * table[name] for name in table.select_dtypes("float")})


def size_table(ws: Workspace, trees: Mapping[str, Tree]) -> None:
    table = compare_trees({name: trials_of(ws, tree) for name, tree in trees.items()})
    columns = {
        name: st.column_config.NumberColumn(name.capitalize(), format="%,d")
        if table[name].dtype.kind == "i"
        else st.column_config.NumberColumn(f"{name.capitalize()} accuracy", format=PERCENT)
        for name in table
    }
    st.dataframe(in_per_cent(table), column_config=columns, width="content", alt="Each tree's size and accuracy")
    if held_out(ws) is None:
        st.caption("No rows were held out, so this cannot show how the trees would do on new ones.")

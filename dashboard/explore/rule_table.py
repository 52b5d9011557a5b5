"""The tree as rules, with their support and their accuracy on held-out rows."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from engine.rendering import rules, tried_rules
from engine.trees import Tree
from engine.wording import counted

from ..components.tables import csv_button, fitted_height, pickable_table
from ..state import Workspace
from ..trees.evidence import held_out, trial_of
from ..trees.sizes import PERCENT, in_per_cent

MOST_LISTED = 1_000


def rule_table(ws: Workspace, tree: Tree, on_node: Callable[[int], None]) -> None:
    others = held_out(ws)

    def by_support() -> pd.DataFrame:
        table = tried_rules(trial_of(ws, tree, others)) if others else rules(tree)
        return table.sort_values("support", ascending=False, kind="stable")

    table = ws.memo("shown", "rules", by_support)
    listed = in_per_cent(table.head(MOST_LISTED).astype({"prediction": str}))
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = f"; the {MOST_LISTED:,} with the most support are listed" * (len(table) > MOST_LISTED)
        st.caption(f"{counted(len(table), 'rule')}, one a leaf{shown}. Pick one to select its leaf.")
        csv_button("All rules", lambda: table, "rules.csv")
    name = others.name.capitalize() if others else ""
    pickable_table(
        listed,
        ws.key("rules", "shown"),
        lambda place: on_node(int(listed["node"].iloc[place])),
        hide_index=True,
        height=fitted_height(len(listed), 12),
        placeholder="undefined",
        column_config={
            "node": None,
            "rule": st.column_config.TextColumn("If", width=640),
            "prediction": "Then",
            "support": st.column_config.NumberColumn("Support", format="%,d", help="The training rows that it covers."),
            "share": st.column_config.NumberColumn("Training accuracy", format=PERCENT),
            "covered": st.column_config.NumberColumn(f"{name} rows", format="%,d"),
            "accuracy": st.column_config.NumberColumn(f"{name} accuracy", format=PERCENT),
        },
        column_order=[
            each for each in ("rule", "prediction", "support", "share", "covered", "accuracy") if each in listed
        ],
        alt="The tree's rules",
    )

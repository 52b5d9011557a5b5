"""Trees side by side, by size and score."""

from collections.abc import Mapping

import streamlit as st

from engine.evaluation import compare_trees
from engine.rendering import WORDS, tree_words
from engine.trees import Tree
from engine.wording import listed

from .. import text
from ..state import Workspace
from .explainers import evaluations_of, held_out


def size_table(workspace: Workspace, trees: Mapping[str, Tree]) -> None:
    evaluations = {name: evaluations_of(workspace, tree) for name, tree in trees.items()}
    table, target = compare_trees(evaluations), next(iter(trees.values())).target
    columns, measure = {}, WORDS[target.kind].score_name
    for name in table:
        if table[name].dtype.kind == "i":
            columns[name] = st.column_config.NumberColumn(name.capitalize(), format="%,d")
        else:
            table[name] = [target.score_text(score) for score in table[name]]
            columns[name] = st.column_config.TextColumn(f"{name.capitalize()} {measure}", alignment="right")
    st.dataframe(table, column_config=columns, width="content", alt=f"Each tree's size and {measure}")
    rows = held_out(workspace) or workspace.dataset.training
    judged = {name: on_rows[rows.name] for name, on_rows in evaluations.items()}
    routed = next(iter(judged.values()))
    note = f"Always {tree_words(routed.tree).baseline(routed)} on the {rows.name} rows."
    if weak := [name for name, each in judged.items() if not each.beats_baseline]:
        note += f" No better than that: {listed(weak)}."
    if rows is workspace.dataset.training:
        note += " No rows were held out, so this cannot show how the trees would do on new ones."
    st.caption(text.markdown(note))

"""One row: a waterfall to its share or estimate, the splits behind each bar, and their gain tables."""

from typing import Any

import pandas as pd
import streamlit as st

from engine.explaining import RowSplit, splits_met
from engine.rendering import OutputWords, short_label, waterfall_of
from engine.trees import Tree
from engine.wording import category_text, counted, quoted

from .. import text
from ..components.charts import chart
from ..components.tables import pickable_table
from ..components.widgets import menu, switch
from ..figures.contributions import waterfall_chart
from ..panels.reasons import Output, explained_class, reasons_text, row_contributions, row_key
from ..selected_model import SelectedModel
from ..trees.gain_panel import gain_panel

MOST_SPLITS = 200
LONGEST_CLASS = 16


def class_to_explain(selected: SelectedModel, row: pd.DataFrame) -> Any:
    """Return the class that the waterfall is about. Where that could be either of two, draw the choice."""
    usual, of_interest = explained_class(selected, row), selected.choices.class_of_interest.value
    if usual == of_interest:
        return usual
    choice = selected.workspace.explain.asks_why_not
    first, second = (text.markdown(text.shortened(category_text(each), LONGEST_CLASS)) for each in (usual, of_interest))
    names = {False: f"Why {first}", True: f"Why not {second}"}
    switch("Question", names, choice, names.__getitem__)
    return of_interest if choice.value else usual


def one_row_panel(selected: SelectedModel, row: pd.DataFrame, title: str, output: Output) -> None:
    why = row_contributions(selected, row, output)
    if why is None:
        return
    waterfall, index = waterfall_of(why, output.words), output.index
    st.markdown(reasons_text(waterfall))
    if not why.names:
        return
    met = selected.memo(("splits met", row_key(row), index), lambda: splits_met(selected.predictor, row, index))
    tested = {each.column for each in met}
    first = next((name for name in why.names if name in tested), why.names[0])
    column = selected.workspace.explain.split_column.starting_at(first).among(why.names)
    left, right = st.columns(2, gap="medium")
    with left:
        figure = waterfall_chart(waterfall, title, output.colour, column.value, output.cutoff)
        chart(figure, f"The steps that lead to this row's {output.words.noun}", "waterfall", column.set)
    with right:
        heading = st.container(horizontal=True, vertical_alignment="center")
        with heading:
            menu("Column", why.names, column, "Splits on {}".format)
        name = column.value
        splits = [each for each in met if each.column == name]
        opened = selected.workspace.explain.opened_split
        if split := next((each for each in splits if (each.tree, each.node) == opened.value), None):
            heading.button("All splits", icon=":material/arrow_back:", on_click=opened.set, args=(None,))
            _one_split(selected, split, output.words)
        elif splits:
            _split_table(selected, splits, output.words, f"splits {hash((row_key(row), name, index, selected.key))}")
        else:
            st.markdown(
                "No split on this row's path tests this column. It counts because it would have decided the answer "
                "had the row gone another way higher up."
            )


def _branch_text(tree: Tree, split: RowSplit) -> str:
    label = "no branch: it stops" if split.child is None else short_label(tree.branch_into(split.child))
    part = tree.column(split.node).name.removesuffix(split.column).removesuffix(" of ")
    return f"{part}: {label}" if part else label


def _split_table(selected: SelectedModel, splits: list[RowSplit], words: OutputWords, key: str) -> None:
    trees, shown, opened = selected.model.trees, splits[:MOST_SPLITS], selected.workspace.explain.opened_split
    nodes = [(each.tree, each.node) for each in shown]
    table = pd.DataFrame(
        {
            "Tree": [each.tree + 1 for each in shown],
            "Node": [each.node for each in shown],
            "The row follows": [_branch_text(trees[each.tree], each) for each in shown],
            "Before": [words.at_node(each.before) for each in shown],
            "After": [words.at_node(each.after, each.n_rows, trees[each.tree].is_weighted) for each in shown],
        }
    )
    pickable_table(
        table if len(trees) > 1 else table.drop(columns="Tree"),
        key,
        lambda index: opened.set(nodes[index]),
        most_rows=8,
        is_excerpt=len(shown) < len(splits),
        hide_index=True,
        alt="The splits on this column along the row's paths",
    )
    count = counted(len(splits), "split") + (f"; the strongest {MOST_SPLITS} are here" if splits[MOST_SPLITS:] else "")
    measure = text.markdown(words.of_node)
    st.caption(
        f"The row meets {count}. Before and After are the {measure} in training. Click a split for its gain table."
    )


def _one_split(selected: SelectedModel, split: RowSplit, words: OutputWords) -> None:
    trees = selected.model.trees
    tree, where = trees[split.tree], f"Tree {split.tree + 1}, node" if len(trees) > 1 else "Node"
    before, after = words.at_node(split.before), words.at_node(split.after, split.n_rows, tree.is_weighted)
    shift = f"takes the {words.of_node} from {before} to {after}"
    branch = quoted(_branch_text(tree, split))
    outcome = "The row stops here" if split.child is None else f"The row's branch, {branch}, {shift}"
    st.caption(text.markdown(f"{where} {split.node}. {outcome}."))
    gain_panel(selected.workspace, tree, split.node, height=200)

"""See the forest: its first trees side by side, and the rows that each one drew."""

import streamlit as st

from engine.models import bootstrap_counts, root_columns
from engine.rendering import View, to_svg
from engine.trees import Tree
from engine.wording import counted, listed

from .. import text
from ..components.charts import chart
from ..components.thumbnails import thumbnails
from ..figures.bootstrap import bootstrap_grid
from ..selected_model import SelectedModel
from .selected_forest import open_tree

N_THUMBNAILS = 8
TOP = View(depth=1, most=5)
MOST_ROOTS = 3
GRID_ROWS, GRID_TREES = 14, 20


def trees_panel(selected: SelectedModel) -> None:
    forest = selected.model
    roots = selected.memo_for_every_rule("roots", lambda: root_columns(forest))
    if len(roots):
        commonest = [
            f"{n:,} with **{text.markdown(text.shortened(name, 30))}**" for name, n in roots.head(MOST_ROOTS).items()
        ]
        if len(roots) > MOST_ROOTS:
            commonest.append(f"{roots.iloc[MOST_ROOTS:].sum():,} with others")
        st.markdown(f"Random draws make the trees start differently: {listed(commonest)}.")
    trees = forest.members[:N_THUMBNAILS]
    pictures = selected.memo_for_every_rule(
        "thumbnails", lambda: [_thumbnail(index, tree) for index, tree in enumerate(trees)]
    )
    if (clicked := thumbnails(pictures, "first-trees")) is not None:
        open_tree(selected, clicked, "explore")


def _thumbnail(index: int, tree: Tree) -> tuple[str, str]:
    return f"Open tree {index + 1}: {counted(tree.n_leaves, 'leaf', 'leaves')}", to_svg(tree, TOP, brief=True)


def bootstrap_panel(selected: SelectedModel) -> None:
    training = selected.workspace.dataset.training
    counts = selected.memo_for_every_rule(
        "bootstrap", lambda: bootstrap_counts(selected.model, training.y, GRID_TREES, GRID_ROWS, training.splitter)
    )
    sentence = (
        "How often each tree drew each training row for its sample (the bootstrap). "
        "An orange **0** is **out of bag**: the tree never saw that row."
    )
    st.markdown(sentence)
    figure = bootstrap_grid(counts, training.numbers[: len(counts)].tolist())
    chart(figure, "How often each tree drew each training row", "bootstrap")
    n_rows, n_trees = counts.shape
    st.caption(
        f"The first {n_rows} of {len(training.y):,} rows, and {n_trees} of {len(selected.model.members):,} trees."
    )

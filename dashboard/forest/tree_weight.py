"""Where one tree's weight comes from: the rows that it was tested on, beside the tree."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from engine.preparation import Role
from engine.rendering import View
from engine.targets import Quantity, Target

from .. import text
from ..components.tables import compact_table
from ..components.tree_viewer import tree_viewer
from ..navigation import PageName
from ..selected_model import SelectedModel
from ..state import Choice
from .results import RuleResults
from .selected_forest import open_tree

MOST_IN_VIEW, MOST_NODES = 12, 15
TITLES = {"actual": "Actual", "answer": "The tree says", "is_right": "Right?", "error": "Off by"}
MEANINGS = {
    Role.VALIDATION: "Validation rows are set aside before any tree grows.",
    Role.OUT_OF_BAG: "A tree's out-of-bag rows are the training rows that it never drew.",
}


def tree_weight_dialog(
    selected: SelectedModel,
    results: RuleResults,
    position: int,
    opened: Choice[int | None],
    origin: str,
    stop: int | None = None,
    answer: str = "",
) -> None:
    """With `stop`, the row's path to that node is drawn, under a sentence on its `answer`."""
    index, scored = opened.value or 0, results.scored
    forest = scored.predictor.model

    def leave_for(page: PageName) -> None:
        opened.set(None)
        open_tree(selected, index, page)

    @st.dialog(f"Tree {index + 1}: {text.markdown(origin)}", width="large", on_dismiss=lambda: opened.set(None))
    def dialog() -> None:
        left, right = st.columns([2, 3])
        with left:
            if scored.training:
                _marked_rows(scored.marked_rows(position, index), forest.target)
            st.caption(MEANINGS[Role(forest.forest.tree_scores.source)])
            if not scored.training:
                st.caption("A model file does not hold those rows.")
        with right:
            if answer:
                st.markdown(text.markdown(answer))
            view = View(most=MOST_NODES) if stop is None else View(path_to=stop, current=stop, depth=0)
            tree_viewer(forest.member(index).tree, view, "weighed", height=380, alt=f"Tree {index + 1}")
            with st.container(horizontal=True):
                # The other pages show only the visitor's forest, and stepping takes the training rows.
                if not results.is_teaching and selected.training and st.button("Step through it"):
                    leave_for("grow")
                if not results.is_teaching and st.button("Explore it"):
                    leave_for("explore")

    dialog()


def _right_or_wrong(rows: pd.DataFrame, _: Target) -> tuple[pd.DataFrame, dict]:
    marks = rows["is_right"].map({True: "✓", False: "✗"})
    return rows.astype({"actual": str, "answer": str}).assign(is_right=marks), TITLES


def _off_by(rows: pd.DataFrame, target: Quantity) -> tuple[pd.DataFrame, dict]:
    digits = f"%,.{min(target.places, 12)}f"
    return rows, {name: st.column_config.NumberColumn(title, format=digits) for name, title in TITLES.items()}


# By the kind of target: the rows as they are shown, and their columns' formats.
MARKS: dict[str, Callable[..., tuple[pd.DataFrame, dict]]] = {"classes": _right_or_wrong, "number": _off_by}


def _marked_rows(rows: pd.DataFrame, target: Target) -> None:
    rows, columns = MARKS[target.kind](rows, target)
    compact_table(
        rows,
        most_rows=MOST_IN_VIEW,
        column_config={"row": "Row", **columns},
        hide_index=True,
        alt="The rows that weigh this tree, with its answer to each",
    )

"""Whether new rows are like those that the model learned from."""

import pandas as pd
import streamlit as st

from engine.scoring import Drift

from .. import text
from ..components.charts import chart
from ..components.widgets import menu
from ..figures.drift import drift_chart
from ..selected_model import SelectedModel

MOST_OFFERED = 200
LONGEST_NAME = 40
MENU_WIDTH = 620
MOST_ROWS = 6


def drift_warning(selected: SelectedModel, drift: Drift, advice: str) -> None:
    """Name the columns that have changed, beside a way to see how. With none, draw nothing."""
    if drift.changed:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            said = text.markdown(" ".join([*drift.warnings, advice]))
            st.warning(f"**Unlike training, so trust the answers less.** {said}", icon=":material/warning:")
            with st.popover("Compare", icon=":material/compare_arrows:", width=140), st.container(width=MENU_WIDTH):
                _comparison(selected, drift)


def _comparison(selected: SelectedModel, drift: Drift) -> None:
    changed = {each.name: each for each in drift.changed[:MOST_OFFERED]}
    rows = {
        text.markdown(text.shortened(name, LONGEST_NAME)): [
            *map(text.markdown, [each.before, each.after]),
            f"{each.shift:.2f}",
        ]
        for name, each in list(changed.items())[:MOST_ROWS]
    }
    st.table(pd.DataFrame.from_dict(rows, orient="index", columns=["Training", "New", "Shift"]), border="horizontal")
    shown = selected.workspace.predict.drift_column.starting_at(next(iter(changed))).among(changed)
    if len(changed) > 1:
        menu("Column to compare", changed, shown)
    figure = drift_chart(changed[shown.value].bins)
    chart(figure, "The column's values in training, beside those of the new rows")
    n_changed = len(drift.changed)
    some = f" The table has {MOST_ROWS} of the {n_changed:,}." if n_changed > MOST_ROWS else ""
    st.caption(f"Those that matter most to the model come first.{some} Shift is the population stability index.")

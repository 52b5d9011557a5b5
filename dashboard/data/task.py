"""The target, its classes and the split of the rows."""

from dataclasses import replace

import streamlit as st

from engine.preparation import MOST_BANDS, class_balance, revised_recipe
from engine.reading import kind_of

from .. import text
from ..figures.balance import MOST_BARS, balance_chart
from ..figures.style import CONFIG
from ..state import Data, Upload, Workspace
from .changes import control, request
from .sources import table_uploader

MOST_PER_CENT = 45


def target_picker(workspace: Workspace) -> None:
    data = workspace.data

    def retarget(target: str) -> Data:
        return replace(data, recipe=revised_recipe(data.recipe, data.table, data.table, target))

    with st.container(horizontal=True):
        st.selectbox(
            "Target",
            list(data.table.frame),
            help="The column to predict.",
            **control(workspace, "target", data.recipe.target, retarget),
        )
        if kind_of(data.table.frame[data.recipe.target]) == "numeric":
            st.selectbox(
                "Cut into bands",
                [0, *range(2, MOST_BANDS + 1)],
                format_func=lambda bands: f"{bands} bands" if bands else "No",
                help="Bands hold about as many rows each. A value on a boundary goes in the lower band.",
                width=140,
                **control(workspace, "bands", data.recipe.bands or 0, lambda n: data.with_recipe(bands=n or None)),
            )


def balance(workspace: Workspace) -> None:
    counts = workspace.memo("data", "balance", lambda: class_balance(workspace.dataset))
    st.plotly_chart(balance_chart(counts), config=CONFIG, alt="Bar chart of the number of rows in each class")
    if len(counts) > MOST_BARS:
        st.caption(f"The {MOST_BARS} largest of {len(counts):,} classes.")


def split(workspace: Workspace) -> None:
    dataset = workspace.dataset
    parts = filter(None, (dataset.training, dataset.validation, dataset.test))
    sizes = " · ".join(f"**{len(rows.y):,}** {rows.name}" for rows in parts)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Rows: {sizes}", width="stretch")
        with st.popover("Split", icon=":material/call_split:"):
            left, right = st.columns(2, gap="medium", width=620)
            with left:
                _shares(workspace)
            with right:
                _seed(workspace)
                _test_file(workspace)


def _shares(workspace: Workspace) -> None:
    data = workspace.data

    def share(label: str, field: str, help: str, disabled: bool = False) -> None:
        per_cent = min(round(100 * getattr(data.recipe, field)), MOST_PER_CENT)
        bound = control(workspace, field, per_cent, lambda new: data.with_recipe(**{field: new / 100}))
        st.slider(label, 0, MOST_PER_CENT, step=5, format="%d%%", help=help, disabled=disabled, **bound)

    share("Validation rows", "validation_share", "Used to weigh the forest's trees and to choose a depth.")
    share("Test rows", "test_share", "Used only to score the models.", disabled=data.test_table is not None)


def _seed(workspace: Workspace) -> None:
    data = workspace.data
    st.number_input(
        "Seed",
        0,
        2**32 - 1,
        help="Another seed deals the rows out differently. Each class is always shared out in proportion.",
        **control(workspace, "split_seed", data.recipe.seed, lambda seed: data.with_recipe(seed=seed)),
    )


def _test_file(workspace: Workspace) -> None:
    data = workspace.data

    def use(upload: Upload) -> Data:
        return replace(data, test_file=upload)

    if data.test_table is None:
        table_uploader(workspace, "Or test on a separate file", use, "Its columns are matched by name, in any order.")
    else:
        st.button(
            f"Stop testing on {text.markdown(text.shortened(data.test_table.name, 30))}",
            icon=":material/close:",
            on_click=request,
            args=(workspace, lambda: replace(data, test_file=None)),
        )

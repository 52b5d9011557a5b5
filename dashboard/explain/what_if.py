"""Changes to a row: those typed over it, and the smallest ones that would give it another class."""

from functools import partial
from typing import Any, NoReturn

import pandas as pd
import streamlit as st

from engine.display import readable
from engine.explaining import WhatIf, find_what_ifs
from engine.models import cells_of
from engine.wording import category_text, counted, listed, quoted

from .. import text
from ..background import in_background
from ..navigation import go_to
from ..panels.answer_line import share_of
from ..panels.reasons import row_key
from ..selected_model import SelectedModel
from ..selected_row import SelectedRow, changes_to
from ..state import Choice, Workspace
from ..state.page_choices import PredictTask

ANY_OTHER = ""
N_ANSWERS = 3
LONGEST = 60


def what_if_panel(selected: SelectedModel, row: pd.DataFrame, predicted: Any) -> None:
    model, choices = selected.model, selected.workspace.explain
    names = model.schema.names
    others = {category_text(each): each for each in model.target.labels.tolist() if each != predicted}
    options = [ANY_OTHER, *others]
    wanted = choices.wanted_class.among(options)
    kept = choices.locked
    locked = Choice(kept.name, lambda: [each for each in kept.value if each in names], lambda new: kept.set(tuple(new)))
    with st.container(horizontal=True):
        if len(others) > 1:
            spelled: dict = {"format_func": lambda name: name or "Any other class", "width": 200}
            st.selectbox("To become", options, **spelled, **wanted.bind())
        st.multiselect(
            "Columns that cannot change", names, placeholder="Lock any that you cannot act on", **locked.bind()
        )

    work = partial(find_what_ifs, selected.predictor, row, others.get(wanted.value), locked.value, N_ANSWERS)
    key = selected.key, row_key(row), wanted.value, tuple(locked.value)
    answers = in_background(selected.workspace, "Looking for changes", work, selected.scope, key, "changes at once")
    if answers is None:
        return
    if not answers:
        remedy = " Unlock a column to widen the search." if locked.value else ""
        st.info(f"None found: no change that was tried is enough.{remedy}", icon=":material/search_off:")
        return
    for number, (answer, slot) in enumerate(zip(answers, st.columns(N_ANSWERS), strict=False)):
        with slot.container(border=True, height="stretch"):
            _card(selected, row, predicted, answer, number)
    st.caption("These describe the model, not causes in the world: making a change may not bring the outcome about.")


def _card(selected: SelectedModel, row: pd.DataFrame, predicted: Any, answer: WhatIf, number: int) -> None:
    model, changed = selected.model, row.copy()
    lines = [f"**{counted(len(answer.changes), 'change')}**"]
    for name, value in answer.changes.items():
        changed[name] = value
        texts = (model.schema.cell_text(name, each) for each in (readable(row[name].iloc[0]), value))
        old, new = (text.markdown(text.shortened(each, LONGEST)) for each in texts)
        lines.append(f"{text.markdown(text.shortened(name, LONGEST))}: {old} → **{new}**")
    st.markdown("  \n".join(lines))

    becomes = model.target.label(answer.answer)
    label = selected.choices.class_of_interest.value if len(model.target) == 2 else becomes
    (before, _), (after, doubt) = (share_of(selected.predictor, each, label) for each in (row, changed))
    old, new, name = (text.markdown(quoted(category_text(each))) for each in (predicted, becomes, label))
    st.space("stretch")
    st.markdown(f"Prediction: {old} → **{new}**  \nShare of {name}: {before} → **{after}**")
    if doubt:
        st.caption(doubt)
    if st.button("Try it", key=f"try {number}", icon=":material/edit:", help="Make this change in Predict's form."):
        cells = cells_of(model, changed)
        selected.choices.typed_row.set(
            selected.choices.typed_row.value | {name: cells[name] for name in answer.changes}
        )
        _show_form(selected.workspace)


def changes_note(selected: SelectedModel, row: SelectedRow) -> None:
    """Say which cells were typed over the row's own, with a way back."""
    changes = changes_to(selected, row)
    if changes or row.number is None:
        with st.container(horizontal=True, vertical_alignment="center"):
            cells = listed(f"{name} = {selected.model.schema.cell_text(name, cell)}" for name, cell in changes.items())
            st.caption(
                text.markdown(f"{row.title}, with {cells} typed in." if changes else f"{row.title}."), width="content"
            )
            if st.button("Edit", icon=":material/edit:", type="tertiary"):
                _show_form(selected.workspace)
            if changes:
                st.button(
                    "Undo", icon=":material/undo:", type="tertiary", on_click=selected.choices.typed_row.set, args=({},)
                )


def _show_form(workspace: Workspace) -> NoReturn:
    """Go to Predict's form for the selected row."""
    workspace.predict.task.set(PredictTask.ONE_ROW)
    go_to("predict")

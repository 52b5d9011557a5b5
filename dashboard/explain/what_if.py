"""What would change it: the smallest changes that give a row another class."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from engine.explaining import WhatIf, find_what_ifs
from engine.rendering import cell_text
from engine.scoring import cells_of, trees_of
from engine.trees import category_text
from engine.wording import counted, quoted

from .. import text
from ..background import in_background
from ..chosen import Chosen
from ..components.answer_line import share_of
from ..components.reasons import row_key
from ..state import Choice
from .typed_cells import show_form

ANY_OTHER = ""
N_ANSWERS = 3
LONGEST = 60


def what_if_panel(chosen: Chosen, row: pd.DataFrame, predicted: Any) -> None:
    model, choices = chosen.model, chosen.workspace.explain
    names = trees_of(model)[0].schema.names
    others = {category_text(each): each for each in model.classes_.tolist() if each != predicted}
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

    work = partial(find_what_ifs, model, row, others.get(wanted.value), locked.value, N_ANSWERS, None)
    key = chosen.stamp, row_key(row), wanted.value, tuple(locked.value)
    answers = in_background(chosen.workspace, "Looking for changes", work, chosen.scope, key, "changes at once")
    if answers is None:
        return
    if not answers:
        remedy = " Unlock a column to widen the search." if locked.value else ""
        st.info(f"None found: no change that was tried is enough.{remedy}", icon=":material/search_off:")
        return
    for number, (answer, slot) in enumerate(zip(answers, st.columns(N_ANSWERS), strict=False)):
        with slot.container(border=True, height="stretch"):
            _card(chosen, row, predicted, answer, number)
    st.caption("These describe the model, not causes in the world: making a change may not bring the outcome about.")


def _card(chosen: Chosen, row: pd.DataFrame, predicted: Any, answer: WhatIf, number: int) -> None:
    model, changed = chosen.model, row.copy()
    lines = [f"**{counted(len(answer.changes), 'change')}**"]
    for name, value in answer.changes.items():
        changed[name] = value
        old, new = (text.markdown(text.shortened(cell_text(each), LONGEST)) for each in (row[name].iloc[0], value))
        lines.append(f"{text.markdown(text.shortened(name, LONGEST))}: {old} → **{new}**")
    st.markdown("  \n".join(lines))

    becomes = model.classes_.tolist()[answer.place]
    label = chosen.class_of_interest.value if len(model.classes_) == 2 else becomes
    (before, _), (after, doubt) = (share_of(model, each, label) for each in (row, changed))
    old, new, name = (text.markdown(quoted(category_text(each))) for each in (predicted, becomes, label))
    st.space("stretch")
    st.markdown(f"Prediction: {old} → **{new}**  \nShare of {name}: {before} → **{after}**")
    if doubt:
        st.caption(doubt)
    if st.button("Try it", key=f"try {number}", icon=":material/edit:", help="Make this change in Predict's form."):
        cells = cells_of(model, changed)
        chosen.typed_row.set(chosen.typed_row.value | {name: cells[name] for name in answer.changes})
        show_form(chosen.workspace)

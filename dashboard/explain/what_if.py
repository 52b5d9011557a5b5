"""Changes to a row: those typed over it, and the smallest ones that would give it another answer."""

from collections.abc import Hashable
from functools import partial
from typing import Any, NoReturn

import pandas as pd
import streamlit as st

from engine.display import readable
from engine.explaining import NO_PROOF, Goal, WhatIf, find_what_ifs, goal_for, holding_back, usual_bound
from engine.models import cells_of
from engine.wording import category_text, counted, listed, quoted

from .. import text
from ..background import in_background
from ..navigation import go_to
from ..panels.answer_line import share_of
from ..panels.reasons import row_key
from ..selected_model import SelectedModel
from ..selected_row import SelectedRow, changes_to
from ..state import Workspace
from ..state.model_choices import TypedCells
from ..state.page_choices import PredictTask
from .levers import lever_picker

ANY_OTHER = ""
N_ANSWERS = 3
LONGEST = 60


def before_trying(selected: SelectedModel) -> TypedCells:
    """Return the typed cells without the card that is being tried, so that the cards stay as they were."""
    typed, tried = selected.choices.typed_row.value, selected.workspace.explain.tried.value
    return tried[0] if tried and tried[1] == typed else typed


def what_if_panel(selected: SelectedModel, row: pd.DataFrame) -> None:
    ask, outcome = _BY_KIND[selected.target.kind]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        goal, wanted = ask(selected, row)
        levers = lever_picker(selected, goal.sign)
    work = partial(find_what_ifs, selected.predictor, row, goal, levers, (), N_ANSWERS)
    key = selected.key, row_key(row), wanted, tuple(levers.items())
    answers = in_background(selected.workspace, "Looking for changes", work, selected.scope, key, "changes at once")
    if answers is None:
        return
    if not answers:
        tied = holding_back(selected.predictor, row, levers)
        remedy = "Add a lever, or let one go either way." + (
            f" These levers are tied to {listed(tied)}." if tied else ""
        )
        st.info(
            f"None found: no change that was tried is enough. {text.markdown(remedy)}", icon=":material/search_off:"
        )
    elif not answers[0].changes:
        st.info("The estimate is there already. Ask for another amount.", icon=":material/check:")
    else:
        for number, (answer, slot) in enumerate(zip(answers, st.columns(N_ANSWERS), strict=False)):
            with slot.container(border=True, height="stretch"):
                changed = _changes(selected, row, answer)
                st.space("stretch")
                outcome(selected, row, changed)
                _try_button(selected, changed, answer, number)
        st.caption(NO_PROOF)


def _ask_class(selected: SelectedModel, row: pd.DataFrame) -> tuple[Goal, Hashable]:
    """Draw the choice of a goal. Return the goal, and a value that stands for it in a key."""
    predictor, [predicted] = selected.predictor, selected.predictor.predict(row).tolist()
    others = {category_text(each): each for each in predictor.classes.labels.tolist() if each != predicted}
    wanted = selected.workspace.explain.wanted_class.among([ANY_OTHER, *others])
    if len(others) > 1:
        spelled: dict = {"format_func": lambda name: name or "Any other class", "width": 200}
        st.selectbox("To become", [ANY_OTHER, *others], **spelled, **wanted.bind())
    return goal_for(predictor.target, predictor.outputs(row), others.get(wanted.value)), wanted.value


def _ask_number(selected: SelectedModel, row: pd.DataFrame) -> tuple[Goal, Hashable]:
    target, outputs, choices = selected.predictor.quantity, selected.predictor.outputs(row), selected.workspace.explain
    bound = choices.wanted_bound.starting_at(usual_bound(target, outputs)[0])
    _, usual, step = usual_bound(target, outputs, bound.value)
    amount, scale = choices.wanted_amount.starting_at(usual), 100 if target.suffix == "%" else 1
    spelled: dict = {"format_func": lambda each: each.replace("_", " "), "width": 170}
    st.selectbox("What would bring it to", ["at_least", "at_most"], **spelled, **bound.bind())
    shown = amount.shown_as(lambda value: float(f"{scale * value:.15g}"), lambda value: value / scale)
    unit = (target.prefix + target.suffix).strip()
    label = text.markdown(f"Amount, in {unit}" if unit else "Amount")
    st.number_input(label, step=scale * step, format="%0.12g", width=170, **shown.bind())
    return goal_for(target, outputs, **{bound.value: amount.value}), (bound.value, amount.value)


def _changes(selected: SelectedModel, row: pd.DataFrame, answer: WhatIf) -> pd.DataFrame:
    """List an answer's changes, and return the changed row."""
    changed, lines = row.copy(), [f"**{counted(len(answer.changes), 'change')}**"]
    for name, value in answer.changes.items():
        changed[name] = value
        texts = (selected.model.schema.cell_text(name, each) for each in (readable(row[name].iloc[0]), value))
        old, new = (text.markdown(text.shortened(each, LONGEST)) for each in texts)
        lines.append(f"{text.markdown(text.shortened(name, LONGEST))}: {old} → **{new}**")
    st.markdown("  \n".join(lines))
    return changed


def _class_outcome(selected: SelectedModel, row: pd.DataFrame, changed: pd.DataFrame) -> None:
    predicted, becomes = (selected.predictor.predict(each).tolist()[0] for each in (row, changed))
    label = selected.choices.class_of_interest.value if len(selected.target) == 2 else becomes
    (before, _), (after, doubt) = (share_of(selected.predictor, each, label) for each in (row, changed))
    old, new, name = (text.markdown(quoted(category_text(each))) for each in (predicted, becomes, label))
    st.markdown(f"Prediction: {old} → **{new}**  \nShare of {name}: {before} → **{after}**")
    if doubt:
        st.caption(doubt)


def _number_outcome(selected: SelectedModel, row: pd.DataFrame, changed: pd.DataFrame) -> None:
    predictor = selected.predictor
    old, new = (text.markdown(predictor.quantity.text(predictor.predict(each).item())) for each in (row, changed))
    st.markdown(f"Estimate: {old} → **{new}**")


_BY_KIND: dict[str, Any] = {"classes": (_ask_class, _class_outcome), "number": (_ask_number, _number_outcome)}


def _try_button(selected: SelectedModel, changed: pd.DataFrame, answer: WhatIf, number: int) -> None:
    if st.button("Try it", key=f"try {number}", icon=":material/edit:", help="Make this change in Predict's form."):
        cells, before = cells_of(selected.model, changed), before_trying(selected)
        after = before | {name: cells[name] for name in answer.changes}
        selected.choices.typed_row.set(after)
        selected.workspace.explain.tried.set((before, after))
        _show_form(selected.workspace)


def changes_note(selected: SelectedModel, row: SelectedRow, typed: TypedCells) -> None:
    """Say which cells were typed over the row's own, with a way back."""
    changes = changes_to(selected, row, typed)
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

"""Levers: the columns that a what-if may change."""

import streamlit as st

from engine.explaining import (
    Direction,
    directions_for,
    suggest_levers,
)

from ..selected_model import SelectedModel

ARROWS = {"up": " ↑", "down": " ↓", "better": "", "any": " ↕"}
LEVERS_HELP = (
    "Only these columns change: ↑ only upwards, ↓ only downwards, ↕ in any way, and a plain name only to a category "
    "that helps on the whole. No answer puts together values that never went together in training. The suggested "
    "levers are the strongest columns, apart from those such as age, sex or tenure."
)


def suggested_levers(selected: SelectedModel, sign: int) -> dict[str, Direction]:
    return selected.memo_for_every_rule(("levers", sign), lambda: suggest_levers(selected.model, sign))


def lever_picker(selected: SelectedModel, sign: int) -> dict[str, Direction]:
    """Draw the choice of levers, and return them. Until some are chosen, they are those suggested for a goal's sign."""
    choices, columns = selected.workspace.explain, selected.model.schema.columns
    options = {
        f"{direction} {column.name}": (column.name, direction)
        for column in columns
        for direction in directions_for(column)
    }
    usual = {name: each for name, each in suggested_levers(selected, sign).items() if name not in choices.locked.value}
    chosen = choices.levers.starting_at(usual).shown_as(
        lambda levers: [key for name, each in levers.items() if (key := f"{each} {name}") in options],
        lambda keys: dict(map(options.__getitem__, keys)),  # a column's later direction replaces its earlier one
    )
    looks: dict = {
        "format_func": lambda key: options[key][0] + ARROWS[options[key][1]],
        "help": LEVERS_HELP,
        "wrap": True,
    }
    st.multiselect("Levers: what may change", options, placeholder="Pick what you can act on", **looks, **chosen.bind())
    if choices.levers.value is not None:
        st.button("Suggest", icon=":material/undo:", type="tertiary", on_click=choices.levers.set, args=(None,))
    return dict(map(options.__getitem__, chosen.value))

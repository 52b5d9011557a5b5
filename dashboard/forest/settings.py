"""The forest's settings: how its trees grow, how they are weighed, and tuning."""

import streamlit as st

from engine.forests import TUNED
from engine.voting import SMOOTHED

from ..components.widgets import number_setting
from ..panels.ballots import CORRECTION
from ..state import Weighting, Workspace
from ..state.page_choices import ForestPanel
from ..state.project import usual_forest_settings
from ..state.settings import Controls, WeightRows
from ..trees.settings import split_controls

DRAWS = {
    1 / 3: "A third of them",
    "sqrt": "Square root of their number",
    "log2": "Log₂ of their number",
    "all": "All of them",
    TUNED: "Tuned",
}
POWERS = {1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0}
WEIGHT_ROWS = {WeightRows.VALIDATION: "Set aside (validation)", WeightRows.OUT_OF_BAG: "Never drawn (out-of-bag)"}
MENU_WIDTH = 680


def settings_menu(workspace: Workspace) -> None:
    with st.popover("Settings", icon=":material/tune:"), st.container(width=MENU_WIDTH):
        left, right = st.columns([9, 11], gap="medium")
        with left:
            _growth(workspace)
        with right:
            _weighing(workspace)
            _category_penalty(workspace)
            st.slider(
                "Experiment: shuffled trees",
                0.0,
                1.0,
                step=0.05,
                format="percent",
                help="How many of the trees learn from shuffled labels, and so know nothing. It spoils the "
                "forest on purpose, to show what weighting is for.",
                **workspace.forest_controls.shuffled_share.bind(),
            )
            with st.container(horizontal=True):
                _tune_button(workspace)
                is_usual = (workspace.forest_settings, workspace.weighting) == (
                    usual_forest_settings(workspace.data),
                    Weighting(),
                )
                looks: dict = {"icon": ":material/undo:", "disabled": is_usual}
                st.button("Reset the forest", on_click=_reset, args=(workspace,), **looks)


def _growth(workspace: Workspace) -> None:
    controls = workspace.forest_controls
    with st.container(horizontal=True, wrap=False):
        number_setting("Trees", controls.n_estimators)
        number_setting("Forest seed", controls.random_state)
    with st.container(horizontal=True, wrap=False):
        number_setting("Greatest depth", controls.max_depth, value=None, placeholder="No limit")
        number_setting("Fewest rows a leaf", controls.min_samples_leaf)
    draw = controls.max_features.shown_as(lambda n: n or "all", lambda n: None if n == "all" else n)
    usual, counts = usual_forest_settings(workspace.data).max_features, range(1, len(workspace.dataset.features))
    draws = list(dict.fromkeys([usual, *list(DRAWS)[1:], *counts, draw.value]))
    st.selectbox("Columns drawn at each node", draws, format_func=lambda n: DRAWS.get(n, str(n)), **draw.bind())
    split_controls(controls, workspace.dataset.kind)
    TOGGLES[workspace.dataset.kind](controls)


def _balance_toggle(controls: Controls) -> None:
    st.toggle(
        "Balance the classes",
        help="Rows of rare classes are drawn more often, so that each class fills an equal part of a tree's sample. "
        "Judge it by balanced accuracy, under All the rules.",
        **controls.is_balanced.bind(),
    )


def _correction_toggle(controls: Controls) -> None:
    st.toggle("Correct the trees' mean", help=CORRECTION, **controls.correction.bind())


TOGGLES = {"classes": _balance_toggle, "number": _correction_toggle}


def _category_penalty(workspace: Workspace) -> None:
    penalty = workspace.forest_controls.category_penalty
    meaning = "A column with many categories can seem to help by luck, so its gain is cut. 0 turns that off."
    number_setting("Charge for many categories", penalty, width=200, step=0.5, format="%g", help=meaning)


def _weighing(workspace: Workspace) -> None:
    rows, power = workspace.weighting_controls.rows, workspace.weighting_controls.power
    has_validation = workspace.dataset.validation is not None
    st.segmented_control(
        "Weigh each tree on the rows",
        list(WeightRows),
        format_func=WEIGHT_ROWS.__getitem__,
        required=True,
        disabled=not has_validation
        or (not workspace.dataset.split.has_fair_bags and rows.value == WeightRows.VALIDATION),
        help="The validation rows, if the data has any, or the training rows that each tree's sample left out. "
        "Never the test rows. No tree is grown again.",
        **rows.shown_as(lambda name: name if has_validation else WeightRows.OUT_OF_BAG, WeightRows).bind(),
    )
    st.select_slider(
        "Power of the weights",
        sorted(POWERS | {power.value}),
        format_func="{:g}".format,
        help="Each weight is raised to this power, which makes the better trees count for still more.",
        **power.bind(),
    )


def _reset(workspace: Workspace) -> None:
    before = workspace.project
    workspace.history.change(forest_settings=usual_forest_settings(workspace.data), weighting=Weighting())
    workspace.history.set_aside("the forest's settings", before)


def _tune_button(workspace: Workspace) -> None:
    is_tuned = workspace.forest_settings.max_features == TUNED
    st.button(
        "Tuned" if is_tuned else "Tune",
        icon=":material/check:" if is_tuned else ":material/auto_fix_high:",
        disabled=is_tuned,
        help="Tries how many columns each split may choose from, and how much to smooth the vote, and keeps the best. "
        "Only training rows are used.",
        on_click=_tune,
        args=(workspace,),
    )


def _tune(workspace: Workspace) -> None:
    workspace.forest_controls.max_features.set(TUNED)
    workspace.own.voting.set(SMOOTHED.name)
    workspace.forest_page.tab.set(ForestPanel.RULES)

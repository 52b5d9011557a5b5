"""The forest's controls: its voting rule, its settings and tuning."""

import streamlit as st
from msgspec import structs

from engine.forests import TUNED
from engine.voting import SMOOTHED, VOTING_RULES

from ..components.widgets import number_setting
from ..state import Choice, ForestSettings, Weighting, Workspace
from ..state.settings import WeightRows
from ..trees.settings import split_options

DRAWS = {"sqrt": "Square root of their number", "log2": "Log₂ of their number", "all": "All of them", TUNED: "Tuned"}
POWERS = {1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0}
MENU_WIDTH = 320


def rule_switch(voting: Choice[str]) -> str:
    """Every rule side by side. Returns the one in use."""
    st.segmented_control(
        "Voting rule",
        list(VOTING_RULES),
        format_func=lambda name: VOTING_RULES[name].title,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **voting.bind(),
    )
    return voting.value


def tree_count(workspace: Workspace) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="xsmall", width="content"):
        st.markdown("Trees", width="content")
        number_setting("Trees", workspace.forest_controls.n_estimators, width=130, label_visibility="collapsed")


def weighting_menu(workspace: Workspace) -> None:
    """The menu is narrow, so that the weighted rules' scores stay in view beside it."""
    with st.popover("Make the weights matter", icon=":material/balance:"), st.container(width=MENU_WIDTH):
        _shortcuts(workspace)
        _weighing(workspace)
        st.slider(
            "Experiment: shuffled trees",
            0.0,
            1.0,
            step=0.05,
            format="percent",
            help="The share of the trees that learn from shuffled labels, and so know nothing. It spoils the forest on "
            "purpose, to show what weighting is for.",
            **workspace.forest_controls.shuffled_share.bind(),
        )


def settings_menu(workspace: Workspace) -> None:
    controls = workspace.forest_controls
    with st.popover("Settings", icon=":material/tune:"), st.container(width=MENU_WIDTH):
        draw = controls.max_features.shown_as(lambda n: n or "all", lambda n: None if n == "all" else n)
        st.selectbox(
            "Columns drawn at each node",
            list(dict.fromkeys([*DRAWS, *range(1, len(workspace.dataset.features)), draw.value])),
            format_func=lambda option: DRAWS.get(str(option), str(option)),
            **draw.bind(),
        )
        for label, choice, names in split_options(controls):
            st.segmented_control(label, list(names), format_func=names.__getitem__, required=True, **choice.bind())
        with st.container(horizontal=True):
            number_setting("Greatest depth", controls.max_depth, value=None, placeholder="No limit")
            number_setting("Fewest rows a leaf", controls.min_samples_leaf)
        st.toggle(
            "Balance the classes",
            help="Rows of rare classes are drawn more often, so that each class fills an equal part of a tree's "
            "sample. Judge it by balanced accuracy, which is in each rule's tooltip.",
            **controls.is_balanced.bind(),
        )
        number_setting("Forest seed", controls.random_state)


def reset_button(workspace: Workspace) -> None:
    """Drawn only once something has been changed."""
    if (workspace.forest_settings, workspace.weighting) != (ForestSettings(), Weighting()):
        st.button("Reset the forest", icon=":material/undo:", type="tertiary", on_click=_reset, args=(workspace,))


def _shortcuts(workspace: Workspace) -> None:
    """One click to settings under which the rules disagree."""
    forest, weighting = workspace.forest_controls.settings, workspace.weighting_controls.settings
    changes = {
        "Ten shallow trees": (forest, structs.replace(forest.value, n_estimators=10, max_depth=3)),
        "Weights to the power 16": (weighting, structs.replace(weighting.value, power=16.0)),
        "Experiment: 80% shuffled": (forest, structs.replace(forest.value, shuffled_share=0.8)),
    }
    with st.container(gap="xsmall"):
        for label, (settings, value) in changes.items():
            st.button(label, disabled=settings.value == value, width="stretch", on_click=settings.set, args=(value,))


def _weighing(workspace: Workspace) -> None:
    rows, power = workspace.weighting_controls.rows, workspace.weighting_controls.power
    has_validation = workspace.dataset.validation is not None
    st.segmented_control(
        "Weigh the trees on",
        list(WeightRows),
        format_func=str.capitalize,
        required=True,
        disabled=not has_validation,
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
    workspace.history.change(forest_settings=ForestSettings(), weighting=Weighting())
    workspace.history.set_aside("the forest's settings", before)


def tune_button(workspace: Workspace) -> None:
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

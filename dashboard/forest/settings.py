"""The forest's controls."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from engine.errors import MAX_SEED, MAX_TREES
from engine.forests import TUNED

from ..state import Choice, ForestSettings, Weighting, Workspace
from ..trees.settings import SPLIT_OPTIONS

DRAWS = {"sqrt": "Square root of their number", "log2": "Log₂ of their number", "all": "All of them", TUNED: "Tuned"}
POWERS = {1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0}


def forest_settings(workspace: Workspace) -> None:
    _growing(workspace)
    _weighing(workspace)
    st.slider(
        "Experiment: shuffled trees",
        0.0,
        1.0,
        step=0.05,
        format="percent",
        help="The share of the trees that learn from shuffled labels, and so know nothing. It spoils the forest on "
        "purpose, to show what weighting is for.",
        **workspace.setting("forest_settings", "shuffled_share").bind(),
    )
    if (workspace.forest_settings, workspace.weighting) != (ForestSettings(), Weighting()):
        st.button("Reset the forest", icon=":material/undo:", type="tertiary", on_click=_reset, args=(workspace,))


def shortcuts(workspace: Workspace) -> None:
    """One click to settings under which the rules part ways."""
    settings = workspace.forest_settings
    changes = {
        "Ten shallow trees": ("forest_settings", replace(settings, n_estimators=10, max_depth=3)),
        "Weights to the power 16": ("weighting", replace(workspace.weighting, power=16.0)),
        "Experiment: 80% shuffled": ("forest_settings", replace(settings, shuffled_share=0.8)),
    }
    with st.container(gap="xsmall"):
        st.markdown("**Make the weights matter**")
        for label, (name, value) in changes.items():
            is_set = getattr(workspace, name) == value
            st.button(label, disabled=is_set, width="stretch", on_click=setattr, args=(workspace, name, value))


def _growing(workspace: Workspace) -> None:
    def setting(field: str) -> Choice:
        return workspace.setting("forest_settings", field)

    left, right = st.columns(2)
    left.number_input("Trees", 1, MAX_TREES, **setting("n_estimators").bind())
    right.number_input("Greatest depth", 1, 10_000, None, placeholder="No limit", **setting("max_depth").bind())
    st.toggle(
        "Balance the classes",
        help="Rows of rare classes are drawn more often, so that each class fills an equal part of a tree's sample. "
        "Judge it by balanced accuracy, which is in each rule's tooltip.",
        **_shown_as(setting("class_weight"), bool, lambda on: "balanced" if on else None).bind(),
    )
    with st.expander("More settings"):
        draw = _shown_as(setting("max_features"), lambda n: n or "all", lambda n: None if n == "all" else n)
        st.selectbox(
            "Columns drawn at each node",
            list(dict.fromkeys([*DRAWS, *range(1, len(workspace.dataset.features)), draw.value])),
            format_func=lambda option: DRAWS.get(str(option), str(option)),
            **draw.bind(),
        )
        for label, field, names in SPLIT_OPTIONS:
            st.selectbox(label, list(names), format_func=names.__getitem__, **setting(field).bind())
        st.number_input("Fewest rows a leaf", 1, 1_000_000, **setting("min_samples_leaf").bind())
        st.number_input("Forest seed", 0, MAX_SEED, **setting("random_state").bind())


def _weighing(workspace: Workspace) -> None:
    rows, power = (workspace.setting("weighting", field) for field in ("rows", "power"))
    has_validation = workspace.dataset.validation is not None
    st.segmented_control(
        "Weigh the trees on",
        ["validation", "out-of-bag"],
        format_func=str.capitalize,
        required=True,
        disabled=not has_validation,
        help="The validation rows, if the data has any, or the training rows that each tree's sample left out. "
        "Never the test rows. No tree is grown again.",
        **_shown_as(rows, lambda name: name if has_validation else "out-of-bag", str).bind(),
    )
    st.select_slider(
        "Power of the weights",
        sorted(POWERS | {power.value}),
        format_func="{:g}".format,
        help="Each weight is raised to this power, which makes the better trees count for still more.",
        **power.bind(),
    )


def _shown_as(choice: Choice, shown: Callable[[Any], Any], meant: Callable[[Any], Any]) -> Choice:
    """A setting whose widget holds it in another form."""
    return Choice(choice.name, lambda: shown(choice.value), lambda value: choice.set(meant(value)))


def _reset(workspace: Workspace) -> None:
    workspace.forest_settings, workspace.weighting = ForestSettings(), Weighting()

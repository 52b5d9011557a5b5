"""The controls that choose the model, and what it answers: its voting rule, and its class of interest or its ranges."""

import streamlit as st

from engine.wording import per_cent

from ..components.uploader import uploader
from ..components.widgets import class_picker, menu, switch
from ..selected_model import SelectedModel, is_forest
from ..state import ModelKind, Scope, Workspace
from ..state.model_controls import COVERAGES, ModelControls

KINDS = {ModelKind.TREE: "Tree", ModelKind.FOREST: "Forest", ModelKind.OPENED: "Opened model"}


def model_switch(workspace: Workspace) -> None:
    """The controls for the kind of model and, for a forest, its rule."""
    kind = workspace.model_kind
    switch("Model", workspace.model_kinds, kind, KINDS.__getitem__)
    if is_forest(workspace, kind.value):
        rule_menu(workspace.controls_of(kind.value))


def rule_menu(choices: ModelControls) -> None:
    menu("Voting rule", choices.rules, choices.voting, lambda name: f"{choices.rules[name].title} voting", width=178)


def class_menu(selected: SelectedModel) -> None:
    class_picker(selected.choices.class_of_interest, selected.predictor.classes.labels.tolist())


def coverage_menu(selected: SelectedModel) -> None:
    """The control for a number's ranges. A single tree has none."""
    if selected.model.is_forest:
        coverage, tip = selected.choices.coverage, "How often a row's range should hold its actual value."
        shares = sorted({*COVERAGES, coverage.value})
        menu("Range", shares, coverage, lambda each: f"{per_cent(each)} range", help=tip, width=132)


# By the kind of target: the control that says what a row's answer is about.
OUTPUT_MENUS = {"classes": class_menu, "number": coverage_menu}


def model_opener(workspace: Workspace) -> None:
    # A new key closes the popover once a model has been opened.
    with st.popover("Open a model", icon=":material/folder_open:", key=workspace.widget_key("opener", Scope.OPENED)):
        uploader("A model file", workspace.open_model, width=340)

"""The target: which column, whether as a number or as classes, and how its values are spread."""

from dataclasses import replace
from enum import StrEnum
from functools import partial

import streamlit as st

from engine.pitfalls import Checked
from engine.preparation import (
    MOST_BANDS,
    USUAL_BANDS,
    Histogram,
    Recipe,
    class_balance,
    could_be_classes,
    edges_text,
    revised_recipe,
    typed_edges,
)
from engine.reading import kind_of
from engine.wording import counted

from .. import text
from ..components.charts import chart
from ..figures.balance import MOST_BARS, balance_chart
from ..figures.histogram import histogram_chart
from ..state import Data, Scope, Workspace
from .changes import control


class Form(StrEnum):
    """How a numeric column is predicted."""

    NUMBER = "As a number"
    BANDS = "In bands"
    CLASSES = "As categories"


def target_picker(workspace: Workspace) -> None:
    table, recipe = workspace.data.table, workspace.data.recipe
    earlier = [each.recipe for each in workspace.project.earlier_targets]
    bound = control(workspace, "target", recipe.target, partial(_retargeted, earlier))
    st.selectbox("Target", list(table.frame), help="The column to predict.", **bound)
    column, form = table.frame[recipe.target], _form_of(recipe)
    if kind_of(column) != "numeric" or (form == Form.CLASSES and len(workspace.dataset.classes) <= 2):
        return
    has_few = form == Form.CLASSES or workspace.memo(Scope.DATA, "has few values", partial(could_be_classes, column))
    forms = [each for each in Form if has_few or each != Form.CLASSES]
    bound = control(workspace, "target form", form, partial(_in_form, earlier))
    st.segmented_control("Predict it", forms, required=True, label_visibility="collapsed", **bound)
    if recipe.bands:
        _band_controls(workspace)


def _band_controls(workspace: Workspace) -> None:
    table, recipe = workspace.data.table, workspace.data.recipe
    with st.container(horizontal=True):
        st.selectbox(
            "Bands",
            range(2, MOST_BANDS + 1),
            help="Bands hold about as many rows each. A value on an edge goes in the lower band.",
            width=100,
            **control(workspace, "bands", recipe.bands, lambda data, n: data.with_recipe(bands=n, edges=None)),
        )
        st.text_input(
            "Or at edges",
            placeholder="e.g. 10; 25",
            help="Your own edges between the bands, with semicolons or spaces between them.",
            **control(workspace, "edges", edges_text(recipe.edges or (), table), _cut_at),
        )


def _form_of(recipe: Recipe) -> Form:
    return Form.BANDS if recipe.bands else Form.NUMBER if recipe.regression else Form.CLASSES


def _in_form(earlier: list[Recipe], data: Data, form: Form) -> Data:
    """Bands come back as they were last cut."""
    if form != Form.BANDS:
        return data.with_recipe(bands=None, edges=None, regression=form == Form.NUMBER)
    last = next((each for each in earlier if each.target == data.recipe.target and each.bands), None)
    return replace(data, recipe=data.recipe.predicting_like(last)) if last else data.with_recipe(bands=USUAL_BANDS)


def _retargeted(earlier: list[Recipe], data: Data, target: str) -> Data:
    """An earlier target comes back in its form, and with any split by the column that has been the target since."""
    _, recipe = Checked(data.table, data.recipe, data.findings).undone()  # or a check's change would pass for a choice
    recipe = revised_recipe(recipe, data.table, data.table, target)
    if last := next((each for each in earlier if each.target == target), None):
        if kind_of(data.table.frame[target]) == "numeric":
            recipe = recipe.predicting_like(last)
        if last.split.column == data.recipe.target:
            recipe = replace(recipe, split=last.split, learns_groups=last.learns_groups)
    return replace(data, recipe=recipe)


def _cut_at(data: Data, typed: str) -> Data:
    return data.with_recipe(edges=typed_edges(typed, data.table, data.recipe.target))


def _balance(workspace: Workspace) -> None:
    dataset = workspace.dataset
    counts = workspace.memo(Scope.DATA, "balance", lambda: class_balance(dataset.parts, dataset.classes))
    chart(balance_chart(counts), "Bar chart of the number of rows in each class")
    if len(counts) > MOST_BARS:
        st.caption(f"The {MOST_BARS} largest of {len(counts):,} classes.")


def _histogram(workspace: Workspace) -> None:
    histogram = workspace.memo(Scope.DATA, "histogram", lambda: Histogram.of(workspace.dataset))
    chart(histogram_chart(histogram), "Histogram of the target's values")
    quantity = histogram.quantity
    low, high, mean, median = map(quantity.text, (quantity.low, quantity.high, quantity.mean, histogram.median))
    far = f" Too far out to draw: {counted(histogram.n_outside, 'row')}." if histogram.n_outside else ""
    st.caption(text.markdown(f"From {low} to {high}. Mean {mean}, median {median}.{far}"))


CHARTS = {"classes": _balance, "number": _histogram}


def target_chart(workspace: Workspace) -> None:
    CHARTS[workspace.dataset.kind](workspace)

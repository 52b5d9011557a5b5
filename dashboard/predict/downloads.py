"""Files to take away."""

from collections.abc import Callable
from functools import partial
from io import BytesIO

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.dialects import DIALECTS
from engine.evaluation import fair_score, saved_policy
from engine.models import FittedModel, Predictor
from engine.preparation import Rows
from engine.rendering import (
    description,
    rules,
    to_onnx,
    to_sql,
    whole_dot,
    why_no_onnx,
    why_no_sql,
)
from engine.scoring import to_csv
from engine.storage import write_model

from .. import text
from ..background import grown_forest
from ..components.widgets import download, menu
from ..model_in_use import model_to_save
from ..saved_files import MODEL_ENDING
from ..selected_model import SelectedModel
from ..selected_row import table_of
from ..state.page_choices import RowOrigin
from .report import report_button
from .snippet import loading_snippet, training_snippet

SNIPPET_LINES_WITHOUT_SCROLLING = 40
BINARY = "application/octet-stream"


def download_buttons(selected: SelectedModel) -> None:
    predictor, model = selected.predictor, selected.model
    st.caption(text.markdown(description(predictor)))
    report = st.container()
    about = "For the command line, Python, or this page."
    scored = (selected.scored.predictor, selected.data.dataset.parts) if selected.data else None
    content = partial(_model_file, model_to_save(selected), scored)
    _download("Model", about, content, selected.file_name(MODEL_ENDING), BINARY)
    if reason := selected.memo("why no ONNX", lambda: why_no_onnx(predictor)):
        st.caption(reason)
    else:
        about = "The same answers without Python, from onnxruntime."
        _download("ONNX", about, lambda: to_onnx(predictor), selected.file_name(".onnx"), BINARY)
    if not model.is_forest:
        _tree_downloads(selected)
    if selected.training:
        grown_forest(selected.workspace)  # for the report; its progress is drawn below the buttons
    with report:
        report_button(selected, "primary")
    if model.is_forest:
        st.caption("Rules, SQL and a picture describe one tree, so they come with the single tree.")


def _tree_downloads(selected: SelectedModel) -> None:
    predictor, tree, name = selected.predictor, selected.model.tree, selected.file_name
    about = "A row a leaf, as CSV."
    _download("Rules", about, lambda: to_csv(rules(tree, predictor.target)), name("-rules.csv"), "text/csv")
    if clash := why_no_sql(tree):
        st.caption(text.markdown(f"There is no SQL for this tree. {clash}"))
    else:
        dialect = selected.workspace.predict.dialect
        content = partial(to_sql, predictor, dialect.value)
        with _download("SQL", "Made for", content, name(".sql"), "application/sql"):
            menu("Database", DIALECTS, dialect, lambda each: DIALECTS[each].title, width=170)
    about = "The whole tree as Graphviz DOT. For SVG or PNG, use Save on any tree."
    _download("Picture", about, lambda: whole_dot(predictor), name(".dot"), "text/vnd.graphviz")


def python_snippet(selected: SelectedModel) -> None:
    file = selected.workspace.predict.file_to_score.value if table_of(selected, RowOrigin.TO_SCORE) else None
    if selected.training is None:
        reason = "A model file has no training rows, so it is loaded, not grown."
        code = loading_snippet(selected.source_name, reason, selected.model, file)
    elif selected.held_out:
        reason = "This model keeps what the held-out one chose, so download it and load it."
        code = loading_snippet(selected.file_name(MODEL_ENDING), reason, selected.model, file)
    elif selected.model.tree.growth.overrides:
        reason = "Splits made by hand cannot be grown in Python, so download the model and load it."
        code = loading_snippet(selected.file_name(MODEL_ENDING), reason, selected.model, file)
    else:
        code = selected.memo(("snippet", file), lambda: training_snippet(selected.workspace.data, selected.model, file))
    st.markdown("**The same model in Python**")
    st.code(code, height="content" if code.count("\n") <= SNIPPET_LINES_WITHOUT_SCROLLING else 500)


def _download(label: str, about: str, content: Callable[[], str | bytes], name: str, mime: str) -> DeltaGenerator:
    """Draw a button and what it is for. Return their row."""
    row = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    with row:
        download(label, content, name, mime, width=120)
        st.caption(about)
    return row


def _model_file(to_save: Callable[[], FittedModel], scored: tuple[Predictor, list[Rows]] | None) -> bytes:
    """`scored` is the model whose score the file is to quote, with its rows."""
    model = to_save()
    if scored and (len(scored[1]) > 1 or not model.tree.growth.overrides):  # edits cannot be cross-validated
        model = model.with_provenance(score=fair_score(*scored, saved_policy(model)).line)
    file = BytesIO()
    write_model(model, file)
    return file.getvalue()

"""A matrix of counts that are typed in."""

import streamlit as st

from engine.metrics import ConfusionMatrix, Typo, retyped
from engine.rendering import WORDS

from .. import text
from ..components.counts_grid import MOST_CLASSES, Entries, counts_grid
from ..frame import set_context_line
from ..state import Scope, Workspace
from ..state.page_choices import DOG_BREEDS, TypedCounts
from .source import MatrixSource

MOST_TYPOS_LISTED = 4


def typed_source(workspace: Workspace) -> MatrixSource:
    typed = workspace.matrix.typed_counts.value
    is_example = typed == DOG_BREEDS
    source = "three dog breeds, after Banso D. Wisdom (2019)" if is_example else "your own counts"
    set_context_line(f"Worked example: **{source}** · No model")
    title = "Three dog breeds" if is_example else "Your counts"
    matrix, positive = ConfusionMatrix.from_counts(typed.counts, typed.classes), int(len(typed.classes) == 2)
    return MatrixSource(workspace=workspace, title=title, words=WORDS["classes"], matrix=matrix, positive=positive)


def counts_editor(workspace: Workspace) -> None:
    """An entry that cannot be used stays in its box and is explained, while the matrix keeps its last good value."""
    choices = workspace.matrix
    typed = choices.typed_counts.value
    entries = choices.typed_entries.value or _entries_of(typed)
    typos = _retyped(typed, entries)[1]

    def take(new: Entries) -> None:
        if len(new) != len(choices.typed_counts.value.classes):
            _resize(workspace, len(new))
            names = choices.typed_counts.value.classes
            new = [[row[0] or name, *row[1:]] for row, name in zip(new, names, strict=True)]
        choices.typed_entries.set(new)
        choices.typed_counts.set(_retyped(choices.typed_counts.value, new)[0])

    # The grid keeps what it holds until its key changes, as it must when another project brings other counts.
    counts_grid(entries, typos, workspace.widget_key(f"counts-{choices.typed_resets.value}", Scope.NONE), take)
    with st.container(horizontal=True):
        n_classes = len(typed.classes)
        st.button("Add a class", on_click=_resize, args=(workspace, n_classes + 1), disabled=n_classes >= MOST_CLASSES)
        st.button("Remove the last", on_click=_resize, args=(workspace, n_classes - 1), disabled=n_classes <= 2)
        st.button("Dog breeds", on_click=_start_from, args=(workspace, DOG_BREEDS), disabled=typed == DOG_BREEDS)
        if replaced := choices.replaced_counts.value:
            st.button("Undo", icon=":material/undo:", on_click=_start_from, args=(workspace, replaced))
    if typos:
        lines = [text.markdown(f"{_position_of(typo)}: {typo.message}") for typo in typos[:MOST_TYPOS_LISTED]]
        st.error("  \n".join([*lines, "Meanwhile, the matrix keeps what was there before."]))


def _position_of(typo: Typo) -> str:
    return f"Row {typo.row + 1}" if typo.column is None else f"Row {typo.row + 1}, column {typo.column + 1}"


def _entries_of(typed: TypedCounts) -> Entries:
    return [[name, *map(str, counts)] for name, counts in zip(typed.classes, typed.counts, strict=True)]


def _retyped(typed: TypedCounts, entries: Entries) -> tuple[TypedCounts, list[Typo]]:
    before = ConfusionMatrix.from_counts(typed.counts, typed.classes)
    matrix, typos = retyped(before, [row[0] for row in entries], [row[1:] for row in entries])
    return TypedCounts(tuple(matrix.counts.index), tuple(map(tuple, matrix.counts.to_numpy().tolist()))), typos


def _resize(workspace: Workspace, size: int) -> None:
    typed, zeros = workspace.matrix.typed_counts.value, (0,) * size
    unused = (name for number in range(len(typed.classes) + 1, 99) if (name := f"Class {number}") not in typed.classes)
    counts = tuple((*row, *zeros)[:size] for row in (*typed.counts, *(zeros,) * size))
    _start_from(workspace, TypedCounts((*typed.classes, *unused)[:size], counts[:size]))


def _start_from(workspace: Workspace, typed: TypedCounts) -> None:
    choices = workspace.matrix
    choices.replaced_counts.set(choices.typed_counts.value)
    choices.typed_counts.set(typed)
    choices.typed_entries.set(None)
    choices.typed_resets.set(choices.typed_resets.value + 1)

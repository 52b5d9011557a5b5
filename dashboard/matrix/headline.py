"""What the page says above its picture: the score beside the baseline, and what it was measured on."""

import numpy as np
import streamlit as st

from engine.metrics import Baseline, Costs, baseline_of, saving
from engine.rendering import cutoff_text, flagging_sentence, saving_sentence, score_sentences

from .. import text
from ..panels.ranking_note import ranking_note
from .source import MatrixSource, Source


def headline(source: MatrixSource) -> None:
    """The accuracy beside the commonest class's, the cut-off that shaped it, and any reason to doubt it."""
    matrix, scored, selected, rows = source.matrix, source.scored, source.selected, source.rows
    if np.isnan(matrix.accuracy):
        return
    if fair_headline(source, f"**{matrix.accuracy:.1%} right**{_cutoff_clause(source)}"):
        return
    baseline = baseline_of(matrix)
    with st.container(gap="xxsmall"):
        ranks = selected and rows and selected.only_ranks(rows)
        if selected and rows and ranks and not source.part:
            ranking_note(selected, rows)
        st.markdown(f"{source.subject}: **{matrix.accuracy:.1%} right**{_cutoff_clause(source)}")
        if source.part:
            st.caption(text.markdown(flagging_sentence(matrix, source.positive, source.words)))
        elif scored and isinstance(costs := scored.kept.value, Costs) and scored.target.cutoff_option:
            st.caption(saving_sentence(saving(matrix, source.positive, costs)))
        elif scored and scored.target.cutoff_option and not baseline.is_beaten_by(matrix.accuracy):
            # Such a cut-off gives up accuracy on purpose, so the baseline is no warning.
            flagging = flagging_sentence(matrix, source.positive, source.words)
            st.caption(text.markdown(f"{flagging} {baseline.statement}"))
        elif ranks:
            st.caption(text.markdown(baseline.sentence(matrix.accuracy)))
        else:
            baseline_note(matrix.accuracy, baseline)
        source_notes(source)


def fair_headline(source: Source, own_score: str) -> bool:
    """A lesson shows the rows that its model learned from, to be checked by hand. If so, lead with a fair score."""
    selected, rows = source.selected, source.rows
    if not (selected and rows and rows is selected.training is selected.rows) or selected.is_for_analysis:
        return False
    if source.part or selected.model.tree.growth.overrides:  # edits cannot be cross-validated
        return False
    score = selected.score_on(selected.fair_rows or rows)
    with st.container(gap="xxsmall"):
        st.markdown(text.markdown(score_sentences(score, f"The {selected.kind}", selected.words)[0]))
        st.caption(f"Below are the rows that it learned from. {source.subject}: {own_score}")
    return True


def baseline_note(accuracy: float, baseline: Baseline) -> None:
    """Show the score of always answering the commonest class: as a caption, or a warning if it is not beaten."""
    sentence = text.markdown(baseline.sentence(accuracy))
    if baseline.is_beaten_by(accuracy):
        st.caption(sentence)
    else:
        st.warning(sentence, icon=":material/warning:")


def source_notes(source: Source) -> None:
    for note in source.notes:
        st.caption(f":orange[:material/info:] {text.markdown(note)}")


def _cutoff_clause(source: MatrixSource) -> str:
    """The end of a Markdown sentence about a source's answers: its cut-off, if it has one, and the full stop."""
    if source.scored and source.scored.capacity:
        return f", flagging **the first {source.scored.n_flagged:,}**."
    cutoff = cutoff_text(source.scored.target) if source.scored else ""
    return f", answering **{text.markdown(cutoff)}**." if cutoff else "."

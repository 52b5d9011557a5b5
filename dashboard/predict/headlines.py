"""What differs above a ranked list by the kind of target: the control that orders it, and its headline."""

from collections.abc import Callable
from typing import NamedTuple, NoReturn

import streamlit as st

from engine.metrics import Capacity
from engine.rendering import error_sentence, found_sentence, policy_text, score_sentences, tie_note, why_no_ranges
from engine.scoring import Batch, RankBy, Ranking
from engine.wording import per_cent

from .. import text
from ..batches import rank_choice
from ..components.widgets import menu
from ..model_in_use import listed_filling
from ..navigation import go_to
from ..panels.model_menus import class_menu
from ..selected_model import CUTOFF_FLATTERY, SelectedModel
from ..state.page_choices import MatrixChoices, MatrixOf, MatrixTab, RankedRows
from .row_sources import others_phrase

NOTES_IN_VIEW = ("odd_rows", "doubt")  # rows that were dropped or are suspect, and guesses
ORDERS = {
    RankBy.HIGHEST: "Highest estimate first",
    RankBy.LOWEST: "Lowest estimate first",
    RankBy.ABOVE: "Actual most above estimate",
    RankBy.BELOW: "Actual most below estimate",
}


class ListHead(NamedTuple):
    controls: Callable[[SelectedModel, Batch], None]
    headline: Callable[[SelectedModel, Batch, Ranking, RankedRows], None]
    amounts: tuple[str, ...] = ()  # the list's texts that are aligned as numbers


def _class_controls(selected: SelectedModel, _: Batch) -> None:
    class_menu(selected)


def _number_controls(selected: SelectedModel, batch: Batch) -> None:
    menu("Order", batch.orders, rank_choice(selected, batch), ORDERS.__getitem__, width=235)


def _class_headline(selected: SelectedModel, batch: Batch, ranking: Ranking, source: RankedRows) -> None:
    target, positive, part = selected.predictor.classes, selected.model.positive, _part(selected, source)
    label, rows = target.label(positive), selected.words.count(batch.n_rows, part)
    filling, headline = (
        listed_filling(selected),
        f"{ranking.n_flagged:,} of {rows} flagged as {selected.words.called(label)}",
    )
    if filling and filling.n_tied == batch.n_rows:
        headline = f"This {selected.model.kind} cannot tell the {rows} apart"
    st.subheader(text.markdown(headline), anchor=False)
    if source == RankedRows.OTHERS:
        said = [f"These are all the {selected.words.rows} that are {others_phrase(selected)}."]
    elif not (said := _opening(selected, batch, part)) or not part:
        said.append(found_sentence(batch, selected.words))
    policy = selected.policy
    if isinstance(policy, Capacity) and not part:  # only test rows stand for another list
        policy = Capacity(policy.n_actions)
    if filling and filling.n_tied:
        said.append(f"You can act on {filling.most_flagged:,}. {tie_note(filling)}")
    elif target.cutoff_option:
        said.append(f"The model answers {policy_text(target, policy)}.")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(text.markdown(" ".join([*said, _caveat(selected, batch, source)])), width="content")
        label = "Change the cut-off" if target.cutoff_option else "Set a cut-off"
        if st.button(label, type="tertiary", icon=":material/tune:", help="To flag more rows, or fewer."):
            _go_to_cutoff(selected.workspace.matrix)


def _number_headline(selected: SelectedModel, batch: Batch, ranking: Ranking, source: RankedRows) -> None:
    target, part = selected.predictor.quantity, _part(selected, source)
    rows, mean = selected.words.count(batch.n_rows, part), target.text(ranking.answers.mean())
    st.subheader(text.markdown(f"{rows}, estimated at {mean} on average"), anchor=False)
    said = _opening(selected, batch, part)
    if (residuals := batch.residuals) and not (part and said):
        said.append(error_sentence(residuals, target))
    if not selected.predictor.has_ranges:
        said.append(why_no_ranges(batch.predictor))
    elif residuals:
        said.append(f"The {per_cent(target.coverage)} ranges hold {residuals.coverage:.0%} of the actual values.")
    st.caption(text.markdown(" ".join([*said, batch.outside_note, _caveat(selected, batch, source)])))


def _part(selected: SelectedModel, source: RankedRows) -> str:
    return selected.rows.name if source == RankedRows.SCORED and selected.rows else ""


def _opening(selected: SelectedModel, batch: Batch, part: str) -> list[str]:
    """Where the rows come from or, if the model learned from them, a fair score. Nothing for held-out rows."""
    if not part:
        return [f"From {batch.table.name}.", *(note for note in batch.notes if note.kind in NOTES_IN_VIEW)][:3]
    is_learned = selected.rows is selected.training and not batch.voters
    if is_learned and (fair_rows := selected.fair_rows):
        is_edited = selected.model.tree.growth.overrides
        subject = "Without your edits, the tree" if is_edited else f"The {selected.model.kind}"
        return score_sentences(selected.score_on(fair_rows), subject, selected.words)[:1]
    return []


def _caveat(selected: SelectedModel, batch: Batch, source: RankedRows) -> str:
    part = _part(selected, source)
    if batch.voters or source == RankedRows.OTHERS:
        return batch.learned_note
    if part and selected.rows is selected.training:
        return "Below are the rows that it learned from."
    return CUTOFF_FLATTERY if selected.chose_cutoff_on(part) else ""


def _go_to_cutoff(matrix: MatrixChoices) -> NoReturn:
    """The worked example, a comparison or an open cell would each stand in place of the tab."""
    matrix.source.set(MatrixOf.MODEL)
    matrix.versus.set(matrix.versus.default)
    matrix.trail.set(matrix.trail.default)
    matrix.tab.set(MatrixTab.CUTOFF)
    go_to("matrix")


LIST_HEADS = {
    "classes": ListHead(_class_controls, _class_headline),
    "number": ListHead(_number_controls, _number_headline, ("prediction", "range", "leaf", "actual", "difference")),
}

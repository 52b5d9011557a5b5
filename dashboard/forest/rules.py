"""Every voting rule in a table, with the verdict, and what tuning tried."""

import math
from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from engine.evaluation import ByAccuracy, ByCost, ByError, Judge, changes_text, compare_rules
from engine.models import FittedModel
from engine.rendering import ratio_text
from engine.wording import counted, listed, per_cent

from .. import text
from ..selected_model import SelectedModel
from .results import RuleResults
from .scoreboard import likely_range

LIKELY = "Likely on new rows (95% interval)"
OUT_OF_BAG_CHECKS = {
    "classes": "a majority vote of the trees that never drew it: **{:.1%}** were right (out-of-bag accuracy)",
    "number": "the smoothed trees that never drew it: they account for **{:.1%}** of the variance (out-of-bag R²)",
}
TUNING_ERRORS = {
    "classes": "The error is the Brier score: how far the predicted shares lie from the truth, squared. The lowest "
    "error wins, unless it is right less often than the first.",
    "number": "The error is the RMSE before the correction, and the lowest wins.",
}


def rules_panel(selected: SelectedModel, results: RuleResults) -> None:
    in_use, judge, rules = selected.choices.voting.value, results.judge, selected.target.rules
    lines = {}
    for name, rule in rules.items():
        cells = {title: text.markdown(cell) for title, cell in COLUMNS[type(judge)](results, name).items()}
        cells[next(iter(cells))] = f"**{next(iter(cells.values()))}**"
        if selected.policy:
            cells["Its own cut-off"] = per_cent(judge.cutoffs[name])
        cells[f"Against {judge.plainest} voting"] = "" if name == judge.plainest else _changes(results, name)
        lines[f"**{rule.title}**{' :green-badge[in use]' * (name == in_use)}"] = cells
    st.table(pd.DataFrame.from_dict(lines, orient="index"), border="horizontal")
    verdict = selected.memo(
        ("verdict", selected.policy), lambda: compare_rules(replace(results.votes, in_use=in_use)).verdict
    )
    st.markdown(text.markdown(f"{results.baseline.sentence(results.score(in_use))} {verdict}"))
    st.markdown("\n".join(f"- **{rule.title}.** {rule.meaning}" for rule in rules.values()))
    if not results.scored.is_out_of_bag:
        _out_of_bag_note(selected.model, has_cutoff=bool(judge.cutoffs))
    _tuning_note(selected.model)


def _accuracy_cells(results: RuleResults, rule: str) -> dict[str, str]:
    return {
        "Right": f"{results.score(rule):.1%}",
        LIKELY: likely_range(results, rule),
        "If classes count equally (balanced accuracy)": f"{results.votes.balanced_accuracy[rule]:.1%}",
    }


def _cost_cells(results: RuleResults, rule: str) -> dict[str, str]:
    return {
        results.judge.title: results.judge.text(results.score(rule)),
        LIKELY: likely_range(results, rule),
        "Right": f"{results.comparison.scores.loc[rule, 'accuracy']:.1%}",
    }


def _error_cells(results: RuleResults, rule: str) -> dict[str, str]:
    return {
        results.judge.title: results.judge.text(results.score(rule)),
        LIKELY: likely_range(results, rule),
        "If large misses count more (RMSE)": results.judge.text(results.comparison.scores.loc[rule, "rmse"]),
    }


COLUMNS: dict[type[Judge], Callable[[RuleResults, str], dict[str, str]]] = {
    ByAccuracy: _accuracy_cells,
    ByCost: _cost_cells,
    ByError: _error_cells,
}


def _changes(results: RuleResults, rule: str) -> str:
    score = results.comparison.scores.loc[rule]
    if not results.votes.changed[rule].any():
        return "The same answers"
    if "fixed" in score:
        return changes_text(int(score["fixed"]), int(score["broken"])).capitalize()
    return results.votes.test(rule).changes.capitalize()


def _out_of_bag_note(forest: FittedModel, has_cutoff: bool) -> None:
    if math.isnan(score := forest.out_of_bag_score):
        return
    note = f"As a second check, each training row was put to {OUT_OF_BAG_CHECKS[forest.target.kind].format(score)}"
    if n_left_out := forest.forest.out_of_bag.n_left_out:
        note += f", without {counted(n_left_out, 'row')} that every tree drew"
    st.caption(f"{note}{', before the cut-off' if has_cutoff else ''}.")


def _tuned_accuracies(_: FittedModel, tried: pd.DataFrame) -> list[str]:
    return [f"{right:.1%} right, error {ratio_text(brier)}" for right, brier in tried[["accuracy", "brier"]].values]


def _tuned_errors(forest: FittedModel, tried: pd.DataFrame) -> list[str]:
    return [f"error {text.markdown(forest.quantity.text(forest.quantity.score(each)))}" for each in tried["error"]]


TUNING_SCORES = {"classes": _tuned_accuracies, "number": _tuned_errors}


def _tuning_note(forest: FittedModel) -> None:
    """For a forest that was tuned here, each candidate's score and the choice."""
    if (tried := forest.forest.tuning) is None:
        return
    scores = TUNING_SCORES[forest.target.kind](forest, tried)
    candidates = listed(f"{n:,} ({score})" for n, score in zip(tried.index, scores, strict=True))
    st.caption(
        f"Tuning tried {candidates} columns a split, and kept **{forest.tree.growth.n_drawn:,}**, with a smoothing "
        f"of **{forest.forest.smoothing.value:g}**.",
        help=f"Each is a trial forest, scored on rows that its voting trees never saw. "
        f"{TUNING_ERRORS[forest.target.kind]}",
    )

"""How the trees' weights are spread, and how much they could change."""

import numpy as np
import streamlit as st

from engine.evaluation import WeightSpread, overturnable_lead, weight_table
from engine.models import shuffled_trees
from engine.wording import counted, per_cent

from .. import text
from ..components.charts import chart
from ..figures.voting import weight_histogram
from ..selected_model import SelectedModel
from .results import RuleResults


def weights_panel(selected: SelectedModel, results: RuleResults | None) -> None:
    forest = selected.model
    table, measured = weight_table(selected.predictor), f"on {forest.forest.tree_scores.source} rows"
    if forest.options.weight_power != 1:
        measured += f", to the power {forest.options.weight_power:g}"
    for column, name in zip(st.columns(max(table.shape[1], 2), gap="medium"), table, strict=False):
        rule, weights = selected.target.rules[name], table[name].to_numpy()
        with column:
            st.markdown(f"**{rule.title} weights**, {measured}", help=rule.meaning)
            figure = weight_histogram(weights, shuffled_trees(forest), rule)
            chart(figure, f"How many trees have each {name} weight", f"weights-{name}")
            if results:
                st.markdown(text.markdown(_spread_sentence(weights, results, name)))


def _spread_sentence(weights: np.ndarray, results: RuleResults, rule: str) -> str:
    spread, judge = WeightSpread.of(weights), results.judge
    if spread.lightest == spread.heaviest:
        return f"Every tree has the same weight, so this rule is {judge.plainest} voting."
    effect = EFFECTS[judge.target.kind](weights, results, rule)
    return (
        f"Weights run from {spread.lightest:.3g} to {spread.heaviest:.3g}{effect} In effect, "
        f"{counted(round(spread.effective_trees), 'tree is', 'trees are')} voting."
    )


def _overturning(weights: np.ndarray, results: RuleResults, rule: str) -> str:
    (widest, n_close), judge = overturnable_lead(weights, results.votes, rule), results.judge
    trees, subject = counted(widest, "tree"), "They"
    if cutoffs := judge.cutoffs:
        line = "the cut-off"
        if cutoffs[rule] != cutoffs[judge.plainest]:
            subject, line = f"With their own cut-off of {per_cent(cutoffs[rule])}, they", "majority voting's cut-off"
        where = f"within {trees} of {line}" if widest else f"the least that reaches {line}"
        where += f" of {per_cent(cutoffs[judge.plainest])}"
        if len(judge.target) > 2:
            where += ", or as close between two other classes"
    else:
        where = f"won by {trees} or fewer" if widest else "tied"
    n_rows = counted(len(results.rows.y), "row")
    return f". {subject} can change an answer only where the vote is {where}, which is so for {n_close:,} of {n_rows}."


def _moving(_: np.ndarray, results: RuleResults, rule: str) -> str:
    moves, amount = results.votes.moves[rule], results.judge.fine_text
    moved = f"by {amount(moves.mean())} on average, and by {amount(moves.max())} at most"
    return f", where the average tree has 1. They move an estimate {moved}."


EFFECTS = {"classes": _overturning, "number": _moving}

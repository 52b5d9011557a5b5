"""How the trees' weights are spread, and how much they could change."""

import streamlit as st

from engine.evaluation import WeightSpread, weight_table
from engine.models import shuffled_trees
from engine.voting import VOTING_RULES
from engine.wording import counted

from ..figures.style import CONFIG
from ..figures.voting import weight_histogram
from ..selected_model import SelectedModel
from .results import RuleResults


def weights_panel(shown: SelectedModel, results: RuleResults | None) -> None:
    forest = shown.model
    weights, measured = weight_table(forest), f"on {forest.forest.tree_scores.source} rows"
    if forest.options.weight_power != 1:
        measured += f", to the power {forest.options.weight_power:g}"
    for column, name in zip(st.columns(weights.shape[1], gap="medium"), weights, strict=True):
        rule = VOTING_RULES[name]
        column.markdown(f"**{rule.title} weights**, {measured}", help=rule.meaning)
        figure = weight_histogram(weights[name].to_numpy(), shuffled_trees(forest), rule)
        column.plotly_chart(figure, key=f"weights-{name}", config=CONFIG, alt=f"How many trees have each {name} weight")
        if results:
            column.markdown(_spread_sentence(results.spreads[name], len(results.rows.y)))


def _spread_sentence(spread: WeightSpread, n_rows: int) -> str:
    if spread.lightest == spread.heaviest:
        return "Every tree has the same weight, so this rule is majority voting."
    if spread.widest_lead:
        when = f"only where the vote is won by {counted(spread.widest_lead, 'tree')} or fewer"
    else:
        when = "only where the vote is tied"
    return (
        f"Weights run from {spread.lightest:.3g} to {spread.heaviest:.3g}. They can change an answer {when}, which "
        f"is so for {spread.n_close:,} of {counted(n_rows, 'row')}. In effect, "
        f"{counted(round(spread.effective_trees), 'tree is', 'trees are')} voting."
    )

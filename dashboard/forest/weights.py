"""How the trees' weights are spread, how much they could change, and ways to make them matter."""

import streamlit as st

from engine.evaluation import WeightSpread, weight_table
from engine.forests import ForestClassifier
from engine.voting import VOTING_RULES
from engine.wording import counted

from ..figures.style import CONFIG
from ..figures.voting import weight_histogram
from .contest import Contest


def weights_panel(forest: ForestClassifier, contest: Contest) -> None:
    trees, n_rows = (
        weight_table(forest).assign(shuffled=[e.tree_.growth.shuffled for e in forest.estimators_]),
        len(contest.decisions.actual),
    )
    power = f", to the power {forest.weight_power:g}" if forest.weight_power != 1 else ""
    for column, (rule, sway) in zip(st.columns(2, gap="medium"), contest.sways.items(), strict=True):
        column.markdown(
            f"**{rule.capitalize()} weights**, on {forest.tree_scores_.source} rows{power}",
            help=VOTING_RULES[rule].meaning,
        )
        alt = f"How many trees have each {rule} weight"
        column.plotly_chart(weight_histogram(trees, rule), key=f"weights-{rule}", config=CONFIG, alt=alt)
        voting = counted(round(sway.effective_trees), "tree is", "trees are")
        column.markdown(f"{sway_sentence(rule, sway, n_rows)} In effect, {voting} voting.")


def sway_sentence(rule: str, sway: WeightSpread, n_rows: int) -> str:
    if sway.lightest == sway.heaviest:
        return f"Every tree has the same {rule} weight, so that rule is majority voting."
    power = (
        f"enough to overturn a lead of {counted(sway.widest_lead, 'tree')} at most"
        if sway.widest_lead
        else "so they can only break ties"
    )
    close = f"{sway.n_close:,}" if sway.n_close else "None"
    return (
        f"{rule.capitalize()} weights run from {sway.lightest:.3g} to {sway.heaviest:.3g}, {power}. "
        f"{close} of {counted(n_rows, 'vote')} {'is' if sway.n_close <= 1 else 'are'} that close."
    )

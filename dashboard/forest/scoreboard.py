"""The top of the page: the rule switch, the rules side by side, and the verdict."""

import math

import streamlit as st

from engine.forests import ForestClassifier
from engine.preparation import Rows
from engine.voting import VOTING_RULES
from engine.wording import counted

from .contest import Contest


def forest_line(forest: ForestClassifier) -> None:
    """What the forest is, and its score on the training rows that each tree left out."""
    n_shuffled = sum(estimator.tree_.growth.shuffled for estimator in forest.estimators_)
    line = counted(len(forest.estimators_), "tree")
    if n_shuffled:
        line += f" :orange-badge[Experiment: {n_shuffled:,} on shuffled labels]"
    score = "undefined" if math.isnan(forest.oob_score_) else f"{forest.oob_score_:.1%}"
    line += f" · Out-of-bag accuracy **{score}**"
    if n_left_out := forest.out_of_bag_.n_left_out:
        line += f", without {counted(n_left_out, 'row')} in every bag"
    definition = "Out-of-bag: each training row is put to a majority vote of the trees whose samples left it out."
    st.markdown(line, help=definition, width="content")


def scoreboard(contest: Contest, rows: Rows, in_use: str) -> None:
    scores = contest.comparison.scores
    with st.container(horizontal=True):
        for rule in scores.index:
            with st.container(border=True, gap=None, key=f"score-{rule}"):
                _card(contest, rule, rule == in_use)
    sentence = contest.comparison.verdict
    if rows.name == "training":
        sentence += " The trees learned from these very rows, so trust the out-of-bag accuracy or cross-validation."
    st.markdown(sentence)


def _card(contest: Contest, rule: str, is_in_use: bool) -> None:
    score, interval = contest.comparison.scores.loc[rule], contest.comparison.intervals.loc[rule]
    st.markdown(
        f"**{rule.capitalize()}**" + " :primary-badge[in use]" * is_in_use,
        help=f"{VOTING_RULES[rule].meaning} Beside it is the 95% interval. Fixed and broken count answers "
        "against majority voting. In balanced accuracy, each class counts the same.",
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.metric(
            f"{rule.capitalize()} accuracy", f"{score['accuracy']:.1%}", label_visibility="collapsed", width="content"
        )
        st.markdown(f":small[{100 * interval['low']:.1f}–{interval['high']:.1%}]", width="content")
    if rule == "majority":
        changes = "The yardstick"
    else:
        changes = f"{score['fixed']:,.0f} fixed, {score['broken']:,.0f} broken" if score["changed"] else "No change"
    st.caption(f"{changes}  \nBalanced accuracy {contest.balanced_accuracy[rule]:.1%}")

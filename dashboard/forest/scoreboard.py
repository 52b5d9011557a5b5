"""The top of the page: what the forest is, the rules side by side and the verdict, or its accuracy while it grows."""

import math

import streamlit as st

from engine.evaluation import changes_text
from engine.forests import SMOOTHINGS
from engine.metrics import baseline_of
from engine.models import FittedModel, shuffled_trees
from engine.preparation import Rows
from engine.rendering import cutoff_text, ratio_text
from engine.voting import MAJORITY, SMOOTHED, VOTING_RULES, VotingRule
from engine.wording import counted, listed

from .. import text
from ..background import growing_job
from ..components.widgets import baseline_note
from ..figures.style import CONFIG
from ..figures.voting import running_curve
from ..state import Workspace
from .results import RuleResults

REDRAW_SECONDS = 2  # drawing the chart takes time from the fit, when the browser is on the same machine


def forest_line(forest: FittedModel) -> None:
    """The forest's size, main settings and cut-off, and its score on the training rows that each tree left out."""
    parts = [counted(len(forest.trees), "tree")]
    if forest.options.max_depth is not None:
        parts[0] += f", at most {forest.options.max_depth:,} deep"
    if forest.options.class_weight == "balanced":
        parts[0] += ", with balanced classes"
    if n_shuffled := shuffled_trees(forest).sum():
        parts[0] += f" :orange-badge[Experiment: {n_shuffled:,} on shuffled labels]"
    if forest.options.weight_power != 1:
        parts.append(f"Weights to the power {forest.options.weight_power:g}")
    score = "undefined" if math.isnan(forest.forest.out_of_bag.score) else f"{forest.forest.out_of_bag.score:.1%}"
    parts.append(f"Out-of-bag accuracy **{score}**")
    if n_left_out := forest.forest.out_of_bag.n_left_out:
        parts[-1] += f", without {counted(n_left_out, 'row')} in every bag"
    if forest.target.cutoff_option:
        parts[-1] += ", before the cut-off"
        parts.append(f"Below, every rule answers {text.markdown(cutoff_text(forest.target))}")
    definition = "Out-of-bag: each training row is put to a majority vote of the trees that never saw it."
    st.markdown(" · ".join(parts), help=definition, width="content")


def scoreboard(results: RuleResults, in_use: str, training: Rows | None) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for rule in VOTING_RULES.values():
            with st.container(border=True, gap=None, height="stretch", key=f"score-{rule.name}"):
                _card(results, rule, rule.name == in_use)
    accuracy, sentences = results.comparison.scores.loc[in_use, "accuracy"], [results.comparison.verdict]
    if results.baseline.is_beaten_by(accuracy):
        sentences.insert(0, text.markdown(results.baseline.sentence(accuracy)))
    else:
        baseline_note(accuracy, results.baseline)
    if in_use == SMOOTHED.name and results.is_smoothed_to_one_answer:
        sentences = [
            "Out of bag, the leaves were poor guides, so smoothing pulled them all towards the whole table's shares, "
            "and every row gets the same answer."
        ]
    if results.rows is training:
        sentences.append("The trees learned from these very rows, so trust the out-of-bag accuracy instead.")
    st.markdown(" ".join(sentences))


def _card(results: RuleResults, rule: VotingRule, is_in_use: bool) -> None:
    score, interval = results.comparison.scores.loc[rule.name], results.comparison.intervals.loc[rule.name]
    st.markdown(
        f"**{rule.title}** :green-badge[in use]" if is_in_use else f"**{rule.title}**",
        help=f"{rule.meaning} Beside its accuracy is the range in which chance could put it (the 95% Wilson "
        f"interval). If each class counts the same, it scores {results.balanced_accuracy[rule.name]:.1%} "
        "(balanced accuracy).",
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.metric(f"{rule.title} accuracy", f"{score['accuracy']:.1%}", label_visibility="collapsed", width="content")
        st.markdown(f":small[{100 * interval['low']:.0f}–{interval['high']:.0%}]", width="content")
    if rule is MAJORITY:
        st.caption("Each rule is compared with it")
    elif score["changed"]:
        st.caption(changes_text(int(score["fixed"]), int(score["broken"])).capitalize())
    else:
        st.caption("The same answers")


@st.fragment(run_every=REDRAW_SECONDS)
def growing_preview(workspace: Workspace) -> None:
    job, rows_name = growing_job(workspace), workspace.dataset.scored.name
    running = job.preview if job and not job.cancelled else None
    if running is None or not (accuracies := list(running.accuracies)):
        return
    baseline = baseline_of(running.y)
    st.container(key="preview").markdown(
        f"So far, a majority vote of {counted(len(accuracies), 'tree')} gets **{accuracies[-1]:.1%}** of "
        f"{counted(len(running.y), f'sampled {rows_name} row')} right. "
        + text.markdown(baseline.sentence(accuracies[-1]))
    )
    figure = running_curve(accuracies, workspace.forest_settings.n_estimators, baseline.accuracy)
    st.plotly_chart(figure, key="growing", config=CONFIG, alt="Majority voting's accuracy as the trees arrive")


def tuning_note(forest: FittedModel) -> None:
    """For a forest that was tuned here, each candidate's score and the choice."""
    if (tried := forest.forest.tuning) is None:
        return
    candidates = listed(
        f"{n:,} ({accuracy:.1%} right, error {ratio_text(brier)})"
        for n, accuracy, brier in tried[["accuracy", "brier"]].itertuples()
    )
    st.caption(
        f"Tuning tried {candidates} columns a split, and kept **{forest.tree.growth.n_drawn:,}**. "
        f"Of smoothings from {SMOOTHINGS[0]:g} to {SMOOTHINGS[-1]:g}, it kept **{forest.forest.smoothing.value:g}**.",
        help="Each is a trial forest, scored on training rows that its voting trees never saw. The error is the Brier "
        "score: how far the predicted shares lie from the truth, squared. The lowest error wins, unless it is right "
        "less often than the first.",
    )

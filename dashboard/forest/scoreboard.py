"""The top of the page: what the forest is, and the rules' scores side by side; or its accuracy while it grows."""

import streamlit as st

from engine.evaluation import rule_verdict
from engine.metrics import baseline_of
from engine.models import shuffled_trees
from engine.rendering import cutoff_text
from engine.voting import MAJORITY, SMOOTHED, VOTING_RULES
from engine.wording import counted

from .. import text
from ..background import growing_job
from ..components.widgets import baseline_note
from ..figures.style import CONFIG
from ..figures.voting import running_curve
from ..rare_class import only_ranks, ranking_note
from ..selected_model import SelectedModel
from ..state import Workspace
from .results import RuleResults

REDRAW_SECONDS = 2  # drawing the chart takes time from the fit, when the browser is on the same machine
OUT_OF_BAG = (
    "This table has no test rows, so each row is put only to the trees that never drew it (out-of-bag), and has no "
    "say in their weights."
)
ONE_ANSWER = "The leaves were poor guides, so they were smoothed away, and every row gets the same answer."


def forest_line(shown: SelectedModel, results: RuleResults | None) -> None:
    """The forest's size, its cut-off, and the settings in force that are out of sight."""
    forest = shown.model
    parts = [f"**{counted(len(forest.trees), 'tree')}**"]
    if forest.options.max_depth is not None:
        parts[0] += f", at most {forest.options.max_depth:,} deep"
    if forest.options.class_weight == "balanced":
        parts[0] += ", with balanced classes"
    if n_shuffled := shuffled_trees(forest).sum():
        parts[0] += f" :orange-badge[Experiment: {n_shuffled:,} on shuffled labels]"
    if forest.options.weight_power != 1:
        parts.append(f"Weights to the power {forest.options.weight_power:g}")
    if forest.target.cutoff_option:
        parts.append(f"Every rule answers {text.markdown(cutoff_text(forest.target))}")
    if results and shown.training is None:
        parts.append(f"Measured on **{counted(len(results.rows.y), f'{results.rows.name} row')}**")
    st.markdown(" · ".join(parts))


def right_on(results: RuleResults, rule: str) -> str:
    rows = results.rows
    return f"right on {results.votes.right[rule].sum():,} of {counted(len(rows.y), f'{rows.name} row')}"


def likely_range(results: RuleResults, rule: str) -> str:
    low, high = results.comparison.intervals.loc[rule]
    return f"{100 * low:.0f}–{high:.0%}"


def scoreboard(shown: SelectedModel, results: RuleResults, rules: list[str]) -> None:
    """A card for each of these rules. No rule is in use in a teaching forest, which is weak on purpose."""
    accuracies, baseline = results.comparison.scores["accuracy"], results.baseline
    in_use = None if results.is_teaching else shown.choices.voting.value
    ranks = in_use is not None and not results.scored.is_out_of_bag and only_ranks(shown, results.rows)
    is_poor = in_use is not None and not ranks and not baseline.is_beaten_by(accuracies[in_use])
    if ranks:
        ranking_note(shown, results.rows)
    for rule, column in zip(rules, st.columns(len(rules), gap="xsmall"), strict=True):
        with column.container(border=True, gap="xxsmall", height="stretch"):
            _score(results, rule, rule == in_use)
            if rule == SMOOTHED.name and results.is_smoothed_to_one_answer:
                st.markdown(ONE_ANSWER)
            elif rule != MAJORITY.name:
                st.markdown(rule_verdict(results.votes, rule))
            elif not is_poor:
                st.markdown(text.markdown(baseline.sentence(accuracies[rule], just_given=True)))
    if is_poor:
        baseline_note(accuracies[in_use], baseline)
    if results.scored.is_out_of_bag:
        st.caption(OUT_OF_BAG)


def _score(results: RuleResults, rule: str, is_in_use: bool) -> None:
    title, accuracy = f"{VOTING_RULES[rule].title} voting", results.comparison.scores.loc[rule, "accuracy"]
    st.markdown(f"**{title}**{' :green-badge[in use]' * is_in_use}")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.metric(f"{title}'s accuracy", f"{accuracy:.1%}", label_visibility="collapsed", width="content")
        likely = f"Likely {likely_range(results, rule)} on new rows (95% interval)"
        st.caption(f"{right_on(results, rule).capitalize()}  \n{likely}")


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

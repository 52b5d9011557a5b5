"""The top of the page: what the forest is, and the rules' scores side by side; or its score while it grows."""

from collections.abc import Callable

import streamlit as st

from engine.evaluation import ByAccuracy, ByCost, ByError, Judge, rule_verdict
from engine.metrics import Costs
from engine.models import shuffled_trees
from engine.rendering import cutoff_text
from engine.voting import SMOOTHED
from engine.wording import counted, per_cent, quoted

from .. import text
from ..background import growing_job
from ..components.charts import chart
from ..figures.voting import running_curve
from ..panels.ranking_note import ranking_note
from ..selected_model import SelectedModel
from ..state import Workspace
from .results import RuleResults

REDRAW_SECONDS = 2  # drawing the chart takes time from the fit, when the browser is on the same machine
OUT_OF_BAG = "With no test rows, each row is put only to the trees that never drew it (out-of-bag)."
UNSMOOTHED = "On this table the trees did best without any smoothing, so the estimates are equal voting's."
ONE_ANSWER = "The leaves were poor guides, so they were smoothed away, and every row gets the same answer."


def forest_line(selected: SelectedModel, results: RuleResults | None) -> None:
    """The forest's size, its cut-off, and the settings in force that are out of sight."""
    forest = selected.model
    parts = [f"**{counted(len(forest.members), 'tree')}**"]
    if forest.options.max_depth is not None:
        parts[0] += f", at most {forest.options.max_depth:,} deep"
    if forest.options.class_weight == "balanced":
        parts[0] += ", with balanced classes"
    if len(forest.trees) > len(forest.members):
        parts[0] += ", and a correction"
    if n_shuffled := shuffled_trees(forest).sum():
        parts[0] += f" :orange-badge[Experiment: {n_shuffled:,} on shuffled labels]"
    if forest.options.weight_power != 1:
        parts.append(f"Weights to the power {forest.options.weight_power:g}")
    if cutoffs := _cutoffs(selected):
        parts.append(text.markdown(cutoffs))
    if results and selected.training is None:
        parts.append(f"Measured on **{counted(len(results.rows.y), f'{results.rows.name} row')}**")
    st.markdown(" · ".join(parts))


def _cutoffs(selected: SelectedModel) -> str:
    if (policy := selected.policy) is None:
        return f"Every rule answers {cutoff_text(selected.predictor.classes)}" if selected.judge.cutoffs else ""
    label = quoted(selected.choices.class_of_interest.value)
    if isinstance(policy, Costs):
        return f"A missed {label} costs {policy.miss:,.10g} and a false alarm {policy.false_alarm:,.10g}"
    return f"Each rule flags at most {policy.n_actions:,}{f' in {policy.out_of:,}' if policy.out_of else ''} as {label}"


def n_right(results: RuleResults, rule: str) -> str:
    return f"{results.votes.right[rule].sum():,}"


def likely_range(results: RuleResults, rule: str) -> str:
    low, high = results.comparison.intervals.loc[rule]
    if isinstance(results.judge, ByAccuracy):
        return f"{100 * low:.0f}–{high:.0%}"
    return f"{results.judge.text(low)} to {results.judge.text(high)}" if high < float("inf") else "anything"


# What a card says beside its figure, given the words for the scored rows.
CAPTIONS: dict[type[Judge], Callable[[RuleResults, str, str], str]] = {
    ByAccuracy: lambda results, rule, rows: f"Right on {n_right(results, rule)} of {rows}",
    ByCost: lambda results, rule, rows: f"Cost a row, or {results.votes.scores[rule].sum():,.10g} on {rows}",
    ByError: lambda results, rule, rows: f"Typical miss on {rows}",
}


def scoreboard(selected: SelectedModel, results: RuleResults, rules: list[str]) -> None:
    """A card for each of these rules. No rule is in use in a teaching forest, which is weak on purpose."""
    judge, baseline = results.judge, results.baseline
    in_use = None if results.is_teaching else selected.choices.voting.value
    may_rank = in_use is not None and isinstance(judge, ByAccuracy) and not results.scored.is_out_of_bag
    ranks = may_rank and selected.only_ranks(results.rows)
    is_poor = in_use is not None and not ranks and not baseline.is_beaten_by(results.score(in_use))
    if ranks:
        ranking_note(selected, results.rows)
    for rule, column in zip(rules, st.columns(len(rules), gap="xsmall"), strict=True):
        with column.container(border=True, gap="xxsmall", height="stretch"):
            _score(selected, results, rule, rule == in_use)
            if rule == SMOOTHED.name and results.is_smoothed_to_one_answer:
                st.markdown(ONE_ANSWER)
            elif rule == SMOOTHED.name and isinstance(judge, ByError) and not selected.model.forest.smoothing.value:
                st.markdown(UNSMOOTHED)
            elif rule != judge.plainest:
                st.markdown(text.markdown(rule_verdict(results.votes, rule)))
            elif not is_poor:
                st.markdown(text.markdown(baseline.sentence(results.score(rule), just_given=True)))
    if in_use and is_poor:
        st.warning(text.markdown(baseline.sentence(results.score(in_use))), icon=":material/warning:")
    if results.scored.is_out_of_bag:
        st.caption(OUT_OF_BAG)


def _score(selected: SelectedModel, results: RuleResults, rule: str, is_in_use: bool) -> None:
    rows = selected.words.count(len(results.rows.y), results.rows.name)
    judge, title = results.judge, f"{rule.capitalize()} voting"
    cutoff = f" · cut-off {per_cent(judge.cutoffs[rule])}" if selected.policy and not results.is_teaching else ""
    st.markdown(f"**{title}**{cutoff}{' :green-badge[in use]' * is_in_use}")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        figure = text.markdown(judge.text(results.score(rule)))
        st.metric(f"{title}: {judge.title}", figure, label_visibility="collapsed", width="content")
        likely = f"Likely {likely_range(results, rule)} on new rows (95% interval)"
        st.caption(f"{text.markdown(CAPTIONS[type(judge)](results, rule, rows))}  \n{text.markdown(likely)}")


@st.fragment(run_every=REDRAW_SECONDS)
def growing_preview(workspace: Workspace) -> None:
    job, rows_name = growing_job(workspace), workspace.dataset.scored.name
    running = job.preview if job and not job.cancelled else None
    if running is None or not (scores := list(running.scores)):
        return
    judge, baseline = running.judge, running.judge.baseline(running.y)
    st.container(key="preview").markdown(
        f"{judge.title} so far: **{text.markdown(judge.text(scores[-1]))}**, by {judge.plainest} voting among "
        f"{counted(len(scores), 'tree')}, on {counted(len(running.y), f'sampled {rows_name} row')}. "
        + text.markdown(baseline.sentence(scores[-1]))
    )
    figure = running_curve(scores, judge, {baseline.name: baseline.score}, workspace.forest_settings.n_estimators)
    chart(figure, f"{judge.title} as the trees arrive", "growing")

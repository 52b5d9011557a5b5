"""The Cut-off tab: three ways to draw the line, and what each does to the rows on screen."""

from functools import partial
from typing import Any

import streamlit as st
from msgspec import structs

from engine.metrics import LEAST_COST, MOST_CAPACITY, MOST_COST, Capacity, Costs, saving
from engine.rendering import class_colours, saving_sentence, tie_note
from engine.wording import counted, per_cent, quoted

from .. import text
from ..components.charts import chart
from ..components.widgets import class_picker, switch
from ..figures.curves import cost_chart, gains_curve
from ..state import Choice
from ..state.page_choices import CutoffMethod
from .scored_rows import ScoredRows
from .source import MatrixSource

METHODS = {CutoffMethod.SLIDER: "Slider", CutoffMethod.CAPACITY: "Rows I can act on", CutoffMethod.COSTS: "Costs"}
METHODS_BY_POLICY: dict[type, CutoffMethod] = {Capacity: CutoffMethod.CAPACITY, Costs: CutoffMethod.COSTS}
USUAL_CAPACITY = 0.1  # of the rows, until the visitor says


def cutoff_panel(source: MatrixSource) -> None:
    assert source.scored
    scored, index, kept = source.scored, source.scored.positive, source.scored.kept
    in_use = METHODS_BY_POLICY.get(type(kept.value), CutoffMethod.SLIDER)
    method = scored.workspace.matrix.cutoff_method
    shown = Choice(method.name, lambda: method.value or in_use, method.set)  # a view stays as the policy changes
    with st.container(horizontal=True, vertical_alignment="center"):
        class_picker(scored.interest, scored.interests)
        switch("Set by", METHODS, shown, METHODS.__getitem__)
        meaning = f"Without a cut-off, {scored.uncut_rule}."
        st.button("Remove", on_click=kept.set, args=(None,), disabled=kept.value is None, help=meaning)
    if index >= len(scored.target):
        st.markdown("The model never saw this class, so it cannot have a cut-off.")
    elif shown.value == CutoffMethod.SLIDER:
        _by_slider(scored, index)
    elif shown.value == CutoffMethod.CAPACITY:
        _by_capacity(scored, index)
    else:
        _by_costs(scored, index)


def _by_slider(scored: ScoredRows, index: int) -> None:
    cutoff = scored.target.cutoff
    share = Choice("cutoff", lambda: 0.5 if cutoff is None else cutoff, lambda new: scored.keep_share(round(new, 12)))
    st.slider(f"Answer {_name(scored, index)} from a share of", 0.0, 1.0, step=0.01, format="percent", **share.bind())
    opening = f"There is no cut-off yet, so {scored.uncut_rule}. " if cutoff is None else ""
    st.markdown(opening + _effect(scored, index, is_used=True))
    _gains(scored, index)


def _by_capacity(scored: ScoredRows, index: int) -> None:
    drafts, n_to_score = scored.workspace.matrix, scored.n_to_score
    usual = max(1, round(USUAL_CAPACITY * (n_to_score or len(scored.rows.y))))
    kept, n_actions, out_of = scored.kept, drafts.capacity, drafts.capacity_out_of
    n_actions, out_of = n_actions.starting_at(usual), out_of.starting_at(n_to_score)
    capacity = kept.value if isinstance(kept.value, Capacity) else Capacity(n_actions.value, out_of.value)
    field = partial(_field, kept, capacity)
    about = "The length of your list, if the rows on screen are to be flagged in the same proportion."
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("I can act on", 1, MOST_CAPACITY, **field("n_actions", n_actions))
        st.number_input("Out of", 1, MOST_CAPACITY, None, placeholder="any list", help=about, **field("out_of", out_of))
        is_used = _use_button(kept, capacity)
    filling = scored.filling(capacity)
    proposed = scored.filled(capacity)
    lead = f"Each model, rule and list gets its own cut-off. Here it is **{per_cent(filling.cutoff)}**."
    st.markdown(f"{lead} {_effect(proposed, index, is_used)} {tie_note(filling)}")
    _gains(proposed, index)


def _by_costs(scored: ScoredRows, index: int) -> None:
    drafts, kept = scored.workspace.matrix, scored.kept
    costs = kept.value if isinstance(kept.value, Costs) else Costs(drafts.miss_cost.value, drafts.alarm_cost.value)
    options: dict = {"min_value": LEAST_COST, "max_value": MOST_COST, "step": 1.0, "format": "%g"}
    field = partial(_field, kept, costs)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        miss, alarm = "A row of the class that is not flagged.", "Any other row that is."
        st.number_input("A miss costs", help=miss, **options, **field("miss", drafts.miss_cost))
        st.number_input("A false alarm costs", help=alarm, **options, **field("false_alarm", drafts.alarm_cost))
        is_used = _use_button(kept, costs)
    chosen_on, cutoff = scored.cheapest(costs)
    proposed = scored.under(cutoff)
    result = saving(proposed.answers.matrix, index, costs)
    lead = f"The {chosen_on} rows propose" if chosen_on else "For this model, these costs give"
    st.markdown(
        f"{lead} a cut-off of **{per_cent(cutoff)}**. {_effect(proposed, index, is_used)} {saving_sentence(result)}"
    )
    figure = cost_chart(scored.curves(index), costs, result, cutoff, _colour(scored, index))
    chart(figure, f"The cost of the {scored.rows.name} rows' mistakes at each cut-off")


def _field(kept: Choice, policy: Capacity | Costs, name: str, draft: Choice) -> dict[str, Any]:
    """Bind a control to one field of a policy. While such a policy is in use, a change holds at once."""

    def change(value: Any) -> None:
        draft.set(value)
        if type(kept.value) is type(policy):
            kept.set(structs.replace(kept.value, **{name: value}))

    return Choice(draft.name, lambda: getattr(policy, name), change).bind()


def _use_button(kept: Choice, policy: Capacity | Costs) -> bool:
    """Draw the button that puts a policy in use, and return whether it is."""
    is_used = bool(kept.value == policy)
    if st.button("In use" if is_used else "Use this", "use cutoff", type="primary", disabled=is_used, width=110):
        kept.set(policy)  # not in a callback, which would miss a number that was typed just before the click
        st.rerun()
    return is_used


def _effect(scored: ScoredRows, index: int, is_used: bool) -> str:
    own = scored.answers.matrix.per_class().iloc[index]
    found, false_alarms, members = (int(own[name]) for name in ("tp", "fp", "support"))
    flags = "flags" if is_used else "would flag"
    rows, are = (
        scored.words.count(len(scored.rows.y), scored.rows.name),
        scored.words.are(scored.classes[index], members),
    )
    return (
        f"That {flags} **{found + false_alarms:,}** of the {text.markdown(rows)}, "
        f"finding {found:,} of the {members:,} that {text.markdown(are)}, "
        f"with {counted(false_alarms, 'false alarm')}."
    )


def _gains(scored: ScoredRows, index: int) -> None:
    curves = scored.curves(index)
    if curves.prevalence:
        figure = gains_curve(curves, _colour(scored, index), scored.answers.matrix.per_class().iloc[index])
        chart(figure, "How much of the class is found, by the share of rows acted on")


def _name(scored: ScoredRows, index: int) -> str:
    return text.markdown(quoted(scored.classes[index]))


def _colour(scored: ScoredRows, index: int) -> str:
    return class_colours(len(scored.classes))[index]

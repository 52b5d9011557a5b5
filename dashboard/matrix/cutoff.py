"""The Cut-off tab: three ways to draw the line, and what each does to the rows on screen."""

import streamlit as st

from engine.metrics import Costs, Saving, cheapest_cutoff, cutoff_for_capacity, saving
from engine.rendering import class_colours, share_text
from engine.wording import counted, per_cent, quoted

from .. import text
from ..components.widgets import class_picker
from ..figures.curves import cost_chart, gains_curve
from ..figures.style import CONFIG
from ..selected_row import table_of
from ..state import Choice
from ..state.page_choices import LEAST_COST, MOST_CAPACITY, MOST_COST, CutoffMethod, RowOrigin
from .source import MatrixSource, ScoredRows
from .tables import cost_text

METHODS = {CutoffMethod.SLIDER: "Slider", CutoffMethod.CAPACITY: "Rows I can act on", CutoffMethod.COSTS: "Costs"}
USUAL_CAPACITY = 0.1  # of the rows, until the visitor says


def cutoff_panel(source: MatrixSource) -> None:
    assert source.scored
    scored, interest = source.scored, source.scored.selected.choices.class_of_interest
    index = scored.classes.index(interest.value)
    method = scored.selected.workspace.matrix.cutoff_method
    with st.container(horizontal=True, vertical_alignment="center"):
        class_picker(interest, scored.selected.classes)
        options: dict = {"required": True, "label_visibility": "collapsed", "format_func": METHODS.__getitem__}
        st.segmented_control("Set by", METHODS, **options, **method.bind())
        has_none = scored.target.cutoff_option is None
        meaning = "Without a cut-off, the class with the greatest share wins."
        st.button("Remove", on_click=scored.selected.choices.cutoff.set, args=(None,), disabled=has_none, help=meaning)
    if index >= len(scored.target):
        st.markdown("The model never saw this class, so it cannot have a cut-off.")
    elif method.value == CutoffMethod.SLIDER:
        _by_slider(scored, index)
    elif method.value == CutoffMethod.CAPACITY:
        _by_capacity(scored, index)
    else:
        _by_costs(scored, index)


def _by_slider(scored: ScoredRows, index: int) -> None:
    cutoff = _kept(scored, scored.rows.name)
    label = f"Answer {_name(scored, index)} from a share of"
    st.slider(label, 0.0, 1.0, step=0.01, format="percent", **cutoff.bind())
    opening = "" if scored.target.cutoff_option else "There is no cut-off yet, so the greatest share wins. "
    st.markdown(opening + _effect(scored, index))
    _gains(scored, index)


def _by_capacity(scored: ScoredRows, index: int) -> None:
    choices, to_score = scored.selected.workspace.matrix, table_of(scored.selected, RowOrigin.TO_SCORE)
    n_rows = len(scored.rows.y if to_score is None else to_score.frame)
    capacity = choices.capacity.starting_at(max(1, round(USUAL_CAPACITY * n_rows)))
    out_of = choices.capacity_out_of.starting_at(n_rows)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("I can act on", 1, MOST_CAPACITY, **capacity.bind())
        st.number_input("Out of", 1, MOST_CAPACITY, help="The rows that you will score.", **out_of.bind())
        chosen_on, curves = scored.curves_to_choose_on(index)
        cutoff = cutoff_for_capacity(curves, capacity.value, out_of.value)
        _use_button(scored, cutoff, chosen_on)
    proposed = scored.under(index, cutoff)
    st.markdown(f"{_proposal(cutoff, chosen_on, curves.n_rows)} {_effect(proposed, index)}")
    if curves.least_flagged > capacity.value / out_of.value:
        tied = share_text(curves.least_flagged)
        st.warning(f"No cut-off flags so few: {tied} of the rows tie for the highest share.", icon=":material/warning:")
    _gains(proposed, index)


def _by_costs(scored: ScoredRows, index: int) -> None:
    choices = scored.selected.workspace.matrix
    options: dict = {"min_value": LEAST_COST, "max_value": MOST_COST, "step": 1.0, "format": "%g"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            "A miss costs", help="A row of the class that is not flagged.", **options, **choices.miss_cost.bind()
        )
        st.number_input("A false alarm costs", help="Any other row that is.", **options, **choices.alarm_cost.bind())
        costs = Costs(choices.miss_cost.value, choices.alarm_cost.value)
        chosen_on, curves = scored.curves_to_choose_on(index)
        cutoff = cheapest_cutoff(curves, costs)
        _use_button(scored, cutoff, chosen_on)
    proposed = scored.under(index, cutoff)
    result = saving(proposed.answers.matrix, index, costs)
    st.markdown(f"{_proposal(cutoff, chosen_on, curves.n_rows)} {_effect(proposed, index)} {_savings(result)}")
    figure = cost_chart(scored.curves(index), costs, result, cutoff, _colour(scored, index))
    st.plotly_chart(figure, config=CONFIG, alt=f"The cost of the {scored.rows.name} rows' mistakes at each cut-off")


def _kept(scored: ScoredRows, chosen_on: str) -> Choice[float]:
    """The model's cut-off. Setting it notes which rows it was chosen on."""
    cutoff, origin = scored.selected.choices.cutoff, scored.selected.choices.cutoff_chosen_on

    def keep(share: float) -> None:
        cutoff.set(round(share, 12))
        origin.set((round(share, 12), chosen_on))

    return Choice("cutoff", lambda: 0.5 if cutoff.value is None else cutoff.value, keep)


def _use_button(scored: ScoredRows, cutoff: float, chosen_on: str) -> None:
    is_used = scored.selected.choices.cutoff.value == cutoff
    st.button(
        "In use" if is_used else f"Use {per_cent(cutoff)}",
        "use cutoff",
        on_click=_kept(scored, chosen_on).set,
        args=(cutoff,),
        type="primary",
        disabled=is_used,
        width=110,
    )


def _proposal(cutoff: float, chosen_on: str, n_rows: int) -> str:
    return f"The {counted(n_rows, f'{chosen_on} row')} propose a cut-off of **{per_cent(cutoff)}**."


def _effect(scored: ScoredRows, index: int) -> str:
    own = scored.answers.matrix.per_class().iloc[index]
    found, false_alarms, members = (int(own[name]) for name in ("tp", "fp", "support"))
    is_used = next(iter((scored.target.cutoff_option or {}).values()), None) == scored.selected.choices.cutoff.value
    flags = "flags" if is_used else "would flag"
    return (
        f"That {flags} **{found + false_alarms:,}** of the {counted(len(scored.rows.y), f'{scored.rows.name} row')}, "
        f"finding {found:,} of the {members:,} of class {_name(scored, index)}, "
        f"with {counted(false_alarms, 'false alarm')}."
    )


def _savings(result: Saving) -> str:
    def against(saved: float, rival: str) -> str:
        return f"**{cost_text(abs(saved))} {'less' if saved >= 0 else 'more'}** than acting on {rival}"

    return (
        f"Its mistakes there cost {cost_text(result.cost)}: "
        f"{against(result.against_none, 'none')}, and {against(result.against_all, 'all')}."
    )


def _gains(scored: ScoredRows, index: int) -> None:
    curves = scored.curves(index)
    if curves.prevalence:
        figure = gains_curve(curves, _colour(scored, index), scored.answers.matrix.per_class().iloc[index])
        st.plotly_chart(figure, config=CONFIG, alt="How much of the class is found, by the share of rows acted on")


def _name(scored: ScoredRows, index: int) -> str:
    return text.markdown(quoted(scored.classes[index]))


def _colour(scored: ScoredRows, index: int) -> str:
    return class_colours(len(scored.classes))[index]

"""The Cut-off tab: three ways to draw the line, and what each does to the rows on screen."""

import streamlit as st

from engine.metrics import Costs, Saving, cheapest_cutoff, cutoff_for_capacity, saving
from engine.rendering import class_colours, share_text
from engine.wording import counted, per_cent, quoted

from .. import text
from ..components.class_picker import class_picker
from ..figures.curves import cost_chart, gains_curve
from ..figures.style import CONFIG
from ..state import Choice
from ..state.choices.matrix import LEAST_COST, MOST_COST, MOST_ROWS
from ..studied import TO_SCORE, table_of
from .subject import Scoring, Subject
from .tables import cost_text

SLIDER, CAPACITY, COSTS = "slider", "capacity", "costs"
METHODS = {SLIDER: "Slider", CAPACITY: "Rows I can act on", COSTS: "Costs"}
USUAL_CAPACITY = 0.1  # of the rows, until the visitor says


def cutoff_panel(subject: Subject) -> None:
    assert subject.scoring
    scoring, interest = subject.scoring, subject.scoring.chosen.class_of_interest
    place = scoring.classes.index(interest.value)
    method = scoring.chosen.workspace.matrix.cutoff_method.among(METHODS)
    with st.container(horizontal=True, vertical_alignment="center"):
        class_picker(interest, scoring.model.classes_.tolist() if scoring.chosen.is_opened else scoring.classes)
        options: dict = {"required": True, "label_visibility": "collapsed", "format_func": METHODS.__getitem__}
        st.segmented_control("Set by", METHODS, **options, **method.bind())
        has_none = scoring.model.cutoff is None
        meaning = "Without a cut-off, the class with the greatest share wins."
        st.button("Remove", on_click=scoring.chosen.cutoff.set, args=(None,), disabled=has_none, help=meaning)
    if place >= len(scoring.model.classes_):
        st.markdown("The model never saw this class, so it cannot have a cut-off.")
    elif method.value == SLIDER:
        _by_slider(scoring, place)
    elif method.value == CAPACITY:
        _by_capacity(scoring, place)
    else:
        _by_costs(scoring, place)


def _by_slider(scoring: Scoring, place: int) -> None:
    cutoff = _kept(scoring, scoring.rows.name)
    label = f"Answer {_name(scoring, place)} from a share of"
    st.slider(label, 0.0, 1.0, step=0.01, format="percent", **cutoff.bind())
    opening = "" if scoring.model.cutoff else "There is no cut-off yet, so the greatest share wins. "
    st.markdown(opening + _effect(scoring, place))
    _gains(scoring, place)


def _by_capacity(scoring: Scoring, place: int) -> None:
    choices, to_score = scoring.chosen.workspace.matrix, table_of(scoring.chosen, TO_SCORE)
    n_rows = len(scoring.rows.y if to_score is None else to_score.frame)
    capacity = choices.capacity.starting_at(max(1, round(USUAL_CAPACITY * n_rows)))
    out_of = choices.capacity_out_of.starting_at(n_rows)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("I can act on", 1, MOST_ROWS, **capacity.bind())
        st.number_input("Out of", 1, MOST_ROWS, help="The rows that you will score.", **out_of.bind())
        chosen_on, curves = scoring.curves_to_choose_on(place)
        cutoff = cutoff_for_capacity(curves, capacity.value, out_of.value)
        _use_button(scoring, cutoff, chosen_on)
    proposed = scoring.under(place, cutoff)
    st.markdown(f"{_proposal(cutoff, chosen_on, curves.n_rows)} {_effect(proposed, place)}")
    if curves.least_flagged > capacity.value / out_of.value:
        tied = share_text(curves.least_flagged)
        st.warning(f"No cut-off flags so few: {tied} of the rows tie for the highest share.", icon=":material/warning:")
    _gains(proposed, place)


def _by_costs(scoring: Scoring, place: int) -> None:
    choices = scoring.chosen.workspace.matrix
    options: dict = {"min_value": LEAST_COST, "max_value": MOST_COST, "step": 1.0, "format": "%g"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            "A miss costs", help="A row of the class that is not flagged.", **options, **choices.miss_cost.bind()
        )
        st.number_input("A false alarm costs", help="Any other row that is.", **options, **choices.alarm_cost.bind())
        costs = Costs(choices.miss_cost.value, choices.alarm_cost.value)
        chosen_on, curves = scoring.curves_to_choose_on(place)
        cutoff = cheapest_cutoff(curves, costs)
        _use_button(scoring, cutoff, chosen_on)
    proposed = scoring.under(place, cutoff)
    result = saving(proposed.answers.matrix, place, costs)
    st.markdown(f"{_proposal(cutoff, chosen_on, curves.n_rows)} {_effect(proposed, place)} {_savings(result)}")
    figure = cost_chart(scoring.curves(place), costs, result, cutoff, _colour(scoring, place))
    st.plotly_chart(figure, config=CONFIG, alt=f"The cost of the {scoring.rows.name} rows' mistakes at each cut-off")


def _kept(scoring: Scoring, chosen_on: str) -> Choice[float]:
    """The model's cut-off. Setting it notes which rows it was chosen on."""
    cutoff, origin = scoring.chosen.cutoff, scoring.chosen.workspace.matrix.cutoff_chosen_on

    def keep(share: float) -> None:
        cutoff.set(round(share, 12))
        origin.set((round(share, 12), chosen_on))

    return Choice("cutoff", lambda: 0.5 if cutoff.value is None else cutoff.value, keep)


def _use_button(scoring: Scoring, cutoff: float, chosen_on: str) -> None:
    is_used = scoring.chosen.cutoff.value == cutoff
    st.button(
        "In use" if is_used else f"Use {per_cent(cutoff)}",
        "use cutoff",
        on_click=_kept(scoring, chosen_on).set,
        args=(cutoff,),
        type="primary",
        disabled=is_used,
        width=110,
    )


def _proposal(cutoff: float, chosen_on: str, n_rows: int) -> str:
    return f"The {counted(n_rows, f'{chosen_on} row')} propose a cut-off of **{per_cent(cutoff)}**."


def _effect(scoring: Scoring, place: int) -> str:
    own = scoring.answers.matrix.per_class().iloc[place]
    found, false_alarms, members = (int(own[name]) for name in ("tp", "fp", "support"))
    is_used = next(iter((scoring.model.cutoff or {}).values()), None) == scoring.chosen.cutoff.value
    flags = "flags" if is_used else "would flag"
    return (
        f"That {flags} **{found + false_alarms:,}** of the {counted(len(scoring.rows.y), f'{scoring.rows.name} row')}, "
        f"finding {found:,} of the {members:,} of class {_name(scoring, place)}, "
        f"with {counted(false_alarms, 'false alarm')}."
    )


def _savings(result: Saving) -> str:
    def against(saved: float, rival: str) -> str:
        return f"**{cost_text(abs(saved))} {'less' if saved >= 0 else 'more'}** than acting on {rival}"

    return (
        f"Its mistakes there cost {cost_text(result.cost)}: "
        f"{against(result.against_none, 'none')}, and {against(result.against_all, 'all')}."
    )


def _gains(scoring: Scoring, place: int) -> None:
    curves = scoring.curves(place)
    if curves.prevalence:
        figure = gains_curve(curves, _colour(scoring, place), scoring.answers.matrix.per_class().iloc[place])
        st.plotly_chart(figure, config=CONFIG, alt="How much of the class is found, by the share of rows acted on")


def _name(scoring: Scoring, place: int) -> str:
    return text.markdown(quoted(scoring.classes[place]))


def _colour(scoring: Scoring, place: int) -> str:
    return class_colours(len(scoring.classes))[place]

"""Two models on the same rows, side by side, with their difference."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st

from engine.metrics import Normalisation, difference, fixed_and_broken, mcnemar_p, normalised
from engine.wording import counted

from ..components.heatmap import heatmap
from ..figures.heatmap import ROOMY, Cell, Marks, legend_notes, matrix_heatmap
from .chart import chart_height, drawn_classes
from .subject import Subject
from .tables import metric_table

SIGNIFICANCE = 0.05


def comparison(pair: Sequence[Subject], by: Normalisation, on_cells: Sequence[Callable[[Cell], None]]) -> None:
    first, second = pair
    shown = drawn_classes(first, Marks())
    changes = difference(first.matrix, second.matrix, by)
    st.markdown(" ".join([_verdict(first, second), *(f":gray[{note}]" for note in legend_notes(changes, shown))]))
    # Small matrices fit three abreast. Large ones need half the page each, so their difference goes below.
    places = st.columns(3) if len(shown) <= ROOMY else [*st.columns(2), *st.columns(2)]
    height = min(chart_height(len(shown)), 380) if len(shown) <= ROOMY else 500

    for side, (subject, on_cell) in enumerate(zip(pair, on_cells, strict=True)):
        with places[side]:
            st.markdown(f"**{subject.title}**")
            figure = matrix_heatmap(normalised(subject.matrix, by), shown, Marks(), height)
            heatmap(figure, f"heatmap-{side}", f"The confusion matrix of: {subject.title}", on_cell)
    with places[2]:
        st.markdown("**Second minus first**", help="Green is where the second model does better, orange worse.")
        figure = matrix_heatmap(changes, shown, Marks(), height, signed=True)
        heatmap(figure, "heatmap-difference", "The second matrix minus the first")
    with places[3] if len(places) > 3 else st.container():
        overall = pd.DataFrame([subject.matrix.overall() for subject in pair], [subject.title for subject in pair])
        overall.loc["Second minus first"] = overall.iloc[1] - overall.iloc[0]
        metric_table(overall, "Model", "Both models' overall metrics, and their difference", most_rows=3)


def _verdict(first: Subject, second: Subject) -> str:
    assert first.answers and second.answers and first.scoring and second.scoring
    before, after = first.answers, second.answers
    key = "fixed and broken", second.scoring.workspace.stamp(second.scoring.scope), second.scoring.name
    fixed, broken = first.scoring.memo(key, lambda: fixed_and_broken(before, after))
    if not fixed + broken:
        return "The two models get exactly the same rows right."
    p = mcnemar_p(fixed, broken)
    chance = "more than chance would explain" if p < SIGNIFICANCE else "within chance"
    return (
        f"The second model fixes {counted(fixed, 'row')} that the first gets wrong, and breaks {broken:,}. "
        f"That is {chance} (McNemar's exact test, {'p < 0.001' if p < 0.001 else f'p = {p:.3f}'})."
    )

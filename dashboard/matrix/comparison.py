"""Two models on the same rows, side by side, with their difference."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.evaluation import decide, significance
from engine.forests import ForestClassifier
from engine.metrics import Normalisation, baseline_of, difference, normalised
from engine.rendering import cutoff_text

from .. import text
from ..components.baseline import baseline_note
from ..components.heatmap import heatmap
from ..figures.heatmap import ROOMY, Highlights, MatrixCell, legend_notes, matrix_heatmap
from .chart import chart_height, drawn_classes
from .subject import Subject
from .tables import metric_table


def comparison(pair: Sequence[Subject], by: Normalisation, on_cells: Sequence[Callable[[MatrixCell], None]]) -> None:
    first, second = pair
    shown = drawn_classes(first, Highlights())
    changes = difference(first.matrix, second.matrix, by)
    notes = [*first.notes, *legend_notes(changes, shown)]
    sentences = [text.markdown(_verdict(first, second))]
    if first.scoring and first.scoring.model.cutoff:
        sentences.append(f"Both answer **{text.markdown(cutoff_text(first.scoring.model.cutoff))}**.")
    st.markdown(" ".join([*sentences, *(f":gray[{text.markdown(n)}]" for n in notes)]))
    # Small matrices fit three abreast. Large ones need half the page each, so their difference goes below.
    places = st.columns(3) if len(shown) <= ROOMY else [*st.columns(2), *st.columns(2)]
    height = min(chart_height(len(shown)), 290) if len(shown) <= ROOMY else 500

    for side, (subject, on_cell) in enumerate(zip(pair, on_cells, strict=True)):
        with places[side]:
            st.markdown(f"**{subject.title}**: {subject.matrix.accuracy:.1%} right")
            figure = matrix_heatmap(normalised(subject.matrix, by), shown, Highlights(), height)
            heatmap(figure, f"heatmap-{side}", f"The confusion matrix of: {subject.title}", on_cell)
            baseline_note(subject.matrix.accuracy, baseline_of(subject.matrix))
    with places[2]:
        st.markdown("**Second minus first**", help="Green is where the second model does better, orange worse.")
        figure = matrix_heatmap(changes, shown, Highlights(), height, signed=True)
        heatmap(figure, "heatmap-difference", "The second matrix minus the first")
    with places[3] if len(places) > 3 else st.container():
        overall = pd.DataFrame([subject.matrix.overall() for subject in pair], [subject.title for subject in pair])
        overall.loc["Second minus first"] = overall.iloc[1] - overall.iloc[0]
        metric_table(overall, "Model", "Both models' overall metrics, and their difference", most_rows=3)


def _verdict(first: Subject, second: Subject) -> str:
    """Every rule of a forest takes part, as on the Forest page, since the test allows for how many are compared."""
    assert first.scoring and second.scoring
    right: dict[str, np.ndarray] = {}
    for scoring in (first.scoring, second.scoring):
        if isinstance(forest := scoring.model, ForestClassifier):
            decided = scoring.chosen.memo(
                ("decisions", scoring.rows.name), partial(decide, forest, scoring.rows.X, scoring.rows.y)
            )
            right |= {rule: column.to_numpy() for rule, column in decided.right.items()}
        else:
            right[scoring.name] = scoring.answers.right
    test = significance(right, first.scoring.name, second.scoring.name)
    if not test.fixed + test.broken:
        return "The two models get exactly the same rows right."
    return f"The second model is {test.changes}. {test.sentence}"

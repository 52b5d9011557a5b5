"""Two models on the same rows, side by side, with their difference."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from engine.evaluation import significance, voting_results
from engine.metrics import Normalisation, baseline_of, difference, normalised
from engine.rendering import cutoff_text

from .. import text
from ..components.charts import heatmap
from ..components.widgets import baseline_note
from ..figures.heatmap import ROOMY, Highlights, MatrixCell, legend_notes, matrix_heatmap
from ..selected_model import UNSEEN
from .chart import chart_height, drawn_classes
from .source import MatrixSource
from .tables import metric_table


def comparison(
    pair: Sequence[MatrixSource], by: Normalisation, on_cells: Sequence[Callable[[MatrixCell], None]]
) -> None:
    first, second = pair
    shown = drawn_classes(first, Highlights())
    changes = difference(first.matrix, second.matrix, by)
    notes = [*first.notes, *legend_notes(changes, shown)]
    sentences = [text.markdown(_verdict(first, second))]
    one, other = (text.markdown(cutoff_text(source.scored.target)) if source.scored else "" for source in pair)
    if one:
        sentences.append(f"Both answer **{one}**." if one == other else f"They answer **{one}** and **{other}**.")
    st.markdown(" ".join([*sentences, *(f":gray[{text.markdown(n)}]" for n in notes)]))
    # Small matrices fit three abreast. Large ones need half the page each, so their difference goes below.
    columns = st.columns(3) if len(shown) <= ROOMY else [*st.columns(2), *st.columns(2)]
    height = min(chart_height(len(shown)), 290) if len(shown) <= ROOMY else 500

    for side, (source, on_cell) in enumerate(zip(pair, on_cells, strict=True)):
        with columns[side]:
            st.markdown(f"**{source.title}**: {source.matrix.accuracy:.1%} right")
            figure = matrix_heatmap(normalised(source.matrix, by), shown, Highlights(), height)
            heatmap(figure, f"heatmap-{side}", f"The confusion matrix of: {source.title}", on_cell)
            baseline_note(source.matrix.accuracy, baseline_of(source.matrix))
    with columns[2]:
        st.markdown("**Second minus first**", help="Green is where the second model does better, orange worse.")
        figure = matrix_heatmap(changes, shown, Highlights(), height, signed=True)
        heatmap(figure, "heatmap-difference", "The second matrix minus the first")
    with columns[3] if len(columns) > 3 else st.container():
        overall = pd.DataFrame([source.matrix.overall() for source in pair], [source.title for source in pair])
        overall.loc["Second minus first"] = overall.iloc[1] - overall.iloc[0]
        metric_table(overall, "Model", "Both models' overall metrics, and their difference", most_rows=3)


def _verdict(first: MatrixSource, second: MatrixSource) -> str:
    """Every rule of a forest takes part, as on the Forest page, since the test allows for how many are compared."""
    assert first.scored and second.scored
    right: dict[str, np.ndarray] = {}
    for scored in (first.scored, second.scored):
        forest = scored.selected.predictor
        if forest.model.is_forest and scored.rows.name not in UNSEEN and scored.selected.policy is None:
            decided = scored.selected.memo(
                ("voting results", scored.rows.name), partial(voting_results, forest, scored.rows.X, scored.rows.y)
            )
            right |= {rule: column.to_numpy() for rule, column in decided.right.items()}
        else:
            right[scored.name] = scored.answers.right
    test = significance(right, first.scored.name, second.scored.name)
    if not test.fixed + test.broken:
        return "The two models get exactly the same rows right."
    return f"The second model is {test.changes}. {test.sentence}"

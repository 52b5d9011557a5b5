"""Two models on the same rows, side by side, with their difference and whether it is more than chance."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from engine.evaluation import Significance, loss_significance, significance
from engine.metrics import Costs, baseline_of, difference, normalised
from engine.rendering import MEASURE_TITLES, cost_text, cutoff_text, measure_text

from .. import text
from ..components.charts import heatmap
from ..components.tables import text_table
from ..figures.heatmap import ROOMY, Highlights, legend_notes, matrix_heatmap
from ..state import Choice
from ..state.page_choices import Trail
from .chart import cell_opener, cells_shown, chart_height, drawn_classes
from .errors import error_chart
from .headline import baseline_note
from .metric_tables import UNDEFINED, metric_table
from .model_source import model_source
from .source import ErrorSource, MatrixSource, Source

DIFFERENCE = "Second minus first"


def matrix_comparison(pair: Sequence[MatrixSource], trail: Choice[Trail]) -> None:
    first, second = pair
    by, shown = cells_shown(first.workspace), drawn_classes(first, Highlights())
    changes = difference(first.matrix, second.matrix, by) if first.classes.equals(second.classes) else None
    sentences = [text.markdown(_matrix_verdict(first, second))]
    one, other = (text.markdown(cutoff_text(source.scored.target)) if source.scored else "" for source in pair)
    if first.scored and second.scored and first.scored.capacity and first.scored.capacity == second.scored.capacity:
        sentences.append(f"Both flag **the first {first.scored.n_flagged:,}**.")
    elif one and other:
        sentences.append(f"Both answer **{one}**." if one == other else f"They answer **{one}** and **{other}**.")
    elif one or other:
        sentences.append(f"Only the {'first' if one else 'second'} has a cut-off: **{one or other}**.")
    _heading(pair, sentences, [] if changes is None else legend_notes(changes, shown))
    # Small matrices fit three abreast. Large ones need half the page each, so their difference goes below.
    columns = st.columns(3) if len(shown) <= ROOMY else [*st.columns(2), *st.columns(2)]
    height = min(chart_height(len(shown)), 290) if len(shown) <= ROOMY else 500

    for side, source in enumerate(pair):
        with columns[side]:
            st.markdown(f"**{source.title}**: {source.matrix.accuracy:.1%} right")
            drawn = drawn_classes(source, Highlights()) if changes is None else shown
            figure = matrix_heatmap(normalised(source.matrix, by), drawn, Highlights(), height)
            alt = f"The confusion matrix of: {source.title}"
            heatmap(figure, alt, f"heatmap-{side}", cell_opener(_on_side(trail, side)))
            if (one, other)[side]:  # a cut-off gives up accuracy on purpose, so the baseline is no warning
                st.caption(text.markdown(baseline_of(source.matrix).statement))
            else:
                baseline_note(source.matrix.accuracy, baseline_of(source.matrix))
    if changes is not None:
        with columns[2]:
            st.markdown(f"**{DIFFERENCE}**", help="Green is where the second model does better, orange worse.")
            figure = matrix_heatmap(changes, shown, Highlights(), height, signed=True)
            heatmap(figure, "The second matrix minus the first", "heatmap-difference")
    with columns[3] if len(columns) > 3 else st.container():
        overall = pd.DataFrame([source.matrix.overall() for source in pair], [source.title for source in pair])
        overall.loc[DIFFERENCE] = overall.iloc[1] - overall.iloc[0]
        metric_table(overall, "Model", "Both models' overall metrics, and their difference", most_rows=3)


def error_comparison(pair: Sequence[ErrorSource], trail: Choice[Trail]) -> None:
    first, second = pair
    assert first.selected and first.rows
    misses = {name: source.outcomes.misses for name, source in _contenders(first, second).items()}
    test = loss_significance(misses, *_names(first, second), first.selected.choices.rules, first.outcomes.groups)
    _heading(pair, [_verdict(test), text.markdown(first.selected.score_on(first.rows).baseline_sentence)], [])
    for side, (source, column) in enumerate(zip(pair, st.columns(2, gap="medium"), strict=True)):
        with column:
            off = text.markdown(source.quantity.text(source.residuals.mae))
            st.markdown(f"**{source.title}**: typically off by {off}")
            error_chart(source, _on_side(trail, side), 300, f"estimates-{side}")
    figures = pd.DataFrame([source.residuals.figures() for source in pair], [source.title for source in pair])
    texts = {
        MEASURE_TITLES[str(name)]: values.map(lambda value, name=name: measure_text(first.outcomes, name, value))
        for name, values in figures.dropna(axis=1, how="all").items()
    }
    table = pd.DataFrame(texts).replace({MEASURE_TITLES["coverage"]: {UNDEFINED: "no ranges"}})
    text_table(table, "Both models' measures of error")


def _heading(pair: Sequence[Source], sentences: list[str], legend: list[str]) -> None:
    notes = [*dict.fromkeys(note for source in pair for note in source.notes), *legend]
    st.markdown(" ".join([*sentences, *(f":gray[{text.markdown(note)}]" for note in notes)]))


def _on_side(trail: Choice[Trail], side: int) -> Choice[Trail]:
    return trail.shown_as(lambda now: replace(now, side=side), lambda new: new)


def _verdict(test: Significance) -> str:
    return f"The second model is {test.changes}. {test.sentence}"


def _matrix_verdict(first: MatrixSource, second: MatrixSource) -> str:
    """With costs set, the models are judged by them."""
    assert first.selected
    contenders, names = _contenders(first, second), _names(first, second)
    if isinstance(costs := first.selected.policy, Costs) and first.classes.equals(second.classes):
        by_row = {name: costs.of_rows(*(each.cells == first.positive).T) for name, each in contenders.items()}
        one, other = (cost_text(by_row[name].sum()) for name in names)
        test = loss_significance(by_row, *names, first.selected.choices.rules, first.outcomes.groups)
        return f"The first model's mistakes cost {one}, and the second's {other}. {test.sentence}"
    right: dict[str, np.ndarray] = {name: source.outcomes.misses == 0 for name, source in contenders.items()}
    paired = significance(right, *names, first.outcomes.groups)
    return _verdict(paired) if paired.fixed + paired.broken else "The two models get exactly the same rows right."


def _names(first: Source, second: Source) -> tuple[str, str]:
    assert first.selected and second.selected
    return (first.name, second.name) if first.selected.kind == second.selected.kind else ("first", "second")


def _contenders(first: Source, second: Source) -> dict[str, Source]:
    """Two rules of a forest are tested among all of its rules, as on the Forest page, to allow for the choice."""
    selected, rows, names = first.selected, first.rows, _names(first, second)
    assert selected and rows
    pair = dict(zip(names, (first, second), strict=True))
    others = [rule for rule in selected.choices.rules if rule not in pair] if first.name in pair else []
    return pair | {rule: model_source(selected.under_rule(rule), rows) for rule in others}

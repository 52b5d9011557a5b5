"""`glasswood evaluate`"""

import json
import math
from pathlib import Path
from typing import Any

from engine import ConfusionMatrix, InputError
from engine.evaluation import VotingComparison, assess, compare_rules, matrix_of, voting_results
from engine.metrics import baseline_of, ranked_confusions
from engine.models import FittedModel, matched_for
from engine.reading import Table
from engine.rendering import ReportSource, description, heading, ratio_text, report_html
from engine.scoring import labelled_rows
from engine.wording import counted

from .new_file import matching_advised, read_new_file
from .terminal import (
    check_destination,
    column_names,
    note,
    open_model,
    progress_line,
    remark,
    result,
    writing,
)

MOST_CLASSES = 30
MOST_CONFUSIONS = 20


def evaluate(
    model: Path,
    file: Path,
    target: str | None,
    as_json: bool,
    report: Path | None,
    voting: str | None,
    positive: str | None,
    cutoff: float | None,
    match: tuple[str, ...],
    **reading: Any,
) -> None:
    check_destination(report, model, file)
    predictor = open_model(model, voting, positive, cutoff)
    if not (target := target or predictor.target.name):
        raise InputError("This model does not know its target's name: give the column of true classes with --target.")
    table = read_new_file(predictor.model, file, match, reading)
    with matching_advised(predictor.model, table):
        if target not in table.match:
            target = _target_in(table, target, predictor.model)
        rows, notes = labelled_rows(predictor.model, table, target)

    with progress_line("Scoring"):
        matrix = matrix_of(predictor, rows)
        comparison = compare_rules(voting_results(predictor, rows.X, rows.y)) if predictor.voting else None
    if not as_json:
        note([baseline_of(matrix).sentence(matrix.accuracy)])
    remark(notes)
    if report:
        with writing(report) as html:
            html.write(report_html(ReportSource(table.name, target, notes), assess([predictor], [rows])).encode())
        note([f"Wrote the report to {report}."])
    if as_json:
        result(_as_json(target, matrix, comparison))
    else:
        opening = f"{description(predictor)}\nMeasured on {counted(len(rows.y), 'row')} of {table.name}."
        result("\n\n".join([opening, *_as_text(matrix, comparison)]))


def _target_in(table: Table, target: str, model: FittedModel) -> str:
    """The column of true classes. If others are absent too, the refusal is about them all."""
    try:
        return column_names(list(table.frame), [target])[0]
    except InputError as error:
        matched_for(model, table)
        raise InputError(f"{error} (--target names the column of true classes.)") from None


def _as_text(matrix: ConfusionMatrix, comparison: VotingComparison | None) -> list[str]:
    ratios: dict[str, Any] = {"float_format": ratio_text, "na_rep": ratio_text(math.nan)}
    if len(matrix.counts) <= MOST_CLASSES:
        mistakes = matrix.counts.to_string()
    else:
        mistakes = ranked_confusions(matrix).head(MOST_CONFUSIONS).to_string(index=False, **ratios)
    sections = [
        matrix.overall().rename(heading).to_string(**ratios),
        mistakes,
        matrix.per_class().rename_axis(None).to_string(**ratios),
    ]
    if comparison:
        sections += [comparison.scores.rename_axis(None).to_string(**ratios), comparison.verdict]
    return sections


def _as_json(target: str, matrix: ConfusionMatrix, comparison: VotingComparison | None) -> str:
    def defined(figures: dict[str, Any]) -> dict[str, Any]:
        return {name: None if value != value else value for name, value in figures.items()}

    counts = matrix.counts
    figures = {
        "target": target,
        "rows": int(counts.to_numpy().sum()),
        **defined(matrix.overall().to_dict()),
        "baseline_accuracy": baseline_of(matrix).accuracy,
        "classes": counts.index.tolist(),
        "confusion_matrix": counts.to_numpy().tolist(),
        "per_class": [defined(row) for row in matrix.per_class().reset_index().to_dict("records")],
    }
    if comparison:
        figures["voting"] = comparison.scores.to_dict("index")
    return json.dumps(figures, ensure_ascii=False, indent=2, default=str)

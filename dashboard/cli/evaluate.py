"""`glasswood evaluate`"""

import json
import math
from pathlib import Path
from typing import Any

import pandas as pd

from engine import InputError
from engine.evaluation import Score, VotingComparison, assess, compare_rules, offered_cutoff, score_of, voting_results
from engine.metrics import ranked_confusions
from engine.models import FittedModel, matched_for
from engine.reading import Table
from engine.rendering import ReportSource, cutoff_offer, description, heading, ratio_text, report_html, score_sentences
from engine.scoring import is_training_table, labelled_rows
from engine.wording import category_text, counted, quoted

from .new_file import matching_advised, read_new_file
from .terminal import (
    check_destination,
    column_names,
    document,
    note,
    open_model,
    progress_line,
    remark,
    result,
    table_lines,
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

    if is_training_table(predictor.model, rows):
        said = _training_file_lines(predictor.model, table)
        if as_json:
            figures = {"target": target, "rows": len(rows.y), "is_training_file": True, "note": "\n".join(said)}
            document(json.dumps(figures, ensure_ascii=False, indent=2))
        else:
            result(description(predictor), *said)
        note(["No report was written: train --report writes one on held-out rows."] if report else [])
        return

    with progress_line("Scoring"):
        score = score_of(predictor, rows)
        comparison = compare_rules(voting_results(predictor, rows.X, rows.y)) if predictor.voting else None
    if not as_json:
        note(score_sentences(score) if score.only_ranks else [score.baseline.sentence(score.accuracy)])
        if (offered := offered_cutoff(score, predictor, [rows])) is not None:
            note([cutoff_offer(score.positive, offered)])
    remark(notes)
    if report:
        with writing(report) as html:
            html.write(report_html(ReportSource(table.name, target, notes), assess([predictor], [rows])).encode())
        note([f"Wrote the report to {report}."])
    if as_json:
        document(_as_json(target, score, comparison))
    else:
        measured = f"Measured on {counted(len(rows.y), 'row')} of {table.name}."
        result(description(predictor), measured, *_as_text(score, comparison))


def _training_file_lines(model: FittedModel, table: Table) -> list[str]:
    said = f"{table.name} is the table that this model was trained on, so a score on it would flatter the model."
    if model.provenance.score is None:
        return [f"{said} Give it rows that it has not seen."]
    whose = "of the model that came before it learned from all rows" if model.learned_all_rows else "from training"
    return [f"{said} This is the score {whose}.", model.provenance.score]


def _target_in(table: Table, target: str, model: FittedModel) -> str:
    """The column of true classes. If others are absent too, the refusal is about them all."""
    try:
        return column_names(list(table.frame), [target])[0]
    except InputError as error:
        matched_for(model, table)
        raise InputError(f"{error} (--target names the column of true classes.)") from None


def _as_text(score: Score, comparison: VotingComparison | None) -> list[str]:
    matrix, ranking = score.matrix, pd.Series(score.ranking.figures()).rename(heading)
    ratios: dict[str, Any] = {"float_format": ratio_text, "na_rep": ratio_text(math.nan)}
    if len(matrix.counts) <= MOST_CLASSES:
        mistakes = table_lines(matrix.counts)
    else:
        mistakes = table_lines(ranked_confusions(matrix).head(MOST_CONFUSIONS), index=False, **ratios)
    sections = [
        table_lines(matrix.overall().rename(heading), **ratios),
        [f"Ranking {quoted(category_text(score.positive))}:", *table_lines(ranking, **ratios)],
        mistakes,
        table_lines(matrix.per_class().rename_axis(None), **ratios),
    ]
    if comparison:
        sections += [table_lines(comparison.scores.rename_axis(None), **ratios), [comparison.verdict]]
    return [line for section in sections for line in ("", *section)]


def _as_json(target: str, score: Score, comparison: VotingComparison | None) -> str:
    def defined(figures: dict[str, Any]) -> dict[str, Any]:
        return {name: None if value != value else value for name, value in figures.items()}

    matrix, counts = score.matrix, score.matrix.counts
    figures = {
        "target": target,
        "rows": int(counts.to_numpy().sum()),
        "is_training_file": False,
        **defined(matrix.overall().to_dict()),
        "baseline_accuracy": score.baseline.accuracy,
        "positive": score.positive,
        **defined(score.ranking.figures()),
        "classes": counts.index.tolist(),
        "confusion_matrix": counts.to_numpy().tolist(),
        "per_class": [defined(row) for row in matrix.per_class().reset_index().to_dict("records")],
    }
    if comparison:
        figures["voting"] = comparison.scores.to_dict("index")
    return json.dumps(figures, ensure_ascii=False, indent=2, default=str)

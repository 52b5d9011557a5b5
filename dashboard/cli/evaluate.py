"""`glasswood evaluate`"""

import json
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from dashboard.cli.arguments import check_destination, column_names, open_model
from engine import InputError
from engine.evaluation import (
    ClassScore,
    Score,
    breakdown,
    compare_rules,
    judge_under,
    offered_cutoff,
    outcomes_of,
    saved_policy,
    score_of,
    under_capacity,
    voting_results,
    weak_spots,
)
from engine.metrics import Capacity, Costs
from engine.models import FittedModel, Predictor, matched_for
from engine.preparation import Rows
from engine.reading import Table
from engine.rendering import (
    WORDS,
    ReportSource,
    Rival,
    cutoff_offer,
    description,
    learned_caution,
    score_sentences,
    words_of,
)
from engine.scoring import is_training_table, labelled_rows, same_rows
from engine.wording import counted

from .new_file import matching_advised, read_new_file
from .report import ReportOptions
from .sections import (
    Section,
    class_section,
    costs_section,
    groups_section,
    number_section,
    versus_section,
    voting_section,
    weak_spots_section,
)
from .terminal import document, note, progress_line, remark, result, warn


def evaluate(
    model: Path,
    file: Path,
    target: str | None,
    as_json: bool,
    by: str | None,
    with_weak_spots: bool,
    versus: Path | None,
    voting: str | None,
    positive: str | None,
    cutoff: float | None,
    coverage: float | None,
    match: tuple[str, ...],
    **reading: Any,
) -> None:
    asked = ReportOptions.taken_from(reading)
    check_destination(asked.report, model, file, *filter(None, [versus, asked.new]))
    predictor = open_model(model, voting, positive, cutoff, coverage)
    predictor = replace(predictor, model=asked.named(predictor.model))
    rival = open_model(versus) if versus else None
    if not (target := target or predictor.target.name):
        actuals = WORDS[predictor.target.kind].actuals
        raise InputError(f"This model does not know its target's name: give the column of {actuals} with --target.")
    table = read_new_file(predictor.model, file, match, reading)
    with matching_advised(predictor.model, table):
        if target not in table.match:
            target = _target_in(table, target, predictor.model)
        rows, notes = labelled_rows(predictor.model, table, target)
    by = by and column_names(list(table.frame), [by])[0]

    if isinstance(policy := saved_policy(predictor.model), Capacity):
        predictor = under_capacity(predictor, policy, rows.X)
    is_training_file = is_training_table(predictor.model, rows)
    figures = {"target": target, "rows": len(rows.y), "is_training_file": is_training_file}
    if is_training_file:
        said = _training_file_lines(predictor.model, table)
        _print(as_json, [Section([description(predictor), *said], figures | {"note": "\n".join(said)})])
        note(["No report was written: train --report writes one on held-out rows."] if asked.report else [])
        warn([f"It is not compared with {versus.name}: give rows that neither has seen."] if versus else [])
        return

    with progress_line("Scoring"):
        score = score_of(predictor, rows, policy=policy)
        sections = [
            Section([description(predictor), f"Measured on {counted(len(rows.y), 'row')} of {table.name}."], figures),
            class_section(score) if isinstance(score, ClassScore) else number_section(score, predictor),
        ]
        if isinstance(policy, Costs) and isinstance(score, ClassScore):
            sections.append(costs_section(score, predictor.model.positive, policy))
        if predictor.voting and not predictor.model.imported_from:
            judge = judge_under(predictor, policy, rows.X)
            votes = voting_results(predictor, rows.X, rows.y, judge=judge, groups=rows.groups)
            sections.append(voting_section(compare_rules(votes)))
        words = words_of(predictor.model)
        if with_weak_spots:
            sections.append(weak_spots_section(weak_spots(score.outcomes, rows.X, predictor.schema.reading), words))
        if by:
            groups = breakdown(score.outcomes, table.frame[by].loc[rows.y.index], table.settings)
            sections.append(groups_section(groups, words))
    second = None
    if versus and rival:
        names = (model.name, versus.name) if model.name != versus.name else (str(model), str(versus))
        second = _versus(score, rival, table, rows, names, reading["missing"] or None)
        sections.append(versus_section(score.outcomes, second.outcomes, names, second.caution))
    if not as_json and isinstance(score, ClassScore):
        note(score_sentences(score) if score.only_ranks else [score.baseline_sentence])
        if (offered := offered_cutoff(score, predictor, [rows])) is not None:
            note([cutoff_offer(score.positive, offered)])
    remark(notes)
    asked.write(ReportSource(table.name, table, notes), predictor, [rows], by, second, policy=policy)
    _print(as_json, sections)


def _versus(score: Score, rival: Predictor, table: Table, rows: Rows, names: tuple[str, str], missing: Any) -> Rival:
    try:
        if rival.target.kind != score.outcomes.kind:
            raise InputError("One predicts classes and the other a number.")
        own, labelled = same_rows(rival.model, table, rows, missing)
    except InputError as error:
        raise InputError(f"{names[1]} cannot be compared with {names[0]} on {table.name}. {error}") from None
    is_flattered = is_training_table(rival.model, labelled)
    caution = learned_caution(names[1], len(own.y)) if is_flattered else learned_caution("A model file", None)
    (warn if is_flattered else note)([caution])
    return Rival(names[1], outcomes_of(rival, own.X, own.y, policy=saved_policy(rival.model)), caution)


def _training_file_lines(model: FittedModel, table: Table) -> list[str]:
    said = f"{table.name} is the table that this model was trained on, so a score on it would flatter the model."
    if model.provenance.score is None:
        return [f"{said} Give it rows that it has not seen."]
    whose = "of the model that came before it learned from all rows" if model.learned_all_rows else "from training"
    return [f"{said} This is the score {whose}.", model.provenance.score]


def _target_in(table: Table, target: str, model: FittedModel) -> str:
    """The column of actual values. If others are absent too, the refusal is about them all."""
    try:
        return column_names(list(table.frame), [target])[0]
    except InputError as error:
        matched_for(model, table)
        raise InputError(f"{error} (--target names the column of {WORDS[model.target.kind].actuals}.)") from None


def _print(as_json: bool, sections: list[Section]) -> None:
    if as_json:
        figures = {name: value for section in sections for name, value in section.figures.items()}
        document(json.dumps(_defined(figures), ensure_ascii=False, indent=2, default=str))
    else:
        result(*[line for section in sections for line in ("", *section.lines)][1:])


def _defined(value: Any) -> Any:
    """JSON has no NaN and no infinity, so they become null."""
    if isinstance(value, dict):
        return {name: _defined(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_defined, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value

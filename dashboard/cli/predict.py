"""`glasswood predict`"""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from dashboard.cli.arguments import check_destination, check_kind, column_names, open_model
from engine import InputError
from engine.evaluation import saved_policy
from engine.metrics import Capacity, fill_capacity
from engine.models import Predictor
from engine.rendering import USUAL_REASONS, batch_reasons, costs_text, description, tie_note, why_no_ranges
from engine.scoring import Batch, Output, RankBy
from engine.wording import counted, named, per_cent, quoted

from .new_file import matching_advised, read_new_file
from .terminal import note, progress_line, standard_output, warn, writing

MOST_CHANGED = 10
FIRST = {
    RankBy.HIGHEST: "highest estimate",
    RankBy.LOWEST: "lowest estimate",
    RankBy.ABOVE: "row whose actual value is furthest above its estimate",
    RankBy.BELOW: "row whose actual value is furthest below its estimate",
}


def predict(
    model: Path,
    file: Path,
    out: Path | None,
    excel: bool,
    rank: bool,
    sort: bool,
    reasons: int | None,
    reasons_top: int | None,
    capacity: int | None,
    rank_by: str | None,
    coverage: float | None,
    target: str | None,
    voting: str | None,
    positive: str | None,
    cutoff: float | None,
    match: tuple[str, ...],
    **reading: Any,
) -> None:
    check_destination(out, model, file)
    if capacity and cutoff is not None:
        raise InputError("Give --capacity or --cutoff, not both.")
    predictor = open_model(model, voting, positive, cutoff, coverage)
    check_kind(predictor.target, capacity=capacity, rank_by=rank_by)
    table = read_new_file(predictor.model, file, match, reading | {"odd_rows": "keep"})
    if target:
        predictor = predictor.with_target(replace(predictor.target, name=column_names(list(table.frame), [target])[0]))
    with matching_advised(predictor.model, table):
        batch = Batch.of(predictor, table)
    policy, policy_notes = Capacity(capacity) if capacity else saved_policy(predictor.model), []
    if isinstance(policy, Capacity):
        filling = fill_capacity(batch.ranking().scores, policy.n_actions)
        batch = replace(batch, predictor=predictor.with_cutoff(filling.cutoff), most_flagged=policy.n_actions)
        flagged = counted(min(policy.n_actions, batch.n_rows), "row")
        policy_notes = [f"Flagged {flagged}, for a capacity of {policy.n_actions:,}.", tie_note(filling)]
    elif policy:
        policy_notes = [f"That is {costs_text(policy)}."]
    note(filter(None, [description(batch.predictor), " ".join(policy_notes).strip(), *batch.notes, batch.drift.limits]))
    ranking = None
    if rank or sort or reasons_top or rank_by:
        with progress_line("Ranking") as progress:
            ranking = batch.ranking(RankBy(rank_by) if rank_by else None, progress)
        note([f"Rank 1 is the {_first_text(predictor, ranking.by)}.", batch.learned_note])
    if predictor.target.kind == "number":
        _remark_on_estimates(batch)
    warn(each.sentence for each in batch.drift.changed[:MOST_CHANGED])
    if others := batch.drift.changed[MOST_CHANGED:]:
        warn([f"{named(each.name for each in others)} changed too."])
    output = Output(batch, ranking=ranking, is_ranked=sort)
    if is_workbook(out):
        output.check_workbook(reasons or (USUAL_REASONS if reasons_top else 0))
    if reasons or reasons_top:
        positions = ranking.order[:reasons_top] if ranking else np.arange(batch.n_rows)
        explained = ranking.positive if ranking else batch.predictor.target.positive
        with progress_line("Finding reasons") as progress:
            output = replace(output, reasons=batch_reasons(batch, positions, explained, progress, reasons))
    note(output.notes)
    if out is None:
        # On a terminal, a progress line would get in among the rows.
        with nullcontext() if standard_output().isatty() else progress_line("Scoring rows") as progress:
            output.write_csv(standard_output(), excel, progress)
        return
    write_output(output, out, excel)


def _first_text(predictor: Predictor, by: int | RankBy) -> str:
    return FIRST[by] if isinstance(by, RankBy) else f"highest share of {quoted(predictor.classes.names[by])}"


def _remark_on_estimates(batch: Batch) -> None:
    predictor, coverage = batch.predictor, per_cent(batch.predictor.quantity.coverage)
    note([f"low to high is each row's {coverage} range." if predictor.has_ranges else why_no_ranges(predictor)])
    if batch.outside_note:
        warn([f"{batch.outside_note} See the column outside_range."])


def is_workbook(out: Path | None) -> bool:
    return out is not None and out.suffix.lower() == ".xlsx"


def write_output(output: Output, out: Path, excel: bool = False) -> None:
    with writing(out) as scored, progress_line("Scoring rows") as progress:
        if is_workbook(out):
            output.write_workbook(scored, progress)
        else:
            output.write_csv(scored, excel, progress)
    note([f"Wrote {counted(output.n_rows, 'row')} to {out}."])

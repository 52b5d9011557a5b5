"""`glasswood predict`"""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from engine import InputError
from engine.metrics import fill
from engine.rendering import USUAL_REASONS, batch_reasons, description, tie_note
from engine.scoring import Batch, Output
from engine.wording import counted, quoted

from .new_file import matching_advised, read_new_file
from .terminal import (
    check_destination,
    note,
    open_model,
    progress_line,
    standard_output,
    warn,
    writing,
)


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
    voting: str | None,
    positive: str | None,
    cutoff: float | None,
    match: tuple[str, ...],
    **reading: Any,
) -> None:
    check_destination(out, model, file)
    if capacity and cutoff is not None:
        raise InputError("Give --capacity or --cutoff, not both.")
    predictor = open_model(model, voting, positive, cutoff)
    table = read_new_file(predictor.model, file, match, reading | {"odd_rows": "keep"})
    with matching_advised(predictor.model, table):
        batch = Batch.of(predictor, table)
    index, is_ranked = predictor.model.positive, bool(rank or sort or reasons_top)
    if capacity:
        filling = fill(batch.ranking(index).shares, capacity)
        batch = replace(batch, predictor=predictor.with_target(predictor.target.with_interest(index, filling.cutoff)))
        note([f"Flagged {counted(filling.n_flagged, 'row')}. {tie_note(filling)}".strip()])
    note([description(batch.predictor), *batch.notes])
    if is_ranked:
        note([f"Rank 1 is the highest share of {quoted(predictor.target.names[index])}.", batch.learned_note])
    warn(batch.warnings)
    ranking = batch.ranking(index) if is_ranked else None
    output = Output(batch, ranking=ranking, is_ranked=sort)
    if is_workbook(out):
        output.check_workbook(reasons or (USUAL_REASONS if reasons_top else 0))
    if reasons or reasons_top:
        positions = ranking.order[:reasons_top] if ranking else np.arange(batch.n_rows)
        explained = index if ranking else batch.predictor.target.positive
        with progress_line("Finding reasons") as progress:
            output = replace(output, reasons=batch_reasons(batch, positions, explained, progress, reasons))
    note(output.notes)
    if out is None:
        # On a terminal, a progress line would get in among the rows.
        with nullcontext() if standard_output().isatty() else progress_line("Scoring rows") as progress:
            output.write_csv(standard_output(), excel, progress)
        return
    write_output(output, out, excel)


def is_workbook(out: Path | None) -> bool:
    return out is not None and out.suffix.lower() == ".xlsx"


def write_output(output: Output, out: Path, excel: bool = False) -> None:
    with writing(out) as scored, progress_line("Scoring rows") as progress:
        if is_workbook(out):
            output.write_workbook(scored, progress)
        else:
            output.write_csv(scored, excel, progress)
    note([f"Wrote {counted(output.n_rows, 'row')} to {out}."])

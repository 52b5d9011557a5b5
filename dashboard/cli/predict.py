"""`glasswood predict`"""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from engine.rendering import description, top_reasons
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
    reasons: int | None,
    voting: str | None,
    positive: str | None,
    cutoff: float | None,
    match: tuple[str, ...],
    **reading: Any,
) -> None:
    check_destination(out, model, file)
    predictor = open_model(model, voting, positive, cutoff)
    table = read_new_file(predictor.model, file, match, reading | {"odd_rows": "keep"})
    with matching_advised(predictor.model, table):
        batch = Batch.of(predictor, table)
    index = predictor.model.positive
    note([description(predictor), *batch.notes])
    if rank:
        note([f"Rank 1 is the highest share of {quoted(predictor.target.names[index])}."])
        note([batch.learned_note])
    warn(batch.warnings)
    output = Output(batch, ranking=batch.ranking(index) if rank else None)
    if is_workbook(out):
        output.check_workbook(reasons or 0)
    if reasons:
        explained = index if rank else predictor.target.positive
        with progress_line("Finding reasons") as progress:
            output = replace(output, reasons=top_reasons(predictor, batch.X, reasons, explained, progress))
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

"""`glasswood predict`"""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from engine.scoring import Batch, Output, read_for
from engine.wording import counted

from .terminal import check_destination, note, open_model, progress_line, reading_keywords, standard_output, writing


def predict(model: Path, file: Path, out: Path | None, excel: bool, voting: str | None, **reading: Any) -> None:
    check_destination(out, model, file)
    classifier = open_model(model, voting)
    with progress_line("Reading"):
        batch = Batch(classifier, read_for(classifier, file, odd_rows="keep", **reading_keywords(reading)))
    output = Output(batch)
    note([*batch.notes, *output.notes])
    if out is None:
        # On a terminal, a progress line would get in among the rows.
        with nullcontext() if standard_output().isatty() else progress_line("Scoring rows") as progress:
            output.write_csv(standard_output(), excel, progress)
        return
    with writing(out) as scored, progress_line("Scoring rows") as progress:
        if out.suffix.lower() == ".xlsx":
            output.write_workbook(scored, progress)
        else:
            output.write_csv(scored, excel, progress)
    note([f"Wrote {counted(batch.n_rows, 'row')} to {out}."])

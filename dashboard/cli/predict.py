"""`glasswood predict`"""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from engine.scoring import Batch, read_for
from engine.storage import replacing
from engine.wording import counted

from .terminal import check_destination, note, open_model, progress_line, reading_keywords


def predict(model: Path, file: Path, out: Path | None, voting: str | None, **reading: Any) -> None:
    check_destination(out, model, file)
    classifier = open_model(model, voting)
    with progress_line("Reading"):
        batch = Batch(classifier, read_for(classifier, file, odd_rows="keep", **reading_keywords(reading)))
    note(batch.notes)
    if out is None and sys.stdout.isatty():  # a progress line would get in among the rows
        sys.stdout.buffer.writelines(block for _, block in batch.csv_blocks())
        return
    with replacing(out) if out else nullcontext(sys.stdout.buffer) as csv, progress_line("Scoring rows") as progress:
        for n_done, block in batch.csv_blocks():
            csv.write(block)
            progress(n_done, batch.n_rows)
        csv.flush()
    if out:
        note([f"Wrote {counted(batch.n_rows, 'row')} to {out}."])

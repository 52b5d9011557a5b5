"""Some rows of a ranked list as a person reads them, on the page and in the report."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Array
from ..models import NOT_MEASURED, Predictor
from ..scoring import Batch, RankBy, Ranking, supports
from ..threads import Progress
from ..wording import counted, per_cent
from .formats import fine_share, leaf_share, range_text
from .reasons import top_reasons

USUAL_REASONS = 3
Columns = dict[str, tuple[str, object]]  # each one's heading and cells, by a key that no user's text can clash with


@dataclass(frozen=True, eq=False)
class Listing:
    """`rows` holds texts, but for the rank and the row's number. `headings` may hold users' own text."""

    rows: pd.DataFrame
    headings: dict[str, str]


def batch_reasons(
    batch: Batch, positions: Array, index: int | None, progress: Progress | None = None, most: int | None = None
) -> pd.DataFrame:
    """Return the `top_reasons` of some of a batch's rows, by their positions."""
    predictor, voters = batch.predictor, batch.voters_at(positions)
    n_reasons = most or min(USUAL_REASONS, len(predictor.schema.columns))
    return top_reasons(predictor, batch.X.iloc[positions], n_reasons, index, progress, voters).set_axis(positions)


def listing(batch: Batch, ranking: Ranking, positions: Array, reasons: pd.DataFrame | None = None) -> Listing:
    """Return the rows at some positions. `reasons` are theirs, from `batch_reasons`."""
    columns: Columns = {"rank": ("Rank", ranking.ranks[positions]), "row": ("Row", batch.numbers[positions])}
    if batch.identifiers is not None:
        columns["identifier"] = str(batch.identifiers.name), batch.identifiers.iloc[positions].to_numpy()
    columns |= _ANSWERS[batch.predictor.target.kind](batch, ranking, positions)
    suffix = "" if ranking.positive is None else f" for {batch.predictor.classes.names[ranking.positive]}"
    for number, (name, texts) in enumerate(() if reasons is None else reasons.items(), 1):
        if texts.ne("").any():
            columns[name] = f"Reason {number}", texts.str.removesuffix(suffix).to_numpy()
    rows = pd.DataFrame({key: cells for key, (_, cells) in columns.items()})
    return Listing(rows, {key: heading for key, (heading, _) in columns.items()})


def top_of_list(batch: Batch, n_rows: int, by: int | RankBy | None = None) -> pd.DataFrame:
    """Return the first rows under their headings, with their reasons."""
    ranking = batch.ranking(by)
    positions = ranking.order[:n_rows]
    top = listing(batch, ranking, positions, batch_reasons(batch, positions, ranking.positive))
    return top.rows.rename(columns=top.headings)


def why_no_ranges(predictor: Predictor) -> str:
    if not predictor.model.is_forest:
        return "A single tree gives no range. A forest does."
    if predictor.model.imported_from:
        return NOT_MEASURED
    return f"The forest had too few rows to give a {per_cent(predictor.quantity.coverage)} range."


def _class_answers(batch: Batch, ranking: Ranking, positions: Array) -> Columns:
    assert ranking.positive is not None
    predictor, names, shares = batch.predictor, batch.predictor.classes.names, ranking.scores[positions]
    if (behind := supports(predictor, batch.X.iloc[positions])) is None:
        texts = list(map(fine_share, shares))
    else:
        texts = [leaf_share(*each, predictor.model.tree.is_weighted) for each in zip(shares, behind, strict=True)]
    columns: Columns = {
        "share": (f"Share of {names[ranking.positive]}", texts),
        "prediction": ("Predicted", [names[index] for index in ranking.answers[positions]]),
    }
    return columns if (actual := batch.actual_texts(positions)) is None else columns | {"actual": ("Actual", actual)}


def _number_answers(batch: Batch, ranking: Ranking, positions: Array) -> Columns:
    target, (estimates, lows, highs) = batch.predictor.quantity, batch.figures(positions).T
    columns: Columns = {"prediction": ("Estimate", list(map(target.text, estimates)))}
    if batch.predictor.has_ranges:
        texts = [range_text(target, *ends) for ends in zip(lows, highs, strict=True)]
        columns["range"] = f"{per_cent(target.coverage)} range", texts
    if (behind := supports(batch.predictor, batch.X.iloc[positions])) is not None:
        columns["leaf"] = "Mean of", [counted(n_rows, "row") for n_rows in behind.tolist()]
    if batch.actual_values is not None:
        actual = batch.actual_values[positions]
        columns["actual"] = "Actual", ["" if np.isnan(each) else target.text(each) for each in actual]
        differences = ["" if np.isnan(each) else target.text(each, signed=True) for each in actual - estimates]
        columns["difference"] = "Actual − estimate", differences
    if any(outside := batch.outside_texts(positions)):
        columns["outside"] = "Outside training's range", outside
    return columns


_ANSWERS = {"classes": _class_answers, "number": _number_answers}

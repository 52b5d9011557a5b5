"""What a manager should know of a model, in plain sentences."""

from ..explaining.drivers import find_drivers, sample_rows
from ..forests import ForestClassifier, Model
from ..metrics import ConfusionMatrix, baseline_of
from ..preparation import Rows
from ..scoring.task import positive_of
from ..trees import category_text
from ..wording import counted, listed, quoted
from .caveats import baseline_sentence, cutoff_text, flagging_sentence
from .outline import shuffling_sentence
from .reasons import direction_text

N_DRIVERS = 3


def findings(model: Model, matrix: ConfusionMatrix, rows: Rows) -> list[str]:
    """Return how often a model is right on these rows, how well it finds its class of interest, and what drives it."""
    kind = "forest" if isinstance(model, ForestClassifier) else "tree"
    accuracy = f"The {kind} is right on {matrix.accuracy:.1%} of {counted(len(rows.y), f'{rows.name} row')}."
    cutoff = f"With a cut-off, it answers {cutoff_text(model.cutoff)}. " if model.cutoff else ""
    sentences = [
        f"{accuracy} {baseline_sentence(matrix.accuracy, baseline_of(matrix), just_given=True)}",
        cutoff + flagging_sentence(matrix, positive_of(model)),
    ]
    if warning := shuffling_sentence(model):
        sentences.append(warning)
    positive = model.classes_.tolist()[positive_of(model)]
    if drivers := find_drivers(model, sample_rows(model, rows.X), positive, N_DRIVERS):
        columns = listed(f"{driver.name} ({direction_text(driver)})" for driver in drivers)
        sentences.append(f"Its share for {quoted(category_text(positive))} depends most on {columns}.")
    return sentences

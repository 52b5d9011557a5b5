"""A model's answers or estimates for some rows, as a source for the page."""

from collections.abc import Sequence

from engine.evaluation import NumberScore
from engine.preparation import Role, Rows
from engine.rendering import learned_caution

from ..labelled_file import is_its_training_table
from ..selected_model import CUTOFF_FLATTERY, SelectedModel
from ..selected_row import origin_of, table_of
from ..state import ModelKind
from .scored_rows import ModelScores
from .source import ErrorSource, MatrixSource, Source

CAVEATS = {
    Role.TRAINING: "The model learned from these rows, so they flatter it.",
    Role.VALIDATION: "These rows help to choose the model and its settings, so they flatter it a little.",
    Role.OUT_OF_BAG: "No rows are held out, so each is answered by the trees that left it out.",
    Role.CROSS_VALIDATED: "No rows are held out, so each is answered by a model that was grown without it.",
}


def model_source(selected: SelectedModel, rows: Rows, notes: Sequence[str] | None = None) -> Source:
    """Without `notes`, the rows are among the model's own. With them, they are another model's."""
    selected = selected.under_policy(rows)
    title = selected.title
    if selected.kind == ModelKind.TREE and selected.workspace.edits.value:
        title = "The tree without your edits" if rows.name is Role.CROSS_VALIDATED else "Your edited tree"
    if voting := selected.predictor.voting:
        title += f", {voting} voting"
    shared: dict = {"workspace": selected.workspace, "title": title, "words": selected.words, "rows": rows}
    shared |= {"selected": selected, "notes": _caveats(selected, rows) if notes is None else notes}
    shared["table"] = table_of(selected, origin_of(selected, rows))
    return SOURCES[selected.target.kind](selected, rows, shared)


def _error_source(selected: SelectedModel, rows: Rows, shared: dict) -> Source:
    score = selected.score_on(rows)
    assert isinstance(score, NumberScore)
    return ErrorSource(**shared, residuals=score.residuals, quantity=score.quantity)


def _matrix_source(selected: SelectedModel, rows: Rows, shared: dict) -> Source:
    scored = ModelScores.of(selected, rows)
    answers = scored.answers
    return MatrixSource(**shared, matrix=answers.matrix, positive=scored.positive, answers=answers, scored=scored)


SOURCES = {"classes": _matrix_source, "number": _error_source}


def _caveats(selected: SelectedModel, rows: Rows) -> list[str]:
    if rows.name in CAVEATS:
        return [CAVEATS[rows.name]]
    if selected.chose_cutoff_on(rows.name):
        return [CUTOFF_FLATTERY]
    if selected.training is None and not is_its_training_table(selected.workspace):  # which every page says
        return [learned_caution("A model file", None)]
    return []

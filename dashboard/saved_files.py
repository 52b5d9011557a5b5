"""Glasswood's own files, which open wherever someone who comes back with one is likely to drop it."""

from engine.storage import PROJECT_ENDING

from .navigation import go_to
from .state import Upload, current, session
from .state.choices.predict import RANKED

MODEL_ENDING = ".glasswood"


def is_saved_file(file: Upload) -> bool:
    return file.name.lower().endswith((MODEL_ENDING, PROJECT_ENDING))


def open_saved_file(file: Upload) -> None:
    """Open a model file on Predict, ready for rows to rank. Any other file is taken for a project."""
    if not file.name.lower().endswith(MODEL_ENDING):
        session.open_project(file)
        return
    workspace = current()
    workspace.open_model(file)
    workspace.predict.task.set(RANKED)
    go_to("predict")

"""Opening a saved project or model. The Data page's upload box takes them, as the Project menu does."""

from engine.storage import PROJECT_ENDING

from .navigation import go_to
from .state import Upload, current, session
from .state.page_choices import PredictTask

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
    workspace.predict.task.set(PredictTask.RANKED)
    go_to("predict")

"""Everything that a visitor has loaded, chosen and grown. No other package touches session state."""

from .choice import Choice
from .choices.shared import FOREST, OPENED, TREE
from .data import Data, Upload
from .fields import Scope
from .project import Project
from .session import current
from .settings import ForestSettings, TreeSettings, Weighting
from .tabs import widget_state
from .workspace import Workspace

__all__ = [
    "FOREST",
    "OPENED",
    "TREE",
    "Choice",
    "Data",
    "ForestSettings",
    "Project",
    "Scope",
    "TreeSettings",
    "Upload",
    "Weighting",
    "Workspace",
    "current",
    "widget_state",
]

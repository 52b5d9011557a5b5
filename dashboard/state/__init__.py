"""Everything that a visitor has loaded, chosen and grown. Nothing here draws on a page."""

from .choice import Choice
from .data import Data, Upload
from .fields import Scope
from .model_choices import ModelKind
from .project import Project
from .session import current
from .settings import ForestSettings, TreeSettings, Weighting
from .visit import widget_state
from .workspace import Workspace

__all__ = [
    "Choice",
    "Data",
    "ForestSettings",
    "ModelKind",
    "Project",
    "Scope",
    "TreeSettings",
    "Upload",
    "Weighting",
    "Workspace",
    "current",
    "widget_state",
]

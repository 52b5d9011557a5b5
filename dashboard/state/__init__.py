"""Everything that a visitor has loaded, chosen and grown. No other package touches session state."""

from .choice import Choice
from .data import Data, Upload
from .session import current, widget_state
from .settings import ForestSettings, TreeSettings, Weighting
from .workspace import Scope, Workspace

__all__ = [
    "Choice",
    "Data",
    "ForestSettings",
    "Scope",
    "TreeSettings",
    "Upload",
    "Weighting",
    "Workspace",
    "current",
    "widget_state",
]

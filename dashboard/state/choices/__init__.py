"""What a visitor can choose: a file a page, and one for the choices that hold on every page."""

from .data import DataChoices
from .explain import ExplainChoices
from .explore import ExploreChoices
from .forest import ForestChoices
from .grow import GrowChoices
from .matrix import MatrixChoices
from .practice import PracticeChoices
from .predict import PredictChoices
from .shared import SharedChoices

__all__ = [
    "DataChoices",
    "ExplainChoices",
    "ExploreChoices",
    "ForestChoices",
    "GrowChoices",
    "MatrixChoices",
    "PracticeChoices",
    "PredictChoices",
    "SharedChoices",
]
